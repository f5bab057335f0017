// Plans that write or lock rows, and the re-check that they need under READ COMMITTED.
#include "planner/joins/join_order.h"
#include "planner/paths/chooser.h"
#include "planner/paths/nodes.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

void RejectLocking(const Block* padded) {
  if (padded == nullptr) return;
  CheckStack();
  for (const Relation& relation : padded->relations) {
    RejectLocking(relation.inner);
    RejectLocking(relation.outer);
    if (relation.source == nullptr || !relation.source->locking) continue;
    throw Error(sqlstate::kFeatureNotSupported,
                "{} cannot be applied to the nullable side of an outer join",
                LockingName(relation.source->locking->strength));
  }
}

}  // namespace

// Appends the steps for the block's outer joins, and the tests that the rest of it must pass.
void Chooser::AddRecheck(const Block& block, std::vector<RecheckStep>& steps,
                         std::vector<Expr*>& tests) {
  CheckStack();
  for (const Relation& relation : block.relations) {
    if (relation.join == JoinKind::kSemi) AddRecheck(*relation.inner, steps, tests);
    if (relation.join != JoinKind::kLeft) continue;
    std::vector<Expr*> matches;
    AddRecheck(*relation.inner, steps, matches);
    steps.push_back({.condition = work_.And(matches), .rejects = false, .nulled = relation.slots});
  }
  tests.insert(tests.end(), block.conditions.begin(), block.conditions.end());
}

std::vector<RecheckStep> Chooser::RecheckOf(const Block& block) {
  std::vector<RecheckStep> steps;
  std::vector<Expr*> tests;
  AddRecheck(block, steps, tests);
  if (!tests.empty()) steps.push_back({.condition = Conjunction(work_, std::move(tests))});
  return steps;
}

// For a MERGE whose join keeps the target's rows that have no match. One that has lost its match
// is rejected, so that both rows stay in their slots, each for an action of its own.
std::vector<RecheckStep> Chooser::RecheckOfMatch(const Relation& padded) {
  if (padded.outer == nullptr) return RecheckOf(*padded.inner);
  return {{.condition = Conjunction(work_, padded.on)}};
}

// Without its input. Null if the block locks no rows.
LockRowsNode* Chooser::NewLockRows(const Block& block) {
  std::vector<LockRowsNode::Target> targets;
  for (const Relation& relation : block.relations) {
    RejectLocking(relation.inner);
    RejectLocking(relation.outer);
    if (relation.source == nullptr) continue;
    if (const std::optional<RowLocking> locking = relation.source->locking) {
      targets.push_back({relation.source->row, locking->strength, locking->wait});
    }
  }
  if (targets.empty()) return nullptr;
  auto* lock = work_.New<LockRowsNode>();
  lock->targets = std::move(targets);
  lock->recheck = RecheckOf(block);
  return lock;
}

WriteAction Chooser::SimplifyAction(WriteAction action) {
  action.condition = Simplify(action.condition);
  for (Assignment& assignment : action.assignments) assignment.value = Simplify(assignment.value);
  return action;
}

ModifyNode* Chooser::NewModify(TableWriter bound, std::vector<WriteAction> actions) {
  auto* modify = NewNode<ModifyNode>(work_, NodeKind::kModify);
  for (WriteAction& action : actions) modify->actions.push_back(SimplifyAction(std::move(action)));
  TableWriter& writer = modify->writer = std::move(bound);
  for (Assignment& generated : writer.generated) generated.value = Simplify(generated.value);
  for (TableWriter::Check& check : writer.checks) check.condition = Simplify(check.condition);
  for (IndexKeys& index : writer.old_indexes) index = Simplify(index);
  for (IndexKeys& index : writer.new_indexes) index = Simplify(index);
  for (TableWriter::BoundTrigger& trigger : writer.triggers)
    trigger.condition = Simplify(trigger.condition);
  for (TableWriter::Level& level : writer.ancestors) level.key = SimplifyAll(level.key);
  writer.partition_key = SimplifyAll(writer.partition_key);
  return modify;
}

PlanNode* Chooser::PlanWrite(Query& query) {
  Block& block = MakeBlock(query);
  PlanNode* input = PlanJoins(work_, estimator_, block).plan;
  ModifyNode* modify = NewModify(*query.writer, query.actions);
  SetInputs(*modify, NodeKind::kModify, {input});
  modify->merge = query.command == CommandKind::kMerge;
  modify->sides = {Simplify(query.merge.has_target), Simplify(query.merge.has_source)};
  modify->outcome = query.outcome;
  modify->filter = Simplify(query.view_check);
  if (query.command != CommandKind::kInsert && !query.old_row->row.table->is_view())
    modify->recheck = query.merge.has_source != nullptr ? RecheckOfMatch(block.relations.back())
                                                        : RecheckOf(block);
  if (query.on_conflict != nullptr) {
    auto* clause = work_.New<OnConflict>(*query.on_conflict);
    clause->action = SimplifyAction(clause->action);
    modify->on_conflict = clause;
  }
  if (query.level == 0) work_.plan().modify = modify;
  return modify;
}

}  // namespace throngdb::planner
