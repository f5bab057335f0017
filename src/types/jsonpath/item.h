// What a jsonpath works on.
#pragma once

#include <optional>
#include <string_view>

#include "types/formatting/time_from_char.h"
#include "types/json/jsonb.h"

namespace throngdb::builtin {

// A JSON value, or a date or a time. It borrows its bytes.
class PathItem {
 public:
  explicit PathItem(Jsonb json) : json_(json) {}
  explicit PathItem(const Moment& moment) : moment_(moment) {}

  static PathItem OfBool(bool truth);
  static PathItem OfNumber(Value numeric, Arena& arena);
  static PathItem OfInteger(int64_t number, Arena& arena);
  static PathItem OfString(std::string_view text, Arena& arena);
  // Of date, time, timetz, timestamp or timestamptz.
  static PathItem OfMoment(Value value, Oid type, const Context& context);

  bool is_moment() const { return moment_.type != oid::kNone; }
  bool Is(JsonKind kind) const { return json_.kind() == kind && !is_moment(); }

  // Null for a moment.
  Jsonb json() const { return json_; }
  const Moment& moment() const { return moment_; }
  Value number() const { return Value::Bytes(json_.scalar()); }
  std::string_view text() const { return json_.scalar(); }
  bool truth() const { return json_.scalar()[0] != 0; }

  // A moment becomes a string.
  Jsonb ToJsonb(Arena& arena) const;

  // A moment's value, as its SQL type holds it.
  Value MomentValue(Arena& arena) const;

  // As .type() gives it.
  std::string_view TypeName() const;

 private:
  Jsonb json_ = Jsonb::Null();
  Moment moment_;
};

// What the steps of one evaluation share.
struct PathEnvironment {
  Context& context;
  bool silent = false;     // Whether an error of SQL/JSON only ends the evaluation.
  bool uses_zone = false;  // Whether a result may depend on the session's time zone.

  Arena& arena() const { return *context.arena; }

  // Throws, unless it is silent. Filters fail often, so no message is made that nobody reads.
  template <typename... Args>
  std::nullopt_t Fail(SqlState state, fmt::format_string<Args...> format, Args&&... args) const {
    if (!silent) throw Error(state, format, std::forward<Args>(args)...);
    return std::nullopt;
  }
};

// Nothing if `compute` throws an error of class 22, "data exception".
template <typename Compute>
auto UnlessDataIsBad(Compute compute) -> std::optional<decltype(compute())> {
  try {
    return compute();
  } catch (const Error& error) {
    if (!error.diagnostic().sqlstate.starts_with("22")) throw;
    return std::nullopt;
  }
}

}  // namespace throngdb::builtin
