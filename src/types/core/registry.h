#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string_view>

#include "types/core/function.h"

namespace throngdb {

// One line of a table of functions. The signature reads:
//
//   lower(text) text
//   +(int2|int4, int8) int8                       An operator; `|` makes one entry for each type.
//   abs(int2|int4|int8) $1                        The result has the first parameter's type.
//   concat(variadic any) text stable nonstrict    Immutable and strict unless it says otherwise;
//   nextval(regclass) int8 volatile
//   make_interval(years int4 = 0) interval        A named parameter with a default.
//   unnest(anyarray) setof anyelement
//   json_each(json) table(key text, value json)
//   f(text) record(a int4, b text)                One row, of output parameters.
//   mode(within anyelement) anyelement            `within` starts the WITHIN GROUP arguments.
//   information_schema.f(text[]) bool             The schema is pg_catalog unless it is given.
//
// Types go by their names in pg_type.
struct FunctionEntry {
  constexpr FunctionEntry(const char* text, ScalarFunction body) : signature(text), scalar(body) {}
  constexpr FunctionEntry(const char* text, SetFunction body) : signature(text), set(body) {}
  constexpr FunctionEntry(const char* text, const Aggregate* body)
      : signature(text), aggregate(body) {}
  constexpr FunctionEntry(const char* text, WindowFunction body) : signature(text), window(body) {}

  const char* signature;
  ScalarFunction scalar = nullptr;
  SetFunction set = nullptr;
  const Aggregate* aggregate = nullptr;
  WindowFunction window = nullptr;
};

// Where a cast may be applied. Each context allows the casts of those before it.
enum class CastContext : uint8_t { kImplicit, kAssignment, kExplicit };

// One line of a table of casts: "int2|int4 -> int8 implicit", "date -> timestamptz implicit
// stable". With no function, the value stays as it is.
struct CastEntry {
  const char* signature;
  ScalarFunction function = nullptr;
};

struct Cast {
  Oid source = oid::kNone;
  Oid target = oid::kNone;
  CastContext context = CastContext::kExplicit;
  const Function* function = nullptr;  // Null if the value stays as it is.
};

// Every function, operator and cast. Filled at start-up, by this layer and then by those above it.
// After that it does not change, and any thread may read it. Pointers last as long as it does.
class Registry {
 public:
  // Holds this layer's entries.
  Registry();
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  void Add(std::span<const FunctionEntry> entries);
  void Add(std::span<const CastEntry> entries);
  void Add(Function function);

  // The overloads of a function's name or an operator's symbol, in every schema.
  std::span<const Function* const> Find(std::string_view name) const;

  // Null if there is none.
  const Function* Find(Oid function) const;

  // Only what a table lists. `FindCoercion` also knows the casts that follow from rules.
  const Cast* FindCast(Oid source, Oid target) const;

  // Operators included.
  const std::deque<Function>& functions() const { return functions_; }
  const std::deque<Cast>& casts() const { return casts_; }

 private:
  struct Index;

  std::deque<Function> functions_;
  std::deque<Cast> casts_;
  std::unique_ptr<Index> index_;
};

}  // namespace throngdb
