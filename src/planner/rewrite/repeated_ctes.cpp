#include "planner/rewrite/repeated_ctes.h"

#include <unordered_map>
#include <vector>

#include "planner/paths/chooser.h"
#include "planner/statistics/evaluation_cost.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

// Copies a SELECT that reads no outer row, onto new slots. What was shared stays shared.
class QueryCopier {
 public:
  explicit QueryCopier(Workspace& work) : work_(work) {}

  // Points `part` at its copy.
  template <typename Part>
  void Renew(Part*& part) {
    if (part == nullptr) return;
    CheckStack();
    YieldPoint();
    if (const auto known = copies_.find(part); known != copies_.end()) {
      part = static_cast<Part*>(known->second);
      return;
    }
    Part* copy = work_.New<Part>(*part);
    copies_[part] = copy;
    Renew(*(part = copy));
  }

 private:
  template <typename Item>
  void Renew(std::vector<Item>& items) {
    for (Item& item : items) Renew(item);
  }

  // A source is met before any read of its columns.
  void Renew(Slot& slot) {
    if (slot == kNoSlot) return;
    const auto [known, is_new] = slots_.try_emplace(slot);
    if (is_new) {
      SlotOrigin origin = work_.OriginOf(slot);
      Renew(origin.source);
      known->second = work_.NewSlot(work_.plan().slots[slot], origin);
    }
    slot = known->second;
  }

  void Renew(Target& target) { Renew(target.value); }
  void Renew(SortKey& key) { Renew(key.value); }
  void Renew(LockingClause& clause) { Renew(clause.source); }
  void Renew(Cte& cte) { Renew(cte.query); }

  void Renew(Query& query) {
    RenewAll(query.ctes, query.from, query.where, query.targets, query.having, query.aggregates,
             query.windows, query.window_calls, query.limit, query.offset, query.locking);
  }

  void Renew(Source& source) {
    RenewAll(source.left, source.right);
    // A table's columns get adjacent slots.
    for (SourceColumn& column : source.columns) Renew(column.slot);
    for (SourceColumn& column : source.columns) Renew(column.value);
    TableRow& row = source.row;
    if (row.first != kNoSlot && !source.columns.empty()) row.first = source.columns[0].slot;
    RenewAll(row.row_id, row.xmin, row.xmax, row.partition, source.present, source.ordinality,
             source.query, source.values, source.calls, source.branches, source.on, source.indexes,
             source.partition_keys);
    for (const SourceColumn& column : source.columns) {
      if (source.kind != SourceKind::kTable) break;
      Expr* expression = work_.OriginOf(column.slot).definition;  // Of a virtual column.
      Renew(expression);
      work_.Define(column.slot, expression);
    }
    if (copies_.contains(source.cte)) {
      Renew(source.cte);
    } else if (source.kind == SourceKind::kCte) {
      ++source.cte->references;
    }
  }

  void Renew(IndexKeys& index) { RenewAll(index.keys, index.predicate); }
  void Renew(CallSource& call) { RenewAll(call.call, call.columns); }
  void Renew(SetBranch& branch) { RenewAll(branch.query, branch.slots, branch.values); }
  void Renew(Expr& expr) { RenewAll(expr.slot, expr.subquery, expr.args, expr.details); }
  void Renew(Subquery& subquery) { RenewAll(subquery.query, subquery.columns); }
  void Renew(CallDetails& call) { RenewAll(call.filter, call.order, call.window, call.source); }
  void Renew(FrameBound& bound) {
    RenewAll(bound.offset, bound.edge, bound.position, bound.negative);
  }
  void Renew(WindowSpec& window) {
    RenewAll(window.partition, window.order, window.frame.start, window.frame.end);
  }

  template <typename... Parts>
  void RenewAll(Parts&... parts) {
    (Renew(parts), ...);
  }

  Workspace& work_;
  std::unordered_map<const void*, void*> copies_;
  std::unordered_map<Slot, Slot> slots_;
};

}  // namespace

void CopyRepeatedCtes(Workspace& work) {
  // Each reference is found by its first column. Copies add slots, and may hold references too.
  for (Slot slot = 0; slot < std::ssize(work.plan().slots); ++slot) {
    Source* reference = work.OriginOf(slot).source;
    if (reference == nullptr || reference->kind != SourceKind::kCte ||
        reference->columns[0].slot != slot) {
      continue;
    }
    Cte& shared = *reference->cte;
    if (shared.materialize != Cte::Materialize::kNever || shared.references < 2) continue;
    Cte own = shared;
    own.references = 1;
    if (!IsInlined(work, own) || IsCorrelated(work, *own.query)) continue;
    QueryCopier(work).Renew(own.query);
    reference->cte = work.New<Cte>(own);
    --shared.references;
  }
}

}  // namespace throngdb::planner
