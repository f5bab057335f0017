// The kinds of expression that have no file of their own.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planning {
namespace {

constexpr int kMaxParameters = 65535;

}  // namespace

Expr* Binder::Bind(const ast::Expr& syntax) {
  CheckStack();
  YieldPoint();
  switch (syntax.kind) {
    case ast::ExprKind::kConstant:
      return BindConstant(syntax.As<ast::Constant>());
    case ast::ExprKind::kParameter:
      return BindParameter(syntax.As<ast::Parameter>());
    case ast::ExprKind::kColumnRef:
      return BindColumnRef(syntax.As<ast::ColumnRef>());
    case ast::ExprKind::kOperator:
      return BindOperator(syntax.As<ast::Operator>());
    case ast::ExprKind::kLogical:
      return BindLogical(syntax.As<ast::Logical>());
    case ast::ExprKind::kDistinctFrom:
      return BindDistinctFrom(syntax.As<ast::DistinctFrom>());
    case ast::ExprKind::kNullIf:
      return BindNullIf(syntax.As<ast::NullIf>());
    case ast::ExprKind::kInList:
      return BindInList(syntax.As<ast::InList>());
    case ast::ExprKind::kBetween:
      return BindBetween(syntax.As<ast::Between>());
    case ast::ExprKind::kQuantified: {
      const auto& test = syntax.As<ast::Quantified>();
      Expr* left = Bind(*test.left);
      return MakeQuantified(OperatorSymbol(test.name), test.all, left, Bind(*test.array),
                            test.offset);
    }
    case ast::ExprKind::kIsTest:
      return BindIsTest(syntax.As<ast::IsTest>());
    case ast::ExprKind::kFunctionCall:
      return BindCall(syntax.As<ast::FunctionCall>());
    case ast::ExprKind::kValueFunction:
      return BindValueFunction(syntax.As<ast::ValueFunction>());
    case ast::ExprKind::kVariadicForm:
      return BindVariadicForm(syntax.As<ast::VariadicForm>());
    case ast::ExprKind::kCast:
      return BindCast(syntax.As<ast::Cast>());
    case ast::ExprKind::kCollate:
      return BindCollate(syntax.As<ast::Collate>());
    case ast::ExprKind::kCase:
      return BindCase(syntax.As<ast::Case>());
    case ast::ExprKind::kArray:
      return BindArray(syntax.As<ast::Array>(), nullptr);
    case ast::ExprKind::kRow:
      return BindRow(syntax.As<ast::Row>());
    case ast::ExprKind::kIndirection: {
      const auto& access = syntax.As<ast::Indirection>();
      Expr* base = Bind(*access.operand);
      return BindPath(base, access.path, StartOf(base));
    }
    case ast::ExprKind::kSubquery:
      return BindSubquery(syntax.As<ast::Subquery>());
    case ast::ExprKind::kIsJson:
    case ast::ExprKind::kJsonConstructor:
    case ast::ExprKind::kJsonQuery:
      throw Unsupported("SQL/JSON").At(syntax.offset);
    case ast::ExprKind::kDefault:
      break;
  }
  throw Error(sqlstate::kSyntaxError, "DEFAULT is not allowed in this context").At(syntax.offset);
}

Expr* Binder::BindOrDefault(const ast::Expr& syntax) {
  if (!syntax.Is<ast::Default>()) return Bind(syntax);
  return work_.NewExpr(ExprKind::kDefault, oid::kUnknown, {}, syntax.offset);
}

Expr* Binder::BindIn(const Clause& clause, const ast::Expr& syntax) {
  const Override in_clause(scope_->clause, clause);
  return Bind(syntax);
}

Expr* Binder::BindCondition(const Clause& clause, const ast::Expr* syntax,
                            std::string_view construct) {
  if (syntax == nullptr) return nullptr;
  return CoerceArgument(BindIn(clause, *syntax), oid::kBool, construct);
}

Expr* Binder::BindConstant(const ast::Constant& syntax) {
  using Kind = ast::Constant::Type;
  Expr* constant = work_.Constant(oid::kUnknown, Value::Null());
  constant->offset = stored_ ? -1 : syntax.offset;
  const std::span<const int> lifted = options_.literal_offsets;
  const auto found = std::ranges::lower_bound(lifted, syntax.offset);
  if (!stored_ && found != lifted.end() && *found == syntax.offset && syntax.type != Kind::kNull &&
      syntax.type != Kind::kBool && syntax.type != Kind::kBits) {
    constant->literal = static_cast<int>(found - lifted.begin());
  }
  const auto as_word = [&](Oid type) {
    constant->type = type;
    constant->value = Value::Int(syntax.integer);
    return constant;
  };
  switch (syntax.type) {
    case Kind::kNull:
      return constant;
    case Kind::kBool:
      return as_word(oid::kBool);
    case Kind::kInteger:
      return as_word(oid::kInt4);
    case Kind::kBigInteger:
      return as_word(oid::kInt8);
    default:
      constant->value = Value::Bytes(work_.Copy(syntax.text));
      if (syntax.type == Kind::kString) return constant;
      return ParseConstant(*constant,
                           BuiltinType(syntax.type == Kind::kBits ? oid::kBit : oid::kNumeric),
                           kNoTypmod);
  }
}

