#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/core/function.h"

namespace throngdb::inline types_layer {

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
// Types go by their names in pg_type. Properties follow the result, in any order: `nonstrict`,
// `stable`, `volatile`, `leakproof`, `prints`, `cost 10`, `index contains` and `rows elements`.
// They set the fields of `Function`.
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

// A function that has the body of another: {"like(name, text) bool", "~~(text,text)"}.
struct SynonymEntry {
  const char* signature;
  std::string_view original;  // As `Registry::SignatureOf` gives it.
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
  Oid oid = oid::kNone;
  std::string_view extension;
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

  // These give each its fixed oid: see fixed_oids.h.
  void Add(std::span<const FunctionEntry> entries, std::string_view extension = {});
  void Add(std::span<const SynonymEntry> entries, std::string_view extension = {});
  void Add(std::span<const CastEntry> entries, std::string_view extension = {});
  void Add(Function function);
  // pg_proc lists it, but no call finds it by its name.
  void AddUncallable(Function function);

  // Later signatures may name it. If it has an order, it gets its comparisons. It must outlive
  // this.
  void AddExtensionType(const Type& type);
  // Functions that give 0A000. A space follows each name; one that ends in * is a prefix.
  void AddUnsupported(std::string_view names) { unsupported_functions_ += names; }

  // The overloads of a function's name or an operator's symbol, in every schema.
  std::span<const Function* const> Find(std::string_view name) const;
  // Likewise, with those that cannot be called.
  std::span<const Function* const> FindListed(std::string_view name) const;

  // Null if there is none.
  const Function* Find(Oid function) const;

  // Only what a table lists. `FindCoercion` also knows the casts that follow from rules.
  const Cast* FindCast(Oid source, Oid target) const;

  // Operators included.
  const std::deque<Function>& functions() const { return functions_; }
  const std::deque<Cast>& casts() const { return casts_; }
  std::span<const Type* const> extension_types() const { return extension_types_; }
  std::string_view unsupported_functions() const { return unsupported_functions_; }

  // "+(int4,int8)": its name, and its parameters' types as pg_proc shows them.
  std::string SignatureOf(const Function& function) const;

 private:
  struct Index;

  const Type& TypeOf(Oid type) const;
  Oid OidFor(std::string_view signature);

  std::deque<Function> functions_;
  std::deque<Cast> casts_;
  std::vector<const Type*> extension_types_;
  std::string unsupported_functions_;
  Oid provisional_oids_ = 0;
  std::unique_ptr<Index> index_;
};

}  // namespace throngdb::inline types_layer
