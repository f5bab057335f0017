#pragma once

#include "catalog/object.h"
#include "types/core/function.h"

namespace throngdb::inline catalog_layer {

class ExtensionSet;

// The numbers are stored, and are the oids in pg_language.
enum class Language : uint16_t { kBuiltIn = 13, kSql = 14, kPlpgsql = 13504 };

// The letters are pg_proc's.
enum class ParameterMode : char {
  kIn = 'i',
  kOut = 'o',
  kInOut = 'b',
  kVariadic = 'v',
  kTable = 't'
};

struct RoutineParameter {
  bool is_output() const { return mode != ParameterMode::kIn && mode != ParameterMode::kVariadic; }
  bool is_input() const { return mode != ParameterMode::kOut && mode != ParameterMode::kTable; }

  std::string name;
  Oid type = 0;
  ParameterMode mode = ParameterMode::kIn;
  StoredSql default_value;
};

// A function that an aggregate calls. A built-in one is resolved by name, for the types of each
// call.
struct SupportFunction {
  bool empty() const { return routine == 0 && builtin.empty(); }

  Oid routine = 0;
  std::string builtin;
};

struct AggregateDefinition {
  Oid state_type = 0;
  SupportFunction step;
  SupportFunction finish;
  SupportFunction combine;    // Only stored.
  bool finish_extra = false;  // `finish` also gets a null for each of the aggregate's arguments.
  bool has_initial_state = false;
  std::string initial_state;
};

// A function, a procedure or an aggregate. Several may share a name, if their input types differ.
struct Routine : Object {
  static constexpr ObjectKind kKind = ObjectKind::kRoutine;
  Routine() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  bool is_aggregate() const { return aggregate.state_type != 0; }
  std::vector<Oid> InputTypes() const;
  // Whether a call has an argument for it, as CALL has for the outputs too.
  bool IsPassed(const RoutineParameter& parameter) const {
    return is_procedure || parameter.is_input();
  }
  // The parameter of this argument. Variadic ones share the last.
  const RoutineParameter& ParameterAt(size_t argument) const;
  // Fills in `function`.
  void Describe(const TypeResolver& types, const ExtensionSet& extensions);

  bool is_procedure = false;
  Language language = Language::kSql;
  std::vector<RoutineParameter> parameters;
  Oid result = oid::kVoid;
  bool returns_set = false;
  Volatility volatility = Volatility::kVolatile;
  bool strict = false;
  bool security_definer = false;
  bool leakproof = false;
  char parallel = 'u';
  float cost = 100;
  float rows = 0;
  Options settings;
  std::string body;  // As it was written, or the symbol of an extension's function.
  // Instead, a body in the standard's syntax: the expression of RETURN, or a query if `is_atomic`.
  StoredSql standard_body;
  bool is_atomic = false;
  Oid extension = 0;
  AggregateDefinition aggregate;

  // Not stored. Its `schema` is the schema's oid, in digits.
  Function function;
};

// Throws unless it is sql or plpgsql.
Language LanguageNamed(std::string_view name);
std::string_view NameOf(Language language);

}  // namespace throngdb::inline catalog_layer
