#include "binder/json/json_constructor_binder.h"

#include <algorithm>
#include <utility>

#include "binder/names/position.h"
#include "binder/tree/walk.h"

namespace throngdb::binder {

Expr* JsonConstructorBinder::BindEither(const ast::JsonOrCall& syntax) {
  const ast::FunctionCall& call = *syntax.call;
  const auto takes_arguments = [&](const Routine* routine) {
    const std::vector<Parameter>& parameters = routine->function.parameters;
    const size_t count = call.arguments.size();
    return syntax.json == nullptr ||
           (count >= parameters.size() ? count == parameters.size() || routine->function.variadic
                                       : parameters[count].default_text.has_value());
  };
  if (std::ranges::any_of(work_.catalog().FindRoutines(origin_.search_path(), {}, call.name.name),
                          takes_arguments)) {
    return expressions_.Bind(call);
  }
  if (syntax.json == nullptr) throw syntax.MisfitError();
  return expressions_.Bind(*syntax.json);
}

Expr* JsonConstructorBinder::BindIsJson(const ast::IsJson& syntax) {
  Expr* value = operands_.StringToText(operands_.BindPlain(*syntax.operand));
  if (!IsJsonType(value->type) && value->type != oid::kBytea && !operands_.IsString(value->type)) {
    throw Error(sqlstate::kDatatypeMismatch, "cannot use type {} in IS JSON predicate",
                work_.NameOf(value->type));
  }
  const JsonOptions options{.item = static_cast<JsonOptions::Item>(syntax.item),
                            .unique_keys = syntax.unique_keys};
  Expr* test =
      operands_.NewForm(JsonForm::kIsJson, options, oid::kBool, {value}, true, StartOf(value));
  return syntax.negated ? work_.Not(test) : test;
}

Expr* JsonConstructorBinder::BindConstructor(const ast::JsonConstructor& syntax) {
  using enum ast::JsonConstructor::Form;
  switch (syntax.form) {
    case kParse:
      return BindParse(syntax);
    case kSerialize:
      return BindSerialize(syntax);
    case kObject:
      return BindContainer(syntax, JsonForm::kObject);
    case kArray:
      return BindContainer(syntax, JsonForm::kArray);
    case kArrayOfQuery:
      return BindArrayOfQuery(syntax);
    case kObjectAggregate:
      return BindAggregate(syntax, JsonForm::kObjectAggregate);
    case kArrayAggregate:
      return BindAggregate(syntax, JsonForm::kArrayAggregate);
    case kScalar:
      break;
  }
  const std::vector<Expr*> value = {operands_.BindPlain(*syntax.arguments[0].expr)};
  return operands_.NewForm(JsonForm::kScalar, {}, oid::kJson, value, HaveFixedText(value),
                           syntax.offset);
}

bool JsonConstructorBinder::HaveFixedText(const std::vector<Expr*>& values) const {
  return std::ranges::all_of(values, [&](const Expr* value) {
    const Type& type = work_.BaseTypeOf(value->type);
    if (type.category == TypeCategory::kDateTime) {
      return type.oid == oid::kTime || type.oid == oid::kTimeTz;
    }
    const bool names_objects =
        type.codec == BuiltinType(oid::kRegclass).codec || type.oid == oid::kAclItem;
    return !type.is_array() && !type.is_row() && type.kind != TypeKind::kEnum &&
           type.oid != oid::kInterval && !names_objects;
  });
}

Expr* JsonConstructorBinder::BindParse(const ast::JsonConstructor& syntax) {
  const ast::JsonInput& input = syntax.arguments[0];
  Expr* value = operands_.BindFormatted(input);
  if (syntax.unique_keys && value->type != oid::kBytea && !operands_.IsString(value->type)) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot use non-string types with WITH UNIQUE KEYS clause")
        .At(syntax.offset);
  }
  value = operands_.ToDocument(value, input.format, oid::kJson);
  return operands_.NewForm(JsonForm::kParse, {.unique_keys = syntax.unique_keys}, oid::kJson,
                           {value}, true, syntax.offset);
}

