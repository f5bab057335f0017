#include "binder/expressions/form_binder.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "binder/names/position.h"
#include "binder/tree/walk.h"

namespace throngdb::binder {

Expr* FormBinder::BindConstant(const ast::Constant& syntax) {
  using Kind = ast::Constant::Type;
  Expr* constant = work_.Constant(oid::kUnknown, Value::Null());
  constant->offset = origin_.is_stored() ? -1 : syntax.offset;
  const std::span<const int> lifted = options_.literal_offsets;
  const auto found = std::ranges::lower_bound(lifted, syntax.offset);
  if (!origin_.is_stored() && found != lifted.end() && *found == syntax.offset &&
      syntax.type != Kind::kNull && syntax.type != Kind::kBool && syntax.type != Kind::kBits) {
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
      return coercer_.ParseConstant(
          *constant, BuiltinType(syntax.type == Kind::kBits ? oid::kBit : oid::kNumeric),
          kNoTypmod);
  }
}

Expr* FormBinder::BindLogical(const ast::Logical& syntax) {
  static constexpr std::pair<ExprKind, std::string_view> kForms[] = {
      {ExprKind::kAnd, "AND"}, {ExprKind::kOr, "OR"}, {ExprKind::kNot, "NOT"}};
  const auto [kind, name] = kForms[static_cast<size_t>(syntax.op)];
  Expr* logical = work_.NewExpr(kind, oid::kBool, {}, syntax.offset);
  for (const ast::Expr* operand : syntax.operands) {
    logical->args.push_back(coercer_.CoerceArgument(expressions_.Bind(*operand), oid::kBool, name));
  }
  return logical;
}

Expr* FormBinder::BindIsTest(const ast::IsTest& syntax) {
  using Test = ast::IsTest::Test;
  static constexpr std::string_view kNames[][2] = {{"IS NULL", "IS NOT NULL"},
                                                   {"IS TRUE", "IS NOT TRUE"},
                                                   {"IS FALSE", "IS NOT FALSE"},
                                                   {"IS UNKNOWN", "IS NOT UNKNOWN"}};
  const std::string_view name = kNames[static_cast<size_t>(syntax.test)][syntax.negated ? 1 : 0];
  Expr* operand = expressions_.Bind(*syntax.operand);
  if (syntax.test != Test::kNull) operand = coercer_.CoerceArgument(operand, oid::kBool, name);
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

void FormBinder::RejectSets(Expr* expr, std::string_view construct) {
  if (!scopes_.current().query->returns_sets) return;
  if (const Expr* call = FindOwnPart(expr, [](const Expr& part) { return IsSetCall(part); })) {
    throw Error(sqlstate::kFeatureNotSupported, "set-returning functions are not allowed in {}",
                construct)
        .Hint("You might be able to move the set-returning function into a LATERAL FROM item.")
        .At(call->offset);
  }
}

Expr* FormBinder::BindVariadicForm(const ast::VariadicForm& syntax) {
  static constexpr std::pair<ExprKind, std::string_view> kForms[] = {
      {ExprKind::kCoalesce, "COALESCE"},
      {ExprKind::kGreatest, "GREATEST"},
      {ExprKind::kLeast, "LEAST"}};
  const auto [kind, name] = kForms[static_cast<size_t>(syntax.form)];
  Expr* form = work_.NewExpr(kind, oid::kNone, {}, syntax.offset);
  for (const ast::Expr* argument : syntax.arguments)
    form->args.push_back(expressions_.Bind(*argument));
  const SlotType common = coercer_.Unify(form->args, name);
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

Expr* FormBinder::BindCast(const ast::Cast& syntax) {
  const SlotType type = objects_.ResolveType(syntax.type);
  const auto* array = syntax.operand->If<ast::Array>();
  // The cast gives ARRAY[...] its element type. Stored text has already cast each element.
  if (array != nullptr && work_.BaseTypeOf(type.type).is_array() &&
      (!origin_.is_stored() || array->elements.empty())) {
    const SlotType wanted{work_.BaseTypeOf(type.type).oid, type.typmod};
    return coercer_.CastExplicitly(containers_.BindArray(*array, &wanted), type, syntax.offset);
  }
  return coercer_.CastExplicitly(expressions_.Bind(*syntax.operand), type, syntax.offset);
}

Expr* FormBinder::BindCollate(const ast::Collate& syntax) {
  Expr* operand = expressions_.Bind(*syntax.operand);
  if (operand->type != oid::kUnknown && work_.TypeOf(operand->type).collation == oid::kNone) {
    throw Error(sqlstate::kDatatypeMismatch, "collations are not supported by type {}",
                work_.NameOf(operand->type))
        .At(syntax.offset);
  }
  Expr* collated = work_.NewExpr(ExprKind::kCollate, operand->type, {operand}, syntax.offset);
  collated->typmod = operand->typmod;
  collated->collation =
      WithPosition(syntax.offset, [&] { return objects_.ResolveCollationName(syntax.collation); });
  collated->explicit_collation = true;
  return collated;
}

Expr* FormBinder::BindCase(const ast::Case& syntax) {
  Expr* operand = syntax.operand != nullptr
                      ? coercer_.ResolveUnknown(expressions_.Bind(*syntax.operand))
                      : nullptr;
  const Slot held = operand != nullptr ? work_.NewSlotFor(*operand) : kNoSlot;
  std::vector<Expr*> conditions;
  std::vector<Expr*> results(1);  // The ELSE result comes first, since it has the most say.
  for (const ast::Case::When& when : syntax.whens) {
    Expr* condition = expressions_.Bind(*when.condition);
    if (operand != nullptr)
      condition = calls_.MakeOperator("=", work_.Read(held), condition, when.offset);
    conditions.push_back(coercer_.CoerceArgument(condition, oid::kBool, "CASE/WHEN"));
    results.push_back(expressions_.Bind(*when.result));
  }
  results[0] = syntax.otherwise != nullptr ? expressions_.Bind(*syntax.otherwise)
                                           : work_.Constant(oid::kUnknown, Value::Null());
  const SlotType common = coercer_.Unify(results, "CASE");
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

}  // namespace throngdb::binder
