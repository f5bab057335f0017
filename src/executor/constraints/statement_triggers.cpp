#include "executor/constraints/statement_triggers.h"

namespace throngdb::inline executor_layer {

TransitionTables& StatementTriggers::TablesToFill(Oid table, TriggerEvent event,
                                                  const SpillSpace& space) {
  Gathered& gathered = gathered_[{table, event}];
  if (gathered.tables == nullptr || gathered.is_closed)
    gathered = {std::make_shared<TransitionTables>(space)};
  return *gathered.tables;
}

std::shared_ptr<const TransitionTables> StatementTriggers::TablesToRead(const Trigger& trigger,
                                                                        TriggerEvent event,
                                                                        const SpillSpace& space) {
  Gathered& gathered = gathered_[{trigger.table, event}];
  if (gathered.tables == nullptr) TablesToFill(trigger.table, event, space);
  gathered.is_closed |= !trigger.per_row;
  return gathered.tables;
}

}  // namespace throngdb::inline executor_layer
