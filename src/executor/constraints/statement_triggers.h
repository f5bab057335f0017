#pragma once

#include <map>
#include <set>

#include "catalog/trigger.h"
#include "executor/spill/row_store.h"

namespace throngdb::inline executor_layer {

// The rows that a statement has changed in one table by one event. Each is a record.
struct TransitionTables {
  explicit TransitionTables(const SpillSpace& space) : old_rows(space), new_rows(space) {}

  RowStore old_rows;
  RowStore new_rows;
};

// What a statement shares with the cascades that it causes, so that the triggers FOR EACH STATEMENT
// of a table fire once for them all.
class StatementTriggers {
 public:
  // A trigger and its event, or a table and one.
  using Key = std::pair<Oid, TriggerEvent>;

  // False if the BEFORE trigger has fired already.
  bool Claim(Key trigger) { return fired_.insert(trigger).second; }
  // Of the places in the queue that an AFTER trigger has, only the last counts.
  void NoteQueued(Key trigger, uint64_t place) { last_places_[trigger] = place; }
  bool IsLast(Key trigger, uint64_t place) const { return last_places_.at(trigger) == place; }

  TransitionTables& TablesToFill(Oid table, TriggerEvent event, const SpillSpace& space);
  // Once a trigger FOR EACH STATEMENT has got them, later rows start new ones.
  std::shared_ptr<const TransitionTables> TablesToRead(const Trigger& trigger, TriggerEvent event,
                                                       const SpillSpace& space);

 private:
  struct Gathered {
    std::shared_ptr<TransitionTables> tables;
    bool is_closed = false;
  };

  std::set<Key> fired_;
  std::map<Key, uint64_t> last_places_;
  std::map<Key, Gathered> gathered_;
};

}  // namespace throngdb::inline executor_layer
