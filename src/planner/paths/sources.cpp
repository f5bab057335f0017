// Plans for the items of a FROM clause, and for WITH queries.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/partitions.h"
#include "planner/paths/chooser.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/folding.h"

namespace throngdb::planning {
namespace {

constexpr double kRowsOfUnknownSet = 100;
constexpr double kRowsOfWorkTable = 10;
constexpr double kRoundsOfRecursion = 10;

double RowsOfCall(const Expr& call) {
  if (!IsSetCall(call)) return 1;
  if (call.site->routine != oid::kNone) return kRowsOfUnknownSet;
  if (call.function->name == "unnest") return ElementsOf(*call.args[0]);
  const auto is_integer = [](const Expr* arg) {
    return IsConstant(arg) && (arg->type == oid::kInt4 || arg->type == oid::kInt8);
  };
  if (call.function->name == "generate_series" && call.args.size() == 2 &&
      std::ranges::all_of(call.args, is_integer)) {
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

// It offers one of each kind of index that any partition has, and of each partition key.
TableAccess* Chooser::NewPartitionedAccess(const Source& source) {
  const Table& root = *source.row.table;
  const CatalogView& catalog = work_.catalog();
  std::vector<IndexKeys> indexes;
  std::vector<IndexKeys> keys;
  const auto offer = [&](std::vector<IndexKeys>& offered, const Table& table, const Index& index) {
    const auto is_same = [&](const IndexKeys& other) {
      return HaveSameEntries(table, index, catalog.Get<Table>(other.index->table), *other.index);
    };
    if (std::ranges::none_of(offered, is_same))
      offered.push_back(Simplify(binder_.BindIndexKeys(index, root, source.row.first)));
  };
  for (const Table* table : FamilyOf(catalog, root)) {
    for (const auto& index : table->indexes) {
      if (index->valid &&
          (index->parent == 0 || table == &root || !catalog.Get<Index>(index->parent).valid))
        offer(indexes, *table, *index);
    }
    if (!table->is_partitioned()) continue;
    auto* key = work_.New<Index>();
    key->table = table->oid;
    key->keys = table->partition_key;
    offer(keys, *table, *key);
  }
  return work_.New<TableAccess>(work_, estimator_, source, std::move(indexes), std::move(keys));
}

TableAccess* Chooser::NewAccess(const Source& source) {
  const Table& table = *source.row.table;
  if (table.is_partitioned()) return NewPartitionedAccess(source);
  std::vector<IndexKeys> indexes;
  for (const auto& index : table.indexes) {
    if (!index->valid || index->usable_from > work_.host().snapshot_csn()) continue;
    indexes.push_back(Simplify(binder_.BindIndexKeys(*index, table, source.row.first)));
  }
  return work_.New<TableAccess>(work_, estimator_, source, std::move(indexes),
                                std::vector<IndexKeys>());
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
      scan->cte = source.cte->plan;
      scan->recursion = is_cte ? nullptr : source.cte->recursion;
      scan->cost = scan->rows = is_cte ? scan->cte->plan->rows : kRowsOfWorkTable;
      return scan;
    }
  }
}

PlanNode* Chooser::PlanSetOperation(Source& source) {
  auto* node = work_.New<SetNode>();
  if (source.cte != nullptr) source.cte->recursion = node;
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
    if (IsInlined(*cte) || (cte->references == 0 && !writes)) continue;
    if (cte->recursive) cte->query->from[0]->cte = cte;
    CtePlan& plan = *(cte->plan = work_.New<CtePlan>());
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

}  // namespace throngdb::planning
