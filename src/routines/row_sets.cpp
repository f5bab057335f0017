#include "routines/row_sets.h"

#include "base/error.h"
#include "executor/constraints/statement_triggers.h"
#include "routines/invocation.h"
#include "routines/routine_runner.h"
#include "types/records/record.h"

namespace throngdb::inline routines_layer {
namespace {

template <RowStore TransitionTables::* kRows>
RowSource* ReadTransitionTable(const Call& call) {
  // A cursor may be first read elsewhere than in the trigger that opened it.
  const Invocation* trigger = Downcast<RoutineRunner>(*call.context.routines).innermost();
  if (trigger == nullptr || trigger->transitions == nullptr ||
      trigger->compiled().types.result != call.site.result_type) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "a transition table can be read only by its trigger");
  }
  const std::shared_ptr<const TransitionTables>& tables = trigger->transitions;
  return call.arena().New<StoredSet>(std::shared_ptr<const RowStore>(tables, &(*tables.*kRows)));
}

}  // namespace

bool StoredSet::Next(Context& /*context*/, std::span<Value> row) {
  if (next_ == rows_->size()) return false;
  Value result;
  reader_.Read(next_++, {&result, 1});
  for (size_t i = 0; i < row.size(); ++i)
    row[i] = row.size() == 1 || result.is_null() ? result : RecordView(result)[i];
  return true;
}

const Function& TransitionRows(bool of_new) {
  static const Function kOld{.name = "old_table",
                             .volatility = Volatility::kStable,
                             .set = ReadTransitionTable<&TransitionTables::old_rows>};
  static const Function kNew{.name = "new_table",
                             .volatility = Volatility::kStable,
                             .set = ReadTransitionTable<&TransitionTables::new_rows>};
  return of_new ? kNew : kOld;
}

}  // namespace throngdb::inline routines_layer
