#include "binder/clauses/key_binder.h"

#include <algorithm>
#include <optional>

#include "base/override.h"
#include "binder/tree/walk.h"

namespace throngdb::binder {

// The target that an item of ORDER BY, GROUP BY or DISTINCT ON means, which is added if it is new.
size_t KeyBinder::FindTarget(const ast::Expr& syntax, std::string_view construct) {
  Query& query = *scopes_.current().query;
  const auto* column = syntax.If<ast::ColumnRef>();
  // GROUP BY prefers an input column to an output column, and the others the reverse.
  if (column != nullptr && !column->star && column->names.size() == 1 &&
      (construct != "GROUP BY" ||
       columns_.FindUnqualified(column->names[0], syntax.offset, true) == nullptr)) {
    std::optional<size_t> found;
    for (size_t i = 0; i < query.width; ++i) {
      if (query.targets[i].name != column->names[0]) continue;
      if (!found) found = i;
      if (!work_.Equal(query.targets[*found].value, query.targets[i].value)) {
        throw Error(sqlstate::kAmbiguousColumn, R"({} "{}" is ambiguous)", construct,
                    column->names[0])
            .At(syntax.offset);
      }
    }
    if (found) return *found;
  }
  if (const auto* constant = syntax.If<ast::Constant>()) {
    if (constant->type != ast::Constant::Type::kInteger) {
      throw Error(sqlstate::kSyntaxError, "non-integer constant in {}", construct)
          .At(syntax.offset);
    }
    if (constant->integer < 1 || static_cast<size_t>(constant->integer) > query.width) {
      throw Error(sqlstate::kInvalidColumnReference, "{} position {} is not in select list",
                  construct, constant->integer)
          .At(syntax.offset);
    }
    return constant->integer - 1;
  }
  Expr* value = expressions_.Bind(syntax);
  for (size_t i = 0; i < query.targets.size(); ++i) {
    if (work_.Equal(query.targets[i].value, value)) return i;
  }
  query.targets.push_back({value});
  return query.targets.size() - 1;
}

void KeyBinder::BindOrderBy(ast::List<ast::SortItem> items) {
  Query& query = *scopes_.current().query;
  for (const ast::SortItem& item : items) {
    const size_t target = FindTarget(*item.expr, "ORDER BY");
    Expr*& value = query.targets[target].value;
    value = coercer_.ResolveUnknown(value);
    coercer_.RequireOrdering(*value, "ordering", item.expr->offset);
    if (std::ranges::count(query.order_by, target, &OrderItem::target) == 0) {
      query.order_by.push_back({target, item.descending, item.nulls_first()});
    }
  }
}

void KeyBinder::BindGroupBy(ast::Exprs items) {
  Query& query = *scopes_.current().query;
  const Override in_group_by(scopes_.current().clause, clause::kGroupBy);
  for (const ast::Expr* item : items) {
    if (const auto* row = item->If<ast::Row>(); row != nullptr && !row->has_keyword) {
      BindGroupBy(row->fields);
      continue;
    }
    const size_t target = FindTarget(*item, "GROUP BY");
    Expr*& value = query.targets[target].value;
    if (const Expr* aggregate = FindPart(value, [&](const Expr& part) {
          return part.kind == ExprKind::kAggregate && part.details->level == query.level;
        })) {
      throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in GROUP BY")
          .At(aggregate->offset);
    }
    if (const Expr* call =
            FindOwnPart(value, [](const Expr& part) { return part.kind == ExprKind::kWindow; })) {
      throw Error(sqlstate::kWindowingError, "window functions are not allowed in GROUP BY")
          .At(call->offset);
    }
    value = coercer_.ResolveUnknown(value);
    coercer_.RequireOrdering(*value, "equality", item->offset);
    if (std::ranges::count(query.group_by, target) == 0) query.group_by.push_back(target);
  }
}

void KeyBinder::BindDistinct(ast::Exprs on) {
  Query& query = *scopes_.current().query;
  query.distinct_on = !on.empty();
  for (const ast::Expr* item : on) query.distinct.push_back(FindTarget(*item, "DISTINCT ON"));
  for (size_t i = 0; on.empty() && i < query.width; ++i) query.distinct.push_back(i);
  for (const size_t target : query.distinct) {
    Expr*& value = query.targets[target].value;
    value = coercer_.ResolveUnknown(value);
    coercer_.RequireOrdering(*value, "equality");
  }
  const auto is_key = [&](const OrderItem& item) {
    return std::ranges::count(query.distinct, item.target) > 0;
  };
  const auto other = std::ranges::find_if_not(query.order_by, is_key);
  if (other == query.order_by.end()) return;
  if (!query.distinct_on) {
    throw Error(sqlstate::kInvalidColumnReference,
                "for SELECT DISTINCT, ORDER BY expressions must appear in select list")
        .At(StartOf(query.targets[other->target].value));
  }
  for (size_t i = 0; i < on.size(); ++i) {
    if (std::ranges::find(query.order_by, query.distinct[i], &OrderItem::target) < other) continue;
    throw Error(sqlstate::kInvalidColumnReference,
                "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
        .At(on[i]->offset);
  }
}

}  // namespace throngdb::binder