Expr* JsonConstructorBinder::BindSerialize(const ast::JsonConstructor& syntax) {
  Expr* value = operands_.BindMember(syntax.arguments[0], /*implies_format=*/true);
  const SlotType type = operands_.BindOutput(syntax.output, true).value_or(SlotType{oid::kText});
  if (type.type != oid::kBytea && !operands_.IsString(type.type)) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot use type {} in RETURNING clause of JSON_SERIALIZE()",
                work_.NameOf(type.type))
        .Hint("Try returning a string type or bytea.");
  }
  return operands_.NewForm(JsonForm::kSerialize, {.typmod = type.typmod}, type.type, {value}, true,
                           syntax.offset);
}

Expr* JsonConstructorBinder::BindContainer(const ast::JsonConstructor& syntax, JsonForm form) {
  std::vector<Expr*> members;
  for (const ast::JsonInput& member : syntax.arguments) {
    members.push_back(operands_.BindMember(member));
  }
  const bool has_jsonb = std::ranges::count(members, oid::kJsonb, &Expr::type) > 0;
  const SlotType type = operands_.BindOutput(syntax.output, true)
                            .value_or(SlotType{has_jsonb ? oid::kJsonb : oid::kJson});
  if (type.type != oid::kBytea && !operands_.IsString(type.type) &&
      !IsJsonType(work_.BaseTypeOf(type.type).oid)) {
    throw Error(sqlstate::kCannotCoerce, "cannot cast type json to {}", work_.NameOf(type.type));
  }
  const JsonOptions options{
      .typmod = type.typmod,
      .absent_on_null = syntax.absent_on_null,
      .unique_keys = syntax.unique_keys,
      .format_json = syntax.output.format.written && type.type == oid::kJsonb};
  const bool is_immutable = HaveFixedText(members);
  return operands_.NewForm(form, options, type.type, std::move(members), is_immutable,
                           syntax.offset);
}

Expr* JsonConstructorBinder::BindAggregate(const ast::JsonConstructor& syntax, JsonForm form) {
  Expr* call = BindContainer(syntax, form);
  ast::FunctionCall clauses;
  clauses.offset = syntax.offset;
  clauses.order_by = syntax.order_by;
  clauses.filter = syntax.filter;
  clauses.over = syntax.over;
  return WithPosition(syntax.offset, [&] {
    return syntax.over != nullptr ? aggregates_.FinishWindowCall(call, clauses)
                                  : aggregates_.FinishAggregate(call, clauses);
  });
}

// It stands for (SELECT JSON_ARRAYAGG(q.a) FROM (query) q(a)).
Expr* JsonConstructorBinder::BindArrayOfQuery(const ast::JsonConstructor& syntax) {
  static constexpr std::string_view kColumn[] = {"q", "a"};
  ast::ColumnRef column;
  column.names = kColumn;
  const ast::JsonInput element{&column, syntax.query_format};
  ast::JsonConstructor aggregate = syntax;
  aggregate.form = ast::JsonConstructor::Form::kArrayAggregate;
  aggregate.arguments = {&element, 1};
  ast::FromSubquery rows;
  rows.query = syntax.query;
  rows.alias = {kColumn[0], column.names.last(1)};
  const ast::Target target{&aggregate};
  const ast::FromItem* const from = &rows;
  ast::Select select;
  select.targets = {&target, 1};
  select.from = {&from, 1};
  ast::Subquery subquery;
  subquery.offset = syntax.offset;
  subquery.query = &select;

  Expr* bound = expressions_.Bind(subquery);
  if (bound->subquery->query->from[0]->columns.size() != 1) {
    throw Error(sqlstate::kSyntaxError, "subquery must return only one column").At(syntax.offset);
  }
  return bound;
}

}  // namespace throngdb::binder