Expr* Binder::BindParameter(const ast::Parameter& syntax) {
  if (options_.variables != nullptr) {
    const std::string name = fmt::format("${}", syntax.number);
    const std::string_view names[] = {name};
    if (Expr* variable = BindVariable(names, false, syntax.offset)) return variable;
  }
  std::vector<Oid>& types = work_.plan().parameter_types;
  const int limit = options_.infer_parameters ? kMaxParameters : static_cast<int>(types.size());
  if (syntax.number < 1 || syntax.number > limit) {
    throw Error(sqlstate::kUndefinedParameter, "there is no parameter ${}", syntax.number)
        .At(syntax.offset);
  }
  types.resize(std::max<size_t>(types.size(), syntax.number), oid::kUnknown);
  Expr* parameter =
      work_.NewExpr(ExprKind::kParameter, types[syntax.number - 1], {}, syntax.offset);
  parameter->index = syntax.number - 1;
  parameter->collation = work_.TypeOf(parameter->type).collation;
  return parameter;
}

Expr* Binder::BindLogical(const ast::Logical& syntax) {
  static constexpr std::pair<ExprKind, std::string_view> kForms[] = {
      {ExprKind::kAnd, "AND"}, {ExprKind::kOr, "OR"}, {ExprKind::kNot, "NOT"}};
  const auto [kind, name] = kForms[static_cast<size_t>(syntax.op)];
  Expr* logical = work_.NewExpr(kind, oid::kBool, {}, syntax.offset);
  for (const ast::Expr* operand : syntax.operands) {
    logical->args.push_back(CoerceArgument(Bind(*operand), oid::kBool, name));
  }
  return logical;
}

Expr* Binder::BindIsTest(const ast::IsTest& syntax) {
  using Test = ast::IsTest::Test;
  static constexpr std::string_view kNames[][2] = {{"IS NULL", "IS NOT NULL"},
                                                   {"IS TRUE", "IS NOT TRUE"},
                                                   {"IS FALSE", "IS NOT FALSE"},
                                                   {"IS UNKNOWN", "IS NOT UNKNOWN"}};
  const std::string_view name = kNames[static_cast<size_t>(syntax.test)][syntax.negated ? 1 : 0];
  Expr* operand = Bind(*syntax.operand);
  if (syntax.test != Test::kNull) operand = CoerceArgument(operand, oid::kBool, name);
  Expr* test = work_.NewExpr(syntax.negated ? ExprKind::kIsNotNull : ExprKind::kIsNull, oid::kBool,
                             {operand}, syntax.offset);
  test->by_field = work_.BaseTypeOf(operand->type).is_row();
  if (syntax.test == Test::kTrue || syntax.test == Test::kFalse) {
    test->kind = syntax.test == Test::kTrue ? ExprKind::kIsTrue : ExprKind::kIsFalse;
    if (syntax.negated) test = work_.Not(test);
  }
  test->name = name;
  return test;
}

void Binder::RejectSets(Expr* expr, std::string_view construct) {
  if (!scope_->query->returns_sets) return;
  if (const Expr* call = FindOwnPart(expr, [](const Expr& part) { return IsSetCall(part); })) {
    throw Error(sqlstate::kFeatureNotSupported, "set-returning functions are not allowed in {}",
                construct)
        .Hint("You might be able to move the set-returning function into a LATERAL FROM item.")
        .At(call->offset);
  }
}

Expr* Binder::BindVariadicForm(const ast::VariadicForm& syntax) {
  static constexpr std::pair<ExprKind, std::string_view> kForms[] = {
      {ExprKind::kCoalesce, "COALESCE"},
      {ExprKind::kGreatest, "GREATEST"},
      {ExprKind::kLeast, "LEAST"}};
  const auto [kind, name] = kForms[static_cast<size_t>(syntax.form)];
  Expr* form = work_.NewExpr(kind, oid::kNone, {}, syntax.offset);
  for (const ast::Expr* argument : syntax.arguments) form->args.push_back(Bind(*argument));
  const SlotType common = Unify(form->args, name);
  form->type = common.type;
  form->typmod = common.typmod;
  work_.DeriveCollation(*form, form->args);
  if (kind == ExprKind::kCoalesce) {
    RejectSets(form, name);
  } else if (work_.OrderingOf(form->type) == nullptr) {
    throw Error(sqlstate::kUndefinedFunction,
                "could not identify a comparison function for type {}", work_.NameOf(form->type));
  }
  return form;
}

