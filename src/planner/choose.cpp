#include "planner/choose.h"

#include <utility>

#include "planner/paths/chooser.h"
#include "planner/paths/data_flow.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/literals.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

// Tells the client which column of a table or view the result is, if it is one.
void NoteOrigin(const Workspace& work, const Expr& value, ResultColumn& column) {
  CheckStack();
  if (value.kind != ExprKind::kSlot) return;
  const SlotOrigin& origin = work.OriginOf(value.slot);
  const Source* source = origin.source;
  if (source == nullptr) return;
  if (source->row.table != nullptr) {
    column.table = source->row.table->oid;
    column.column_number = static_cast<int16_t>(origin.column + (origin.column >= 0 ? 1 : 0));
  } else if (const Query* query =
                 source->kind == SourceKind::kCte ? source->cte->query : source->query) {
    NoteOrigin(work, *query->targets[origin.column].value, column);
  }
}

}  // namespace

void DescribeResult(Workspace& work, const Query& statement) {
  Plan& plan = work.plan();
  plan.command = statement.command;
  plan.returns_rows = statement.command == CommandKind::kSelect || statement.width > 0;
  for (const Target& target : std::span(statement.targets).first(statement.width)) {
    const Expr& value = *target.value;
    plan.columns.push_back({target.name, kNoSlot, value.type, value.typmod, value.collation});
    NoteOrigin(work, value, plan.columns.back());
  }
}

void ChoosePlan(Workspace& work, Query& statement, std::span<const Value> parameters,
                size_t literal_count) {
  DescribeResult(work, statement);
  Plan& plan = work.plan();
  std::vector<Slot> slots;
  plan.root = Chooser(work, parameters).PlanStatement(statement, slots);
  for (size_t i = 0; i < slots.size(); ++i) plan.columns[i].slot = slots[i];
  ForgetGuessesOfLookUps(plan, *plan.root);
  ParameterizeLiterals(work, TraceDataFlow(work), literal_count);
}

std::vector<Expr*> ReadyExpressions(Workspace& work, std::span<Expr* const> expressions) {
  return Chooser(work).SimplifyAll(expressions);
}

void PlanWriterAlone(Workspace& work, TableWriter writer, WriteAction action) {
  Plan& plan = work.plan();
  plan.command = CommandKind::kInsert;
  plan.writes = true;
  plan.locks.push_back({writer.new_row.table, PlanLockMode::kRowExclusive});
  plan.node_count = 1;
  plan.modify = Chooser(work).NewModify(std::move(writer), {std::move(action)});
}

}  // namespace throngdb::planner
