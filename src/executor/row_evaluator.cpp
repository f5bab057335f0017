#include "executor/row_evaluator.h"

#include <algorithm>
#include <utility>

#include "executor/constraints/violations.h"
#include "executor/execution.h"
#include "executor/expression/evaluate.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {
namespace {

void MarkColumnsRead(const Expr* expr, std::vector<uint8_t>& columns) {
  if (expr == nullptr) return;
  CheckStack();
  if (expr->kind == ExprKind::kSlot && expr->slot < std::ssize(columns)) columns[expr->slot] = 1;
  for (const Expr* arg : expr->args) MarkColumnsRead(arg, columns);
}

std::vector<uint8_t> ColumnsReadBy(const ExpressionPlan& expressions, const Table& table) {
  std::vector<uint8_t> columns(table.columns.size());
  for (const Expr* expr : expressions.values) MarkColumnsRead(expr, columns);
  return columns;
}

}  // namespace

TableRef TableRefOf(const Table& table, Arena& arena) {
  TableRef ref{.file = table.file, .widths = table.widths, .spare_bytes = table.spare_bytes};
  if (!table.has_missing_values) return ref;
  const std::span<Value> missing = arena.NewArray<Value>(table.columns.size());
  for (size_t i = 0; i < missing.size(); ++i) missing[i] = table.columns[i].missing.get();
  ref.missing = missing;
  return ref;
}

RowEvaluator::RowEvaluator(StatementContext& session, ExpressionPlan expressions)
    : expressions_(std::move(expressions)),
      frame_(arena_.New<PlanFrame>(session, *expressions_.plan, std::span<const Value>(),
                                   no_snapshot_, arena_)) {
  RequireAccess(*expressions_.plan, session.current_role());
}

void RowEvaluator::SetRow(std::span<const Value> row) {
  results_.Reset();
  std::copy_n(row.begin(), std::min(row.size(), frame_->slots.size()), frame_->slots.begin());
}

Value RowEvaluator::Evaluate(size_t index) {
  const ArenaScope scope(frame_->context, results_);
  return throngdb::Evaluate(*frame_, *expressions_.values[index]);
}

IndexKeyMaker::IndexKeyMaker(StatementContext& session, const Table& table, const Index& index)
    : IndexKeyMaker(session, table, index, PlanIndexKeys(session, table, index)) {}

IndexKeyMaker::IndexKeyMaker(StatementContext& session, const Table& table, const Index& index,
                             ExpressionPlan expressions)
    : session_(session),
      table_(table),
      index_(index),
      wanted_columns_(ColumnsReadBy(expressions, table)),
      evaluator_(session, std::move(expressions)) {}

bool IndexKeyMaker::Compute(std::span<const Value> row) {
  evaluator_.SetRow(row);
  if (!index_.predicate.empty() && !IsTrue(evaluator_.Evaluate(index_.keys.size()))) return false;
  key_.clear();
  values_.clear();
  has_null_ = false;
  for (size_t i = 0; i < index_.keys.size(); ++i) {
    const KeyColumn& part = index_.keys[i];
    const Value value = part.column >= 0 ? row[part.column] : evaluator_.Evaluate(i);
    has_null_ |= value.is_null();
    if (index_.method->has_one_key()) {
      part.AppendTo(key_, value);
    } else {
      values_.push_back(value);
    }
  }
  if (const KeyScheme* scheme = index_.method->scheme)
    listed_keys_ = scheme->keys_of(index_.parts, values_);
  return true;
}

void IndexKeyMaker::ForEachKey(FunctionRef<void(std::string_view)> visit) const {
  if (index_.method->has_one_key()) visit(key_);
  for (const std::string& key : listed_keys_) visit(key);
}

bool IndexKeyMaker::HasKey(std::string_view sought) const {
  return index_.method->has_one_key()
             ? sought == key_
             : std::ranges::binary_search(listed_keys_, sought, std::less<>());
}

std::string IndexKeyMaker::Describe() {
  std::vector<Value> values(index_.keys.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = evaluator_.Evaluate(i);
  Arena arena;
  const ArenaScope scope(session_.context(), arena);
  return DescribeIndexKey(session_, table_, index_, values);
}

void ValidateForeignKey(StatementContext& session, const Constraint& foreign_key) {
  const std::unique_ptr<Plan> plan =
      PlanForeignKeyStep(session, foreign_key, ForeignKeyStep::kFindViolation);
  Arena arena;
  const ArenaScope scope(session.context(), arena);
  Execution violations(session, *plan, {}, session.transaction().BeginCommandAtLatest(), arena);
  if (violations.Next()) throw MissingParent(session, foreign_key, violations.row());
}

}  // namespace throngdb::inline executor_layer
