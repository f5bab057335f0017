#include "binder/expressions/operand_binder.h"

#include "base/override.h"

namespace throngdb::binder {

Expr* OperandBinder::BindOrDefault(const ast::Expr& syntax) {
  if (!syntax.Is<ast::Default>()) return expressions_.Bind(syntax);
  return work_.NewExpr(ExprKind::kDefault, oid::kUnknown, {}, syntax.offset);
}

Expr* OperandBinder::BindIn(const Clause& clause, const ast::Expr& syntax) {
  const Override in_clause(scopes_.current().clause, clause);
  return expressions_.Bind(syntax);
}

Expr* OperandBinder::BindCondition(const Clause& clause, const ast::Expr* syntax,
                                   std::string_view construct) {
  if (syntax == nullptr) return nullptr;
  return coercer_.CoerceArgument(BindIn(clause, *syntax), oid::kBool, construct);
}

Expr* OperandBinder::BindCount(const ast::Expr* syntax, std::string_view construct) {
  if (syntax == nullptr) return nullptr;
  Expr* count = coercer_.CoerceArgument(BindIn({construct}, *syntax), oid::kInt8, construct);
  if (const Expr* column = scopes_.FindLocalColumn(count)) {
    throw Error(sqlstate::kInvalidColumnReference, "argument of {} must not contain variables",
                construct)
        .At(column->offset);
  }
  return count;
}

std::vector<SortKey> OperandBinder::BindSortKeys(ast::List<ast::SortItem> items) {
  std::vector<SortKey> keys;
  for (const ast::SortItem& item : items) {
    keys.push_back({coercer_.ResolveUnknown(expressions_.Bind(*item.expr)), item.descending,
                    item.nulls_first()});
    coercer_.RequireOrdering(*keys.back().value, "ordering");
  }
  return keys;
}

}  // namespace throngdb::binder
