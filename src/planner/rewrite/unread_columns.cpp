#include "planner/rewrite/unread_columns.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <vector>

#include "planner/paths/chooser.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planner {
namespace {

bool IsKeyOf(const Query& query, size_t target) {
  return std::ranges::count(query.group_by, target) > 0 ||
         std::ranges::count(query.distinct, target) > 0 ||
         std::ranges::count(query.order_by, target, &OrderItem::target) > 0;
}

// Goes against the flow of rows, so that all readers of a column are met before what gives it.
class ColumnDropper {
 public:
  explicit ColumnDropper(Workspace& work) : work_(work), is_read_(work.plan().slots.size()) {}

  void KeepAll(Query& query) {
    Narrow(query, [](size_t) { return true; });
  }

 private:
  using Wanted = FunctionRef<bool(size_t column)>;

  void Narrow(Query& query, Wanted is_wanted) {
    CheckStack();
    if (!narrowed_.insert(&query).second) return;
    for (size_t i = 0; i < query.width; ++i) {
      if (!is_wanted(i) && !IsKeyOf(query, i)) Drop(query.targets[i].value);
    }
    MarkClauses(query);
    DropUnreadCalls(query);
    // A LATERAL item reads only those before it.
    for (Source* source : std::views::reverse(query.from)) Narrow(*source);
    for (Cte* cte : std::views::reverse(query.ctes)) {
      if (!IsInlined(work_, *cte)) KeepAll(*cte->query);
    }
  }

  void Narrow(Source& source) {
    CheckStack();
    const auto is_wanted = [&](size_t column) {
      return source.keeps_slots ||
             (column < source.columns.size() && is_read_[source.columns[column].slot]);
    };
    if (source.kind == SourceKind::kJoin) {
      Mark(source.on);
      Narrow(*source.right);
      return Narrow(*source.left);
    }
    if (source.query != nullptr) Narrow(*source.query, is_wanted);
    if (source.kind == SourceKind::kCte && IsInlined(work_, *source.cte)) {
      Narrow(*source.cte->query, is_wanted);
    }
    for (const CallSource& call : source.calls) Mark(call.call);
    for (std::vector<Expr*>& row : source.values) {
      for (size_t i = 0; i < row.size(); ++i) {
        if (!is_wanted(i)) Drop(row[i]);
        Mark(row[i]);
      }
    }
    const bool compares_rows = source.set_operator != SetOperator::kUnion || !source.all;
    for (SetBranch& branch : source.branches) {
      for (size_t i = 0; i < branch.values.size(); ++i) {
        if (!compares_rows && !is_wanted(i)) Drop(branch.values[i]);
      }
      Narrow(*branch.query, [&](size_t column) { return compares_rows || is_wanted(column); });
    }
  }

  void Drop(Expr*& value) {
    if (value->kind == ExprKind::kConst || IsVolatile(value) || ReturnsSet(value)) return;
    Expr* null = work_.Constant(value->type, Value::Null());
    null->typmod = value->typmod;
    null->collation = value->collation;
    value = null;
  }

  void MarkClauses(const Query& query) {
    for (const Target& target : query.targets) Mark(target.value);
    for (Expr* clause : {query.where, query.having, query.limit, query.offset}) Mark(clause);
    for (const WriteAction& action : query.actions) Mark(action);
    if (query.on_conflict != nullptr) Mark(query.on_conflict->action);
  }

  void DropUnreadCalls(Query& query) {
    const auto is_unread = [&](const Expr* call) { return !is_read_[call->slot]; };
    std::erase_if(query.window_calls, is_unread);
    for (const Expr* call : query.window_calls) {
      const WindowSpec& window = *call->details->window;
      for (Expr* key : window.partition) Mark(key);
      for (const SortKey& key : window.order) Mark(key.value);
      Mark(window.frame.start.offset);
      Mark(window.frame.end.offset);
    }
    // Without its aggregates, the query must still make one group of its rows.
    if (std::erase_if(query.aggregates, is_unread) > 0) query.has_group_by = true;
    for (Expr* call : query.aggregates) Mark(call);
  }

  void Mark(const WriteAction& action) {
    Mark(action.condition);
    for (const Assignment& assignment : action.assignments) Mark(assignment.value);
  }

  void Mark(Expr* expr) {
    Visit(expr, [&](Expr& part) {
      if (part.slot != kNoSlot) is_read_[part.slot] = true;
      if (part.subquery == nullptr) return true;
      for (Expr* arg : part.args) Mark(arg);
      Narrow(*part.subquery->query,
             [&](size_t) { return part.subquery->kind != SubqueryKind::kExists; });
      return false;
    });
  }

  Workspace& work_;
  std::vector<bool> is_read_;
  std::unordered_set<const Query*> narrowed_;  // Several expressions may share a subquery.
};

}  // namespace

void DropUnreadColumns(Workspace& work, Query& statement) {
  ColumnDropper(work).KeepAll(statement);
}

}  // namespace throngdb::planner
