// JSON_EXISTS, JSON_VALUE and JSON_QUERY, alone or as a column of JSON_TABLE.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "types/jsonpath/evaluator.h"
#include "types/sqljson/forms.h"

namespace throngdb::builtin {

// The variables of PASSING, from the argument `first` on. They are in the call's arena.
PathVariables PassedVariables(const Call& call, size_t first);

// Turns what a path finds into a value of a SQL type.
class JsonExtraction {
 public:
  // The call's arguments from `first` on are as `JsonArgument` has them. `column` is empty unless
  // this is one.
  JsonExtraction(const Call& call, size_t first, Oid type, std::string_view column = {});

  // `document` is jsonb or null.
  Value From(Value document, const PathVariables& variables, Context& context) const;

 private:
  struct Fallback {
    JsonOptions::Behavior behavior;
    Value value;
    bool is_deferred;
    std::string_view clause;
  };

  bool is_silent() const { return on_error_.behavior != JsonOptions::Behavior::kError; }

  // These give nothing after a silent failure.
  std::optional<Value> FromItems(std::span<const PathItem> items,
                                 const PathEnvironment& environment) const;
  template <typename Convert>
  std::optional<Value> Try(Convert convert) const;

  Value FromScalar(const PathItem& item, Context& context) const;
  Value FromJsonb(Value json, Context& context) const;
  Value FromBool(Value truth, Context& context) const;
  Value FallBack(const Fallback& fallback, Context& context) const;

  JsonOptions options_;
  Value path_;
  Fallback on_empty_;
  Fallback on_error_;
  const Type& type_;
  std::string_view column_;
};

}  // namespace throngdb::builtin
