// What binding finds out about a statement as a whole.
#pragma once

#include <cstdint>
#include <vector>

#include "base/arena.h"
#include "binder/tree/expr.h"
#include "catalog/catalog_view.h"

namespace throngdb::inline binder_layer {

struct SlotType {
  Oid type = 0;
  int32_t typmod = -1;
  Oid collation = 0;
};

enum class PlanLockMode : uint8_t { kAccessShare, kRowShare, kRowExclusive };

struct PlanLock {
  const Table* table = nullptr;
  PlanLockMode mode = PlanLockMode::kAccessShare;
};

// Privileges that a plan needs, of which any one will do.
struct Demand {
  static constexpr int kWholeObject = -1;
  static constexpr int kAnyColumn = -2;

  const Object* object = nullptr;
  Oid role = 0;  // The owner of the view that asks, or 0 for whoever runs the plan.
  uint32_t privileges = 0;
  int column = kWholeObject;

  auto operator<=>(const Demand&) const = default;
};

enum class CommandKind : uint8_t { kSelect, kInsert, kUpdate, kDelete, kMerge };

struct BoundStatement {
  Arena arena;  // Owns its trees, and the plan that is made of them.
  CatalogView catalog;
  std::vector<SlotType> slots;
  std::vector<Oid> parameter_types;
  std::vector<PlanLock> locks;  // To take before each run.
  std::vector<Demand> demands;
  // Of CALL. The statement gives one row, of the arguments.
  const Expr* call = nullptr;
  bool writes = false;  // Changes or locks rows.
  bool calls_routines = false;
};

}  // namespace throngdb::inline binder_layer