Expr* Binder::BindCast(const ast::Cast& syntax) {
  const SlotType type = ResolveType(syntax.type);
  const auto* array = syntax.operand->If<ast::Array>();
  // The cast gives ARRAY[...] its element type. Stored text has already cast each element.
  if (array != nullptr && work_.BaseTypeOf(type.type).is_array() &&
      (!stored_ || array->elements.empty())) {
    const SlotType wanted{work_.BaseTypeOf(type.type).oid, type.typmod};
    return CastExplicitly(BindArray(*array, &wanted), type, syntax.offset);
  }
  return CastExplicitly(Bind(*syntax.operand), type, syntax.offset);
}

Expr* Binder::BindCollate(const ast::Collate& syntax) {
  Expr* operand = Bind(*syntax.operand);
  if (operand->type != oid::kUnknown && work_.TypeOf(operand->type).collation == oid::kNone) {
    throw Error(sqlstate::kDatatypeMismatch, "collations are not supported by type {}",
                work_.NameOf(operand->type))
        .At(syntax.offset);
  }
  Expr* collated = work_.NewExpr(ExprKind::kCollate, operand->type, {operand}, syntax.offset);
  collated->typmod = operand->typmod;
  collated->collation =
      WithPosition(syntax.offset, [&] { return ResolveCollationName(syntax.collation); });
  collated->explicit_collation = true;
  return collated;
}

Expr* Binder::BindCase(const ast::Case& syntax) {
  Expr* operand = syntax.operand != nullptr ? ResolveUnknown(Bind(*syntax.operand)) : nullptr;
  const Slot held = operand != nullptr ? work_.NewSlotFor(*operand) : kNoSlot;
  std::vector<Expr*> conditions;
  std::vector<Expr*> results(1);  // The ELSE result comes first, since it has the most say.
  for (const ast::Case::When& when : syntax.whens) {
    Expr* condition = Bind(*when.condition);
    if (operand != nullptr) condition = MakeOperator("=", work_.Read(held), condition, when.offset);
    conditions.push_back(CoerceArgument(condition, oid::kBool, "CASE/WHEN"));
    results.push_back(Bind(*when.result));
  }
  results[0] = syntax.otherwise != nullptr ? Bind(*syntax.otherwise)
                                           : work_.Constant(oid::kUnknown, Value::Null());
  const SlotType common = Unify(results, "CASE");
  Expr* choice = work_.NewExpr(ExprKind::kCase, common.type, {}, syntax.offset);
  choice->typmod = common.typmod;
  work_.DeriveCollation(*choice, results);
  for (size_t i = 0; i < conditions.size(); ++i) {
    choice->args.insert(choice->args.end(), {conditions[i], results[i + 1]});
  }
  choice->args.push_back(results[0]);
  if (operand != nullptr) {
    Expr* let = work_.New<Expr>(*choice);
    let->kind = ExprKind::kLet;
    let->slot = held;
    let->args = {operand, choice};
    choice = let;
  }
  RejectSets(choice, "CASE");
  return choice;
}

Expr* Binder::NewSubquery(SubqueryKind kind, const ast::Select& select, int offset) {
  if (!scope_->clause.without_subqueries.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot use subquery in {}",
                scope_->clause.without_subqueries)
        .At(offset);
  }
  const Override deeper(subquery_depth_, subquery_depth_ + 1);
  Expr* expr = work_.NewExpr(ExprKind::kSubquery, oid::kBool, {}, offset);
  Subquery& subquery = *(expr->subquery = work_.New<Subquery>());
  subquery.kind = kind;
  subquery.query = BindSelect(select);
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

Expr* Binder::BindSubquery(const ast::Subquery& syntax) {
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
    const SlotType type = work_.plan().slots[columns[0]];
    // An int2vector, or a domain over an array, has an array type of its own.
    const Type& column = work_.TypeOf(type.type);
    const bool wraps =
        syntax.type == Kind::kArray && (!column.is_array() || column.array != oid::kNone);
    expr->type = wraps ? ArrayTypeOf(type.type) : type.type;
    expr->typmod = type.typmod;
    expr->collation = type.collation;
    return expr;
  }
  Expr* left = Bind(*syntax.left);
  const std::vector<Expr*> fields =
      syntax.left->Is<ast::Row>() ? left->args : std::vector<Expr*>{left};
  if (fields.size() != columns.size()) {
    throw Error(sqlstate::kSyntaxError, "subquery has too {} columns",
                fields.size() < columns.size() ? "many" : "few")
        .At(syntax.offset);
  }
  std::vector<Expr*> reads;
  for (const Slot column : columns) reads.push_back(work_.Read(column));
  expr->name = work_.Copy(OperatorSymbol(syntax.op));
  expr->args = {CompareRows(expr->name, fields, reads, syntax.offset)};
  return expr;
}

}  // namespace throngdb::planning
