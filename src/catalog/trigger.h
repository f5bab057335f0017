#pragma once

#include "catalog/object.h"

namespace throngdb::inline catalog_layer {

// These are the bits of pg_trigger.tgtype.
enum class TriggerTiming : uint8_t { kAfter = 0, kBefore = 2, kInstead = 64 };
enum class TriggerEvent : uint8_t { kInsert = 4, kDelete = 8, kUpdate = 16, kTruncate = 32 };

// When a trigger fires, by session_replication_role. The letters are pg_trigger's.
enum class TriggerState : char { kOrigin = 'O', kDisabled = 'D', kReplica = 'R', kAlways = 'A' };

inline constexpr TriggerEvent kTriggerEvents[] = {TriggerEvent::kInsert, TriggerEvent::kDelete,
                                                  TriggerEvent::kUpdate, TriggerEvent::kTruncate};

constexpr std::string_view NameOf(TriggerTiming timing) {
  if (timing == TriggerTiming::kInstead) return "INSTEAD OF";
  return timing == TriggerTiming::kBefore ? "BEFORE" : "AFTER";
}

constexpr std::string_view NameOf(TriggerEvent event) {
  if (event == TriggerEvent::kInsert) return "INSERT";
  if (event == TriggerEvent::kDelete) return "DELETE";
  return event == TriggerEvent::kUpdate ? "UPDATE" : "TRUNCATE";
}

// The one trigger function that is built in.
inline constexpr Oid kSuppressRedundantUpdates = 1291;
inline constexpr std::string_view kSuppressRedundantUpdatesName =
    "suppress_redundant_updates_trigger";

// Its name is unique in its table.
struct Trigger : Object {
  static constexpr ObjectKind kKind = ObjectKind::kTrigger;
  Trigger() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  bool Has(TriggerEvent event) const { return (events & static_cast<uint8_t>(event)) != 0; }
  bool IsEnabled(bool as_replica) const {
    return state == TriggerState::kAlways ||
           state == (as_replica ? TriggerState::kReplica : TriggerState::kOrigin);
  }

  bool has_transition_tables() const { return !old_table.empty() || !new_table.empty(); }

  Oid table = 0;
  Oid function = 0;  // A routine, or kSuppressRedundantUpdates.
  TriggerTiming timing = TriggerTiming::kAfter;
  uint8_t events = 0;
  bool per_row = false;
  std::vector<int> columns;  // UPDATE OF.
  StoredSql condition;
  std::vector<std::string> arguments;
  std::string old_table;  // The names of the transition tables, if any.
  std::string new_table;
  TriggerState state = TriggerState::kOrigin;
  Oid parent = 0;  // The trigger of the partitioned table that it is a copy of.

  // A constraint trigger.
  Oid constraint_oid = 0;  // Its row in pg_constraint.
  Oid referenced_table = 0;
  bool deferrable = false;
  bool initially_deferred = false;
};

}  // namespace throngdb::inline catalog_layer
