// Whether two subqueries compute the same, as one in a select list and one in GROUP BY must.
#include <algorithm>

#include "binder/tree/workspace.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {

// Its comparisons note which slots stand for each other, so what gives a slot goes before its
// reads.
class Workspace::QueryMatcher {
 public:
  explicit QueryMatcher(Workspace& work) : work_(work) {}

  bool Same(const Query* a, const Query* b) {
    if (a == nullptr || b == nullptr) return a == b;
    CheckStack();
    return a->width == b->width && a->has_group_by == b->has_group_by &&
           a->group_by == b->group_by && a->distinct == b->distinct &&
           a->distinct_on == b->distinct_on && a->with_ties == b->with_ties &&
           AllSame(a->ctes, b->ctes) && AllSame(a->from, b->from) &&
           AllSame(a->targets, b->targets) && AllSame(a->order_by, b->order_by) &&
           Same(a->where, b->where) && Same(a->having, b->having) && Same(a->limit, b->limit) &&
           Same(a->offset, b->offset);
  }

  bool Same(const WindowSpec* a, const WindowSpec* b) {
    if (a == b || a == nullptr || b == nullptr) return a == b;
    return a->frame.unit == b->frame.unit && a->frame.exclusion == b->frame.exclusion &&
           Same(a->frame.start, b->frame.start) && Same(a->frame.end, b->frame.end) &&
           work_.Equal(a->partition, b->partition) && work_.Equal(a->order, b->order);
  }

  template <typename Item>
  bool AllSame(const std::vector<Item>& a, const std::vector<Item>& b) {
    return std::ranges::equal(a, b, [&](const Item& x, const Item& y) { return Same(x, y); });
  }

 private:
  bool Same(Slot a, Slot b) {
    work_.matched_slots_.emplace_back(a, b);
    return true;
  }

  bool Same(const Expr* a, const Expr* b) { return work_.Equal(a, b); }
  bool Same(const Target& a, const Target& b) { return Same(a.value, b.value); }
  bool Same(const CallSource& a, const CallSource& b) { return Same(a.call, b.call); }
  bool Same(const SourceColumn& a, const SourceColumn& b) { return Same(a.slot, b.slot); }
  bool Same(const std::vector<Expr*>& a, const std::vector<Expr*>& b) { return work_.Equal(a, b); }

  bool Same(const FrameBound& a, const FrameBound& b) {
    return a.kind == b.kind && Same(a.offset, b.offset);
  }

  static bool Same(const OrderItem& a, const OrderItem& b) {
    return a.target == b.target && a.descending == b.descending && a.nulls_first == b.nulls_first;
  }

  bool Same(const SetBranch& a, const SetBranch& b) { return Same(a.query, b.query); }

  bool Same(const Cte* a, const Cte* b) {
    return a->name == b->name && a->materialize == b->materialize && Same(a->query, b->query);
  }

  static bool SameLocking(const Source& a, const Source& b) {
    if (!a.locking || !b.locking) return a.locking.has_value() == b.locking.has_value();
    return a.locking->strength == b.locking->strength && a.locking->wait == b.locking->wait;
  }

  // Both stand in one scope, so a WITH query's name means the same in each.
  bool Same(const Source* a, const Source* b) {
    CheckStack();
    if (a == nullptr || b == nullptr) return a == b;
    if (a->kind != b->kind || a->row.table != b->row.table || a->only != b->only ||
        a->join != b->join || a->set_operator != b->set_operator || a->all != b->all ||
        !SameLocking(*a, *b)) {
      return false;
    }
    const bool reads_cte = a->kind == SourceKind::kCte || a->kind == SourceKind::kWorkTable;
    if (reads_cte && a->cte->name != b->cte->name) return false;
    return Same(a->present, b->present) && Same(a->row.row_id, b->row.row_id) &&
           Same(a->row.partition, b->row.partition) && AllSame(a->columns, b->columns) &&
           Same(a->query, b->query) && AllSame(a->values, b->values) &&
           AllSame(a->calls, b->calls) && AllSame(a->branches, b->branches) &&
           Same(a->left, b->left) && Same(a->right, b->right) && Same(a->on, b->on);
  }

  Workspace& work_;
};

bool Workspace::EqualDetails(const Expr& left, const Expr& right) {
  const CallDetails& a = *left.details;
  const CallDetails& b = *right.details;
  return a.distinct == b.distinct && a.level == b.level && Equal(a.filter, b.filter) &&
         Equal(a.order, b.order) && QueryMatcher(*this).Same(a.window, b.window);
}

bool Workspace::EqualQueries(const Subquery& left, const Subquery& right) {
  if (&left == &right) return true;
  if (left.kind != right.kind || left.query == nullptr || right.query == nullptr) return false;
  QueryMatcher matcher(*this);
  return matcher.Same(left.query, right.query) && matcher.AllSame(left.columns, right.columns);
}

}  // namespace throngdb::binder
