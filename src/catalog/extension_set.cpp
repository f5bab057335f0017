#include "catalog/extension_set.h"

#include <algorithm>

namespace throngdb::inline catalog_layer {
namespace {

Type MakeExtensionType(const ExtensionType& definition, Oid representation,
                       std::string_view extension) {
  Type type = BuiltinType(representation);
  type.oid = definition.oid;
  type.name = type.sql_name = definition.name;
  type.category = definition.category;
  type.preferred = false;
  type.array = oid::kNone;
  type.extension = extension;
  if (definition.codec != nullptr) type.codec = definition.codec;
  return type;
}

}  // namespace

ExtensionSet::ExtensionSet(std::span<const ExtensionDefinition* const> definitions)
    : definitions_(definitions) {
  for (const ExtensionDefinition* extension : definitions) {
    for (const ExtensionType& type : extension->types) {
      for (const Oid representation : type.representations)
        variants_.push_back({&type, MakeExtensionType(type, representation, extension->name)});
    }
    operator_classes_.Add(extension->operator_classes, extension->name);
  }
}

const ExtensionSet& ExtensionSet::None() {
  static const ExtensionSet none({});
  return none;
}

void ExtensionSet::AddTo(Registry& registry) const {
  for (const ExtensionDefinition* extension : definitions_) {
    for (const ExtensionType& type : extension->types)
      registry.AddExtensionType(*FindType(type.oid, oid::kCCollation));
    registry.Add(extension->operators, extension->name);
    registry.Add(extension->synonyms, extension->name);
    registry.Add(extension->casts, extension->name);
    registry.AddUnsupported(extension->unsupported_functions);
  }
}

const ExtensionDefinition* ExtensionSet::Find(std::string_view name) const {
  const auto found = std::ranges::find(definitions_, name, &ExtensionDefinition::name);
  return found != definitions_.end() ? *found : nullptr;
}

const FunctionEntry* ExtensionSet::FindFunction(std::string_view symbol) const {
  for (const ExtensionDefinition* extension : definitions_) {
    const auto found = std::ranges::find(extension->functions, symbol, &ExtensionFunction::symbol);
    if (found != extension->functions.end()) return &found->entry;
  }
  return nullptr;
}

const Type* ExtensionSet::FindType(Oid type, Oid database_collation) const {
  for (const auto& [definition, variant] : variants_) {
    if (variant.oid != type) continue;
    if (definition->representation_in == nullptr ||
        definition->representation_in(database_collation) == variant.representation)
      return &variant;
  }
  return nullptr;
}

}  // namespace throngdb::inline catalog_layer
