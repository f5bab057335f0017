#include "binder/expressions/comparison_binder.h"

#include <algorithm>
#include <utility>

#include "binder/names/position.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {
namespace {

bool IsWrittenRow(const Expr& expr) {
  return expr.kind == ExprKind::kRow && expr.type == oid::kRecord;
}

bool IsNullLiteral(const ast::Expr& syntax) {
  const auto* constant = syntax.If<ast::Constant>();
  return constant != nullptr && constant->type == ast::Constant::Type::kNull;
}

}  // namespace

Expr* ComparisonBinder::Compare(std::string_view symbol, Expr* left, Expr* right, int offset) {
  if (IsWrittenRow(*left) && IsWrittenRow(*right)) {
    return calls_.CompareRows(symbol, left->args, right->args, offset);
  }
  return calls_.MakeOperator(symbol, left, right, offset);
}

Expr* ComparisonBinder::BindOperator(const ast::Operator& syntax) {
  const std::string_view symbol = objects_.OperatorSymbol(syntax.name);
  if (syntax.left == nullptr) {
    return calls_.MakeOperator(symbol, nullptr, expressions_.Bind(*syntax.right), syntax.offset);
  }
  Expr* left = expressions_.Bind(*syntax.left);
  const auto* subquery = syntax.right->If<ast::Subquery>();
  if (!syntax.left->Is<ast::Row>() || subquery == nullptr ||
      subquery->type != ast::Subquery::Type::kScalar) {
    return Compare(symbol, left, expressions_.Bind(*syntax.right), syntax.offset);
  }
  // A row against the one row of a subquery.
  Expr* row = subqueries_.NewSubquery(SubqueryKind::kRow, *subquery->query, subquery->offset);
  const std::vector<Slot>& columns = row->subquery->columns;
  if (columns.size() != left->args.size()) {
    throw Error(sqlstate::kSyntaxError, "subquery has too {} columns",
                left->args.size() < columns.size() ? "many" : "few")
        .At(syntax.offset);
  }
  const Slot held = work_.NewSlotFor(*row);
  std::vector<Expr*> fields;
  for (const Slot column : columns) {
    const SlotType type = work_.statement().slots[column];
    fields.push_back(columns_.MakeField(work_.Read(held),
                                        {"", type.type, type.typmod, type.collation},
                                        static_cast<int>(fields.size())));
  }
  Expr* let = work_.NewExpr(ExprKind::kLet, oid::kBool,
                            {row, calls_.CompareRows(symbol, left->args, fields, syntax.offset)});
  let->slot = held;
  let->name = work_.Copy(symbol);
  return let;
}

Expr* ComparisonBinder::MakeDistinct(Expr* left, Expr* right, int offset) {
  Expr* test = calls_.MakeOperator("=", left, right, offset);
  test->kind = ExprKind::kIsDistinct;
  return test;
}

Expr* ComparisonBinder::BindDistinctFrom(const ast::DistinctFrom& syntax) {
  if (IsNullLiteral(*syntax.left) || IsNullLiteral(*syntax.right)) {
    Expr* operand = expressions_.Bind(IsNullLiteral(*syntax.right) ? *syntax.left : *syntax.right);
    return work_.NewExpr(syntax.negated ? ExprKind::kIsNull : ExprKind::kIsNotNull, oid::kBool,
                         {operand}, syntax.offset);
  }
  Expr* left = expressions_.Bind(*syntax.left);
  Expr* right = expressions_.Bind(*syntax.right);
  std::vector<Expr*> differences;
  if (IsWrittenRow(*left) && IsWrittenRow(*right)) {
    RequireSameLength(left->args.size(), right->args.size(), syntax.offset);
    for (size_t i = 0; i < left->args.size(); ++i) {
      differences.push_back(MakeDistinct(left->args[i], right->args[i], syntax.offset));
    }
    if (differences.empty()) differences.push_back(work_.Constant(oid::kBool, Value::Bool(false)));
  } else {
    differences.push_back(MakeDistinct(left, right, syntax.offset));
  }
  return syntax.negated ? work_.Not(work_.Or(differences)) : work_.Or(differences);
}

Expr* ComparisonBinder::BindNullIf(const ast::NullIf& syntax) {
  Expr* left = expressions_.Bind(*syntax.left);
  Expr* test = calls_.MakeOperator("=", left, expressions_.Bind(*syntax.right), syntax.offset);
  test->kind = ExprKind::kNullIf;
  test->type = test->args[0]->type;
  test->typmod = test->args[0]->typmod;
  work_.DeriveCollation(*test, test->args);
  return test;
}

