// All that an extension brings. Each is a constant, in its folder of src/extensions.
#pragma once

#include <span>
#include <string_view>

#include "indexes/operator_class.h"
#include "types/core/registry.h"

namespace throngdb::inline catalog_layer {

// The extension's own functions take the type under this fixed oid. CREATE EXTENSION wraps it in a
// domain, which gives it a schema and an array, and which clients see as a base type.
struct ExtensionType {
  Oid oid = oid::kNone;  // It is stored.
  std::string_view name;
  TypeCategory category = TypeCategory::kUser;
  // The built-in type whose layout and order it has, which arrays and rows record. If there are
  // several, `representation_in` picks a database's.
  std::span<const Oid> representations;
  Oid (*representation_in)(Oid database_collation) = nullptr;
  const Codec* codec = nullptr;  // Null for the representation's.
};

struct ExtensionFunction {
  std::string_view symbol;  // Stored, as the body of the function. No two extensions share one.
  FunctionEntry entry;
};

struct ExtensionSqlFunction {
  const char* signature;
  std::string_view body;
};

struct ExtensionDefinition {
  std::string_view name;
  std::string_view version;
  std::string_view comment;
  bool trusted = true;  // It takes no superuser.
  // If it has one, every database has it from the start, and cannot drop it. It has no members.
  Oid preinstalled_as = oid::kNone;

  // CREATE EXTENSION puts these in its schema. A type with an order gets the six comparisons.
  std::span<const ExtensionType> types;
  std::span<const ExtensionFunction> functions;
  std::span<const ExtensionSqlFunction> sql_functions;

  // These are built in, and a database finds them while it has the extension. Aggregates go with
  // the operators.
  std::span<const FunctionEntry> operators;
  std::span<const SynonymEntry> synonyms;
  std::span<const CastEntry> casts;  // From or to one of its types.
  std::span<const OperatorClass> operator_classes;

  // What it has in PostgreSQL but not here, in the form of `Registry::AddUnsupported`.
  std::string_view unsupported_functions;
};

}  // namespace throngdb::inline catalog_layer
