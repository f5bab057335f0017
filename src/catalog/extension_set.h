#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "catalog/extension_definition.h"

namespace throngdb::inline catalog_layer {

// The extensions that databases may create, and what they add to the built-in types and operator
// classes. Immutable, so any worker may read it.
class ExtensionSet {
 public:
  explicit ExtensionSet(std::span<const ExtensionDefinition* const> definitions);
  ExtensionSet(const ExtensionSet&) = delete;
  ExtensionSet& operator=(const ExtensionSet&) = delete;

  static const ExtensionSet& None();

  // Gives it their types, operators and casts. It must not outlive this set.
  void AddTo(Registry& registry) const;

  std::span<const ExtensionDefinition* const> definitions() const { return definitions_; }
  // The methods' own too.
  const OperatorClasses& operator_classes() const { return operator_classes_; }

  // These give null if there is none.
  const ExtensionDefinition* Find(std::string_view name) const;
  const FunctionEntry* FindFunction(std::string_view symbol) const;
  const Type* FindType(Oid type, Oid database_collation) const;

 private:
  // One for each representation of a type.
  struct Variant {
    const ExtensionType* definition;
    Type type;
  };

  std::span<const ExtensionDefinition* const> definitions_;
  std::vector<Variant> variants_;
  OperatorClasses operator_classes_;
};

}  // namespace throngdb::inline catalog_layer
