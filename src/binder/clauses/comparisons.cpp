// Operators, and the forms that expand into them: IN, BETWEEN, ANY and comparisons of rows.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/walk.h"

namespace throngdb::planning {
namespace {

bool IsWrittenRow(const Expr& expr) {
  return expr.kind == ExprKind::kRow && expr.type == oid::kRecord;
}

void RequireSameLength(size_t left, size_t right, int offset) {
  if (left == right) return;
  throw Error(sqlstate::kSyntaxError, "unequal number of entries in row expressions").At(offset);
}

bool IsNullLiteral(const ast::Expr& syntax) {
  const auto* constant = syntax.If<ast::Constant>();
  return constant != nullptr && constant->type == ast::Constant::Type::kNull;
}

}  // namespace

std::string_view Binder::OperatorSymbol(const ast::QualifiedName& name) {
  if (name.schema.empty() || name.schema == "pg_catalog") return name.name;
  const Oid schema = work_.catalog().GetSchema(search_path(), name.schema).oid;
  // Its operators are built in, but dumps name them by its schema.
  const Extension* citext = work_.catalog().FindExtension("citext");
  if (citext != nullptr && citext->home == schema) return name.name;
  throw Error(sqlstate::kUndefinedFunction, "operator does not exist: {}.{}", name.schema,
              name.name)
      .At(name.offset);
}

Expr* Binder::CompareRows(std::string_view symbol, std::span<Expr* const> left,
                          std::span<Expr* const> right, int offset) {
  RequireSameLength(left.size(), right.size(), offset);
  if (left.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot compare rows of zero length").At(offset);
  }
  const bool orders = symbol == "<" || symbol == "<=" || symbol == ">" || symbol == ">=";
  std::vector<Expr*> pairs;
  for (size_t i = 0; i < left.size(); ++i) {
    const bool decides_early = orders && i + 1 < left.size();
    pairs.push_back(
        MakeOperator(decides_early ? symbol.substr(0, 1) : symbol, left[i], right[i], offset));
    if (pairs.back()->type != oid::kBool) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "row comparison operator must yield type boolean, not type {}",
                  work_.NameOf(pairs.back()->type))
          .At(offset);
    }
    if (scope_->query->returns_sets && ReturnsSet(pairs.back())) {
      throw Error(sqlstate::kDatatypeMismatch, "row comparison operator must not return a set")
          .At(offset);
    }
  }
  if (pairs.size() == 1 || symbol == "=") return work_.And(pairs);
  if (symbol == "<>") return work_.Or(pairs);
  if (!orders) {
    throw Error(sqlstate::kFeatureNotSupported,
                "could not determine interpretation of row comparison operator {}", symbol)
        .At(offset);
  }
  Expr* rest = pairs.back();
  for (size_t i = pairs.size() - 1; i-- > 0;) {
    Expr* tie = MakeOperator("=", pairs[i]->args[0], pairs[i]->args[1], offset);
    rest = work_.Or({pairs[i], work_.And({tie, rest})});
  }
  Expr* comparison = work_.NewExpr(ExprKind::kRowCompare, oid::kBool, {rest}, offset);
  comparison->name = work_.Copy(symbol);
  return comparison;
}

Expr* Binder::Compare(std::string_view symbol, Expr* left, Expr* right, int offset) {
  if (IsWrittenRow(*left) && IsWrittenRow(*right)) {
    return CompareRows(symbol, left->args, right->args, offset);
  }
  return MakeOperator(symbol, left, right, offset);
}

Expr* Binder::BindOperator(const ast::Operator& syntax) {
  const std::string_view symbol = OperatorSymbol(syntax.name);
  if (syntax.left == nullptr) {
    return MakeOperator(symbol, nullptr, Bind(*syntax.right), syntax.offset);
  }
  Expr* left = Bind(*syntax.left);
  const auto* subquery = syntax.right->If<ast::Subquery>();
  if (!syntax.left->Is<ast::Row>() || subquery == nullptr ||
      subquery->type != ast::Subquery::Type::kScalar) {
    return Compare(symbol, left, Bind(*syntax.right), syntax.offset);
  }
  // A row against the one row of a subquery.
  Expr* row = NewSubquery(SubqueryKind::kRow, *subquery->query, subquery->offset);
  const std::vector<Slot>& columns = row->subquery->columns;
  if (columns.size() != left->args.size()) {
    throw Error(sqlstate::kSyntaxError, "subquery has too {} columns",
                left->args.size() < columns.size() ? "many" : "few")
        .At(syntax.offset);
  }
  const Slot held = work_.NewSlotFor(*row);
  std::vector<Expr*> fields;
  for (const Slot column : columns) {
    const SlotType type = work_.plan().slots[column];
    fields.push_back(MakeField(work_.Read(held), {"", type.type, type.typmod, type.collation},
                               static_cast<int>(fields.size())));
  }
  Expr* let = work_.NewExpr(ExprKind::kLet, oid::kBool,
                            {row, CompareRows(symbol, left->args, fields, syntax.offset)});
  let->slot = held;
  let->name = work_.Copy(symbol);
  return let;
}

