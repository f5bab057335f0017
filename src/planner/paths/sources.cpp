// Plans for the items of a FROM clause, and for WITH queries.
#include <algorithm>

#include "planner/paths/chooser.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/folding.h"

namespace throngdb::planner {
namespace {

constexpr double kRowsOfUnknownSet = 100;
constexpr double kRowsOfWorkTable = 10;
constexpr double kRoundsOfRecursion = 10;

double RowsOfCall(const Expr& call) {
  if (!IsSetCall(call)) return 1;
  if (call.function->set_size == SetSize::kElements) return ElementsOf(*call.args[0]);
  const auto is_integer = [](const Expr* arg) {
    return IsConstant(arg) && (arg->type == oid::kInt4 || arg->type == oid::kInt8);
  };
  if (call.function->set_size == SetSize::kSeries && std::ranges::all_of(call.args, is_integer)) {
    return ClampRows(static_cast<double>(call.args[1]->value.AsInt()) -
                     static_cast<double>(call.args[0]->value.AsInt()) + 1);
  }
  return kRowsOfUnknownSet;
}

bool IsVolatileCall(const CallSource& source) { return IsVolatile(source.call); }

std::vector<Slot> SlotsOf(const Source& source) {
  std::vector<Slot> slots;
  for (const SourceColumn& column : source.columns) slots.push_back(column.slot);
  return slots;
}

}  // namespace

TableAccess* Chooser::NewAccess(const Source& source) {
  std::vector<IndexKeys> indexes;
  for (const IndexKeys& index : source.indexes) {
    // The index of a partition is tested as that is opened.
    if (source.row.table->is_partitioned() || index.index->usable_from <= work_.snapshot_csn()) {
      indexes.push_back(Simplify(index));
    }
  }
  std::vector<IndexKeys> keys;
  for (const IndexKeys& key : source.partition_keys) keys.push_back(Simplify(key));
  return work_.New<TableAccess>(work_, estimator_, source, std::move(indexes), std::move(keys));
}

PlanNode* Chooser::PlanSource(Source& source) {
  std::vector<Slot> columns = SlotsOf(source);
  if (Query* query = InlineQueryOf(source)) return PlanQuery(*query, columns);
  switch (source.kind) {
    case SourceKind::kTable:
      return NewAccess(source)->Cheapest({});
    case SourceKind::kValues: {
      auto* values = NewNode<ValuesNode>(work_, NodeKind::kValues);
      values->columns = std::move(columns);
      for (const std::vector<Expr*>& row : source.values)
        values->values.push_back(SimplifyAll(row));
      values->cost = values->rows = static_cast<double>(source.values.size());
      return values;
    }
    case SourceKind::kFunction: {
      auto* scan = NewNode<FunctionScanNode>(work_, NodeKind::kFunctionScan);
      scan->sources = source.calls;
      scan->ordinality = source.ordinality;
      for (CallSource& call : scan->sources) {
        call.call = Simplify(call.call);
        scan->cost = scan->rows = std::max(scan->rows, RowsOfCall(*call.call));
      }
      // In a subquery the scan may be started again, and that must not repeat the call.
      const bool keeps_rows =
          source.level > 0 && std::ranges::any_of(scan->sources, IsVolatileCall);
      return keeps_rows ? NewNode(work_, NodeKind::kMaterialize, {scan}) : scan;
    }
    case SourceKind::kSetOperation:
      return PlanSetOperation(source);
    default: {
      const bool is_cte = source.kind == SourceKind::kCte;
      auto* scan =
          NewNode<CteScanNode>(work_, is_cte ? NodeKind::kCteScan : NodeKind::kWorkTableScan);
      scan->columns = std::move(columns);
      scan->cte = cte_plans_.at(source.cte);
      scan->recursion = is_cte ? nullptr : recursions_.at(source.cte);
      scan->cost = scan->rows = is_cte ? scan->cte->plan->rows : kRowsOfWorkTable;
      return scan;
    }
  }
}

PlanNode* Chooser::PlanSetOperation(Source& source) {
  auto* node = work_.New<SetNode>();
  if (source.cte != nullptr) recursions_[source.cte] = node;
  node->columns = SlotsOf(source);
  node->all = source.all;
  node->except = source.set_operator == SetOperator::kExcept;
  std::vector<PlanNode*> inputs;
  for (SetBranch& branch : source.branches) {
    PlanNode* rows = PlanQuery(*branch.query, branch.slots);
    std::vector<Slot>& columns = node->input_columns.emplace_back();
    std::vector<Assignment> casts;
    for (Expr* value : SimplifyAll(branch.values)) {
      if (value->kind != ExprKind::kSlot) casts.push_back({work_.NewSlotFor(*value), value});
      columns.push_back(value->kind == ExprKind::kSlot ? value->slot : casts.back().slot);
    }
    inputs.push_back(AddProjection(work_, rows, std::move(casts)));
  }
  if (source.set_operator != SetOperator::kUnion) {
    SetInputs(*node, NodeKind::kSetOperation, std::move(inputs));
    return node;
  }
  const bool recurs = source.cte != nullptr;
  SetInputs(*node, recurs ? NodeKind::kRecursiveUnion : NodeKind::kAppend, std::move(inputs));
  node->rows = ClampRows(node->rows + node->inputs[1]->rows * (recurs ? kRoundsOfRecursion : 1));
  if (recurs || source.all) return node;
  std::vector<Expr*> keys;
  for (const Slot column : node->columns) keys.push_back(work_.Read(column));
  return AddDistinct(work_, node, std::move(keys), node->rows);
}

std::vector<const CtePlan*> Chooser::PlanCtes(Query& query) {
  std::vector<const CtePlan*> plans;
  for (Cte* cte : query.ctes) {
    const bool writes = cte->query->command != CommandKind::kSelect;
    if (IsInlined(work_, *cte) || (cte->references == 0 && !writes)) continue;
    if (cte->recursive) cte->query->from[0]->cte = cte;
    CtePlan& plan = *work_.New<CtePlan>();
    cte_plans_[cte] = &plan;
    cte->has_own_plan = true;
    plan.id = work_.plan().cte_count++;
    plan.name = cte->name;
    // Slots of its own, so that a column of an outer query is read by the plan like any other.
    for (const SlotType& type : cte->column_types) plan.columns.push_back(work_.NewSlot(type));
    plan.plan = PlanQuery(*cte->query, plan.columns);
    plans.push_back(&plan);
    if (writes) work_.plan().writing_ctes.push_back(&plan);
  }
  return plans;
}

}  // namespace throngdb::planner
