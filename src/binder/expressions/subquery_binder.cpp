#include "binder/expressions/subquery_binder.h"

#include <vector>

#include "base/override.h"

namespace throngdb::binder {

Expr* SubqueryBinder::NewSubquery(SubqueryKind kind, const ast::Select& select, int offset) {
  if (!scopes_.current().clause.without_subqueries.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot use subquery in {}",
                scopes_.current().clause.without_subqueries)
        .At(offset);
  }
  const Override deeper = scopes_.AtSubqueryDepth(scopes_.subquery_depth() + 1);
  Expr* expr = work_.NewExpr(ExprKind::kSubquery, oid::kBool, {}, offset);
  Subquery& subquery = *(expr->subquery = work_.New<Subquery>());
  subquery.kind = kind;
  subquery.query = queries_.BindSelect(select);
  if (kind == SubqueryKind::kExists) return expr;
  for (size_t i = 0; i < subquery.query->width; ++i) {
    subquery.columns.push_back(work_.NewSlotFor(*subquery.query->targets[i].value));
  }
  if (kind == SubqueryKind::kRow) {
    expr->type = oid::kRecord;
    expr->names.resize(subquery.columns.size());
  }
  return expr;
}

Expr* SubqueryBinder::BindSubquery(const ast::Subquery& syntax) {
  using Kind = ast::Subquery::Type;
  static constexpr SubqueryKind kKinds[] = {SubqueryKind::kScalar, SubqueryKind::kExists,
                                            SubqueryKind::kArray, SubqueryKind::kAny,
                                            SubqueryKind::kAll};
  Expr* expr = NewSubquery(kKinds[static_cast<size_t>(syntax.type)], *syntax.query, syntax.offset);
  const std::vector<Slot>& columns = expr->subquery->columns;
  if (syntax.type == Kind::kExists) return expr;
  if (syntax.type == Kind::kScalar || syntax.type == Kind::kArray) {
    if (columns.size() != 1) {
      throw Error(sqlstate::kSyntaxError, "subquery must return only one column").At(syntax.offset);
    }
    const SlotType type = work_.statement().slots[columns[0]];
    // An int2vector, or a domain over an array, has an array type of its own.
    const Type& column = work_.TypeOf(type.type);
    const bool wraps =
        syntax.type == Kind::kArray && (!column.is_array() || column.array != oid::kNone);
    expr->type = wraps ? coercer_.ArrayTypeOf(type.type) : type.type;
    expr->typmod = type.typmod;
    expr->collation = type.collation;
    return expr;
  }
  Expr* left = expressions_.Bind(*syntax.left);
  const std::vector<Expr*> fields =
      syntax.left->Is<ast::Row>() ? left->args : std::vector<Expr*>{left};
  if (fields.size() != columns.size()) {
    throw Error(sqlstate::kSyntaxError, "subquery has too {} columns",
                fields.size() < columns.size() ? "many" : "few")
        .At(syntax.offset);
  }
  std::vector<Expr*> reads;
  for (const Slot column : columns) reads.push_back(work_.Read(column));
  expr->name = work_.Copy(objects_.OperatorSymbol(syntax.op));
  expr->args = {calls_.CompareRows(expr->name, fields, reads, syntax.offset)};
  return expr;
}

}  // namespace throngdb::binder