Expr* Binder::MakeDistinct(Expr* left, Expr* right, int offset) {
  Expr* test = MakeOperator("=", left, right, offset);
  test->kind = ExprKind::kIsDistinct;
  return test;
}

Expr* Binder::BindDistinctFrom(const ast::DistinctFrom& syntax) {
  if (IsNullLiteral(*syntax.left) || IsNullLiteral(*syntax.right)) {
    Expr* operand = Bind(IsNullLiteral(*syntax.right) ? *syntax.left : *syntax.right);
    return work_.NewExpr(syntax.negated ? ExprKind::kIsNull : ExprKind::kIsNotNull, oid::kBool,
                         {operand}, syntax.offset);
  }
  Expr* left = Bind(*syntax.left);
  Expr* right = Bind(*syntax.right);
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

Expr* Binder::BindNullIf(const ast::NullIf& syntax) {
  Expr* left = Bind(*syntax.left);
  Expr* test = MakeOperator("=", left, Bind(*syntax.right), syntax.offset);
  test->kind = ExprKind::kNullIf;
  test->type = test->args[0]->type;
  test->typmod = test->args[0]->typmod;
  work_.DeriveCollation(*test, test->args);
  return test;
}

// Null unless the items have a type in common with the operand.
Expr* Binder::ListAsArray(Expr* operand, std::vector<Expr*> items) {
  std::vector<Oid> types{operand->type};
  for (const Expr* item : items) types.push_back(item->type);
  Oid common = oid::kNone;
  try {
    common = SelectCommonType(registry_, types_, types, "IN");
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kDatatypeMismatch)) throw;
    return nullptr;
  }
  const auto converts = [&](Oid type) {
    return type == common || FindCoercion(registry_, types_, type, common, CastContext::kImplicit);
  };
  const Oid array_type = work_.TypeOf(common).array;
  if (common == oid::kRecord || array_type == oid::kNone || !std::ranges::all_of(types, converts)) {
    return nullptr;
  }
  for (Expr*& item : items) item = Coerce(item, common);
  Expr* array = work_.NewExpr(ExprKind::kArray, array_type, std::move(items));
  work_.DeriveCollation(*array, array->args);
  return array;
}

Expr* Binder::BindInList(const ast::InList& syntax) {
  const std::string_view symbol = syntax.negated ? "<>" : "=";
  Expr* operand = Bind(*syntax.operand);
  std::vector<Expr*> items;
  std::vector<Expr*> fixed;
  std::vector<Expr*> varying;
  for (const ast::Expr* item : syntax.items) {
    items.push_back(Bind(*item));
    (FindLocalColumn(items.back()) != nullptr ? varying : fixed).push_back(items.back());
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
        CoerceArgument(Compare(symbol, operand, item, syntax.offset), oid::kBool, "IN"));
    if (items.size() <= kMaxNested) tests = {syntax.negated ? work_.And(tests) : work_.Or(tests)};
  }
  return syntax.negated ? work_.And(tests) : work_.Or(tests);
}

Expr* Binder::BindBetween(const ast::Between& syntax) {
  const auto compare = [&](std::string_view symbol, const ast::Expr& bound) {
    // Bound anew each time, so that a parameter keeps the type that the first comparison gives it.
    Expr* operand = Bind(*syntax.operand);
    return CoerceArgument(Compare(symbol, operand, Bind(bound), syntax.offset), oid::kBool, "AND");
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

Expr* Binder::MakeQuantified(std::string_view symbol, bool all, Expr* left, Expr* array,
                             int offset) {
  const Oid element =
      array->type == oid::kUnknown ? oid::kUnknown : work_.BaseTypeOf(array->type).element;
  if (element == oid::kNone) {
    throw Error(sqlstate::kWrongObjectType, "op ANY/ALL (array) requires array on right side")
        .At(offset);
  }
  const ResolvedCall resolved = WithPosition(
      offset, [&] { return ResolveOperator(registry_, types_, symbol, left->type, element); });
  if (resolved.result_type != oid::kBool) {
    throw Error(sqlstate::kWrongObjectType, "op ANY/ALL (array) requires operator to yield boolean")
        .At(offset);
  }
  const Oid types[] = {resolved.arguments[0].type, resolved.arguments[1].type};
  left = Coerce(left, types[0]);
  if (types[1] != element && (types[1] != oid::kRecord || element == oid::kUnknown)) {
    array = Coerce(array, ArrayTypeOf(types[1], offset));
  }
  Expr* test =
      work_.NewExpr(all ? ExprKind::kAll : ExprKind::kAny, oid::kBool, {left, array}, offset);
  work_.DeriveCollation(*test, test->args);
  work_.SetFunction(*test, *resolved.function, types);
  return test;
}

}  // namespace throngdb::planning
