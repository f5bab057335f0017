// Built-in objects that exist only to be named: the engine itself has no use for them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog_view.h"
#include "types/core/registry.h"

namespace throngdb::system {

inline constexpr Oid kHeapMethod = 2;
inline constexpr Oid kBtreeMethod = 403;
inline constexpr Oid kHashMethod = 405;
inline constexpr Oid kGinMethod = 2742;

Oid MethodOf(const Index& index);

struct OperatorClass {
  Oid btree_oid;
  Oid hash_oid;  // 0 if there is none.
  Oid btree_family;
  Oid hash_family;
  std::string_view name;
  Oid type;
  bool is_default;
};

std::span<const OperatorClass> OperatorClasses();

struct GinClass {
  Oid oid;
  Oid family;
  std::string_view name;
  Oid type;
  bool is_default;
};
// By TermSource.
inline constexpr GinClass kGinClasses[] = {{10064, 2745, "array_ops", oid::kAnyArray, true},
                                           {10090, 4036, "jsonb_ops", oid::kJsonb, true},
                                           {10091, 4037, "jsonb_path_ops", oid::kJsonb, false}};

Oid OperatorClassOf(const CatalogView& catalog, const Index& index, const KeyColumn& key);

// Drivers choose how to read a type by the names of these functions. They cannot be called.
enum class TypeRoutine : uint8_t { kInput, kOutput, kReceive, kSend };
Oid RoutineOf(const Type& type, TypeRoutine routine);

// The registry's functions and operators, and the type routines.
const Function* FindFunction(const Registry& registry, Oid function);
std::vector<const Function*> FindFunctions(const Registry& registry, std::string_view name);
std::vector<const Function*> AllFunctions(const Registry& registry);

Oid SchemaOf(const Function& function);

}  // namespace throngdb::system
