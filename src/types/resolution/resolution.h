// Chooses overloads, casts and common types by the rules of PostgreSQL's "Type Conversion" chapter.
//
// Pass `unknown` as the type of a quoted literal, a NULL, or a parameter that has no type yet.
// Errors carry no position: the caller adds it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "types/core/registry.h"

namespace throngdb::inline types_layer {

// How to turn a value of one type into another, leaving aside typmods and domain constraints.
struct Coercion {
  // Strict and scalar. Its site has the source as the one argument type and the target as the
  // result type. Null if the value stays as it is.
  const Function* function = nullptr;
};

// Looks through domains on both sides. Covers arrays, rows, and conversion by way of text.
// `unknown` goes to any type, though a literal is better parsed at once.
std::optional<Coercion> FindCoercion(const Registry& registry, const TypeResolver& types,
                                     Oid source, Oid target, CastContext context);

// The type of a UNION's column, a CASE and the like. Throws 42804, naming `construct`, if the
// categories differ. The caller still has to find an implicit coercion for each input.
Oid SelectCommonType(const Registry& registry, const TypeResolver& types,
                     std::span<const Oid> inputs, std::string_view construct);

struct FunctionRequest {
  std::string_view schema;  // Empty if the name was not qualified.
  std::string_view name;
  std::span<const Oid> argument_types;      // WITHIN GROUP arguments follow the direct ones.
  std::span<const std::string_view> names;  // Of the last arguments, if they were named.
  bool variadic_array = false;              // The last argument was marked VARIADIC.
  // Users' functions of this name, in the order of the search path. The first `before_builtins` of
  // them are in schemas that come before pg_catalog.
  std::span<const Function* const> routines;
  size_t before_builtins = 0;
  bool is_procedure = false;  // For messages.
  // The type of the default of a user's polymorphic parameter. It binds as an argument would.
  std::function<Oid(const Function&, size_t)> default_type;
};

struct ResolvedArgument {
  // Which of the written arguments goes here, or -1 for the default of the parameter here.
  int source = -1;
  // What to coerce it to, implicitly. Polymorphic only for a default that no argument gives a type
  // to, and `unknown` only for an "any" parameter.
  Oid type = oid::kNone;
};

struct ResolvedCall {
  const Function* function = nullptr;
  std::vector<ResolvedArgument> arguments;  // In the order that the function takes them.
  Oid result_type = oid::kNone;
  std::vector<Field> columns;  // The function's, with polymorphic types resolved.
};

// Throws 42883 if nothing fits, and 42725 if the choice is ambiguous.
// A type's name used as a function, as in int4(x), is found only if a table lists that cast.
ResolvedCall ResolveFunction(const Registry& registry, const TypeResolver& types,
                             const FunctionRequest& request);

// As if there were no other function of its name.
ResolvedCall ResolveAgainst(const Registry& registry, const TypeResolver& types,
                            const Function& function, std::span<const Oid> argument_types);

// `left` is `oid::kNone` for a prefix operator. Throws as ResolveFunction does.
ResolvedCall ResolveOperator(const Registry& registry, const TypeResolver& types,
                             std::string_view symbol, Oid left, Oid right);

bool IsPolymorphic(Oid type);
// Whether it is anycompatible or one of its kin, which are bound apart from anyelement's.
bool IsCompatibleKind(Oid type);

// The type itself, or for a polymorphic one, some type that it may stand for. That is enough to
// find the faults that all calls would have.
Oid SampleType(Oid type);

// As an assignment in PL/pgSQL: by the assignment cast if there is one, and else by way of text. It
// applies the typmod, and checks domains. The value may be null.
Value ConvertValue(Value value, Oid source, Oid target, int32_t typmod, Context& context);

}  // namespace throngdb::inline types_layer
