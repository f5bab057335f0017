#include "planner/planner.h"

#include <algorithm>
#include <optional>

#include "catalog/access.h"
#include "planner/statistics/table_statistics.h"

namespace throngdb::inline planner_layer {

void RequireAccess(const Plan& plan, Oid role) {
  std::optional<Access> access;
  for (const Demand& demand : plan.demands) {
    const Oid asker = demand.role != 0 ? demand.role : role;
    if (!access || access->role() != asker) access.emplace(plan.catalog, asker);
    const auto* table = demand.object->As<Table>();
    const uint32_t held = demand.column == Demand::kWholeObject ? access->Held(*demand.object)
                          : demand.column == Demand::kAnyColumn
                              ? access->HeldOnAnyColumn(*table)
                              : access->Held(*table, demand.column);
    if ((held & demand.privileges) == 0) throw PermissionDenied(*demand.object);
    if (table != nullptr) access->RefuseRowSecurity(*table);
  }
  plan.cleared_role = role;
}

bool IsOutgrown(PlanHost& host, const Plan& plan) {
  return std::ranges::any_of(plan.observations, [&](const Observation& observation) {
    return host.statistics().IsStale(observation);
  });
}

bool SuitsParameters(const Plan& plan, std::span<const Value> parameters) {
  return std::ranges::all_of(plan.guesses,
                             [&](const planner::Guess& guess) { return guess.Suits(parameters); });
}

}  // namespace throngdb::inline planner_layer