// Null unless the items have a type in common with the operand.
Expr* ComparisonBinder::ListAsArray(Expr* operand, std::vector<Expr*> items) {
  std::vector<Oid> types{operand->type};
  for (const Expr* item : items) types.push_back(item->type);
  Oid common = oid::kNone;
  try {
    common = SelectCommonType(work_.registry(), work_.types(), types, "IN");
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kDatatypeMismatch)) throw;
    return nullptr;
  }
  const auto converts = [&](Oid type) {
    return type == common ||
           FindCoercion(work_.registry(), work_.types(), type, common, CastContext::kImplicit);
  };
  const Oid array_type = work_.TypeOf(common).array;
  if (common == oid::kRecord || array_type == oid::kNone || !std::ranges::all_of(types, converts)) {
    return nullptr;
  }
  for (Expr*& item : items) item = coercer_.Coerce(item, common);
  Expr* array = work_.NewExpr(ExprKind::kArray, array_type, std::move(items));
  work_.DeriveCollation(*array, array->args);
  return array;
}

Expr* ComparisonBinder::BindInList(const ast::InList& syntax) {
  const std::string_view symbol = syntax.negated ? "<>" : "=";
  Expr* operand = expressions_.Bind(*syntax.operand);
  std::vector<Expr*> items;
  std::vector<Expr*> fixed;
  std::vector<Expr*> varying;
  for (const ast::Expr* item : syntax.items) {
    items.push_back(expressions_.Bind(*item));
    (scopes_.FindLocalColumn(items.back()) != nullptr ? varying : fixed).push_back(items.back());
  }
  Expr* result = nullptr;
  if (Expr* array = fixed.size() > 1 ? ListAsArray(operand, fixed) : nullptr) {
    result = MakeQuantified(symbol, syntax.negated, operand, array, syntax.offset);
    items = varying;
  }
  // Short lists nest to the left, which is how PostgreSQL prints them.
  constexpr size_t kMaxNested = 16;
  std::vector<Expr*> tests{result};
  for (Expr* item : items) {
    tests.push_back(
        coercer_.CoerceArgument(Compare(symbol, operand, item, syntax.offset), oid::kBool, "IN"));
    if (items.size() <= kMaxNested) tests = {syntax.negated ? work_.And(tests) : work_.Or(tests)};
  }
  return syntax.negated ? work_.And(tests) : work_.Or(tests);
}

Expr* ComparisonBinder::BindBetween(const ast::Between& syntax) {
  const auto compare = [&](std::string_view symbol, const ast::Expr& bound) {
    // Bound anew each time, so that a parameter keeps the type that the first comparison gives it.
    Expr* operand = expressions_.Bind(*syntax.operand);
    return coercer_.CoerceArgument(
        Compare(symbol, operand, expressions_.Bind(bound), syntax.offset), oid::kBool, "AND");
  };
  const auto test = [&](const ast::Expr& low, const ast::Expr& high) {
    return syntax.negated ? work_.Or({compare("<", low), compare(">", high)})
                          : work_.And({compare(">=", low), compare("<=", high)});
  };
  Expr* ascending = test(*syntax.low, *syntax.high);
  if (!syntax.symmetric) return ascending;
  Expr* descending = test(*syntax.high, *syntax.low);
  return syntax.negated ? work_.And({ascending, descending}) : work_.Or({ascending, descending});
}

Expr* ComparisonBinder::MakeQuantified(std::string_view symbol, bool all, Expr* left, Expr* array,
                                       int offset) {
  const Oid element =
      array->type == oid::kUnknown ? oid::kUnknown : work_.BaseTypeOf(array->type).element;
  if (element == oid::kNone) {
    throw Error(sqlstate::kWrongObjectType, "op ANY/ALL (array) requires array on right side")
        .At(offset);
  }
  const ResolvedCall resolved = WithPosition(offset, [&] {
    return ResolveOperator(work_.registry(), work_.types(), symbol, left->type, element);
  });
  if (resolved.result_type != oid::kBool) {
    throw Error(sqlstate::kWrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
        .At(offset);
  }
  const Oid types[] = {resolved.arguments[0].type, resolved.arguments[1].type};
  left = coercer_.Coerce(left, types[0]);
  if (types[1] != element && (types[1] != oid::kRecord || element == oid::kUnknown)) {
    array = coercer_.Coerce(array, coercer_.ArrayTypeOf(types[1], offset));
  }
  Expr* test =
      work_.NewExpr(all ? ExprKind::kAll : ExprKind::kAny, oid::kBool, {left, array}, offset);
  work_.DeriveCollation(*test, test->args);
  work_.SetFunction(*test, *resolved.function, types);
  return test;
}

}  // namespace throngdb::binder
