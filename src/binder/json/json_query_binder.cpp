#include "binder/json/json_query_binder.h"

#include <algorithm>
#include <string>
#include <utility>

#include "binder/tree/walk.h"
#include "types/collations/collation.h"
#include "types/jsonpath/stability.h"

namespace throngdb::binder {
namespace {

using JsonFunction = ast::JsonExtraction::Function;

std::string_view KeywordOf(JsonFunction function) {
  constexpr std::string_view kKeywords[] = {"JSON_EXISTS", "JSON_VALUE", "JSON_QUERY"};
  return kKeywords[Raw(function)];
}

void CheckJsonBehavior(const ast::JsonBehavior& behavior, std::string_view clause,
                       JsonFunction function, std::string_view column) {
  using enum ast::JsonBehavior::Type;
  static constexpr std::string_view kAllowed[] = {
      "ERROR, TRUE, FALSE, or UNKNOWN", "ERROR, NULL, or DEFAULT expression",
      "ERROR, NULL, EMPTY ARRAY, EMPTY OBJECT, or DEFAULT expression"};
  static constexpr std::string_view kColumns[] = {"EXISTS", "scalar", "formatted"};
  const ast::JsonBehavior::Type type = behavior.type;
  const bool is_truth = type == kTrue || type == kFalse || type == kUnknown;
  const bool is_empty = type == kEmptyArray || type == kEmptyObject;
  if (type == kUnwritten || type == kError ||
      (is_truth == (function == JsonFunction::kExists) &&
       (!is_empty || function == JsonFunction::kQuery))) {
    return;
  }
  throw Error(sqlstate::kSyntaxError, "invalid {} behavior{}", clause,
              column.empty() ? "" : fmt::format(" for column \"{}\"", column))
      .Detail(fmt::format("Only {} is allowed in {} for {}{}.", kAllowed[Raw(function)], clause,
                          column.empty() ? KeywordOf(function) : kColumns[Raw(function)],
                          column.empty() ? "()" : " columns"))
      .At(behavior.offset);
}

bool IsConstantOrCall(const Expr* value) {
  while (value->kind == ExprKind::kRelabel || value->kind == ExprKind::kApplyTypmod ||
         value->kind == ExprKind::kCheckDomain || value->kind == ExprKind::kCollate) {
    value = value->args[0];
  }
  return value->kind == ExprKind::kConst || value->kind == ExprKind::kCall;
}

}  // namespace

Expr* JsonQueryBinder::BindDocument(const ast::JsonInput& syntax) {
  return operands_.ToDocument(operands_.BindFormatted(syntax), syntax.format, oid::kJsonb);
}

Expr* JsonQueryBinder::BindPath(const ast::Expr& syntax) {
  Expr* given = expressions_.Bind(syntax);
  if (Expr* path = coercer_.TryCoerce(given, oid::kJsonPath, kNoTypmod, CastContext::kExplicit)) {
    return path;
  }
  throw Error(sqlstate::kDatatypeMismatch,
              "JSON path expression must be of type jsonpath, not of type {}",
              work_.NameOf(given->type))
      .At(StartOf(given));
}

std::vector<Expr*> JsonQueryBinder::BindVariables(ast::List<ast::JsonVariable> variables) {
  std::vector<Expr*> bound;
  for (const ast::JsonVariable& variable : variables) {
    bound.push_back(work_.Constant(oid::kText, Value::Bytes(work_.Copy(variable.name))));
    bound.push_back(operands_.BindVariable(variable.value));
  }
  return bound;
}

void JsonQueryBinder::CheckDefault(Expr* value, SlotType type) const {
  const auto refuse = [&](std::string_view message) {
    return Error(sqlstate::kDatatypeMismatch, "{}", message).At(StartOf(value));
  };
  if (!IsConstantOrCall(value)) {
    throw refuse(
        "can only specify a constant, non-aggregate function, or operator expression for DEFAULT");
  }
  if (FindOwnPart(value, [&](const Expr& part) {
        return part.kind == ExprKind::kSlot && work_.OriginOf(part.slot).source != nullptr;
      }) != nullptr) {
    throw refuse("DEFAULT expression must not contain column references");
  }
  if (ReturnsSet(value)) throw refuse("DEFAULT expression must not return a set");
  if (type.collation != oid::kNone && value->collation != oid::kNone &&
      value->collation != type.collation) {
    throw Error(sqlstate::kCollationMismatch,
                "collation of DEFAULT expression conflicts with RETURNING clause")
        .Detail(fmt::format(R"("{}" versus "{}")", CollationName(value->collation),
                            CollationName(type.collation)))
        .At(StartOf(value));
  }
}

// Leaves `behavior` as it is if none is written. Returns the value of DEFAULT, or a null.
Expr* JsonQueryBinder::BindBehavior(const ast::JsonBehavior& syntax, SlotType type,
                                    JsonOptions::Behavior& behavior) {
  using enum JsonOptions::Behavior;
  static constexpr JsonOptions::Behavior kWritten[] = {
      kNull, kError, kNull, kTrue, kFalse, kUnknown, kEmptyArray, kEmptyObject, kDefault};
  if (syntax.type != ast::JsonBehavior::Type::kUnwritten) behavior = kWritten[Raw(syntax.type)];
  if (syntax.value == nullptr) return work_.Constant(oid::kBool, Value::Null());
  Expr* given = expressions_.Bind(*syntax.value);
  CheckDefault(given, type);
  Expr* value = given;
  if (given->type != type.type && given->kind == ExprKind::kConst && given->value.is_null()) {
    behavior = kDefaultJson;
    value = work_.Constant(oid::kJsonb, Value::Null());
  } else if (given->type != type.type &&
             (given->type == oid::kJsonb || given->type == oid::kBool)) {
    behavior = given->type == oid::kJsonb ? kDefaultJson : kDefaultBool;
  } else {
    // An explicit cast would cut a string short.
    const TypeCategory category = work_.TypeOf(type.type).category;
    const bool has_length =
        category == TypeCategory::kString || category == TypeCategory::kBitString;
    value = coercer_.TryCoerce(given, type.type, type.typmod,
                               has_length ? CastContext::kAssignment : CastContext::kExplicit);
  }
  if (value == nullptr) {
    throw Error(sqlstate::kCannotCoerce, "cannot cast behavior expression of type {} to {}",
                work_.NameOf(given->type), work_.NameOf(type.type))
        .Hint(fmt::format("You will need to explicitly cast the expression to type {}.",
                          work_.NameOf(type.type)))
        .At(StartOf(given));
  }
  if (value->kind == ExprKind::kConst) return value;
  return work_.NewExpr(ExprKind::kDeferred, oid::kInternal, {value});
}

JsonQueryBinder::Extraction JsonQueryBinder::BindExtraction(const ast::JsonExtraction& syntax,
                                                            std::string_view column, int offset) {
  using Wrapper = ast::JsonExtraction::Wrapper;
  static constexpr Oid kDefaultTypes[] = {oid::kBool, oid::kText, oid::kJsonb};
  const JsonFunction function = syntax.function;
  if (syntax.output.format.written && function != JsonFunction::kQuery) {
    throw Error(sqlstate::kSyntaxError, "cannot specify FORMAT JSON in RETURNING clause of {}()",
                KeywordOf(function))
        .At(syntax.output.format.offset);
  }
  Extraction bound;
  JsonOptions& options = bound.options;
  options.role = static_cast<JsonOptions::Role>(function);
  options.omit_quotes =
      function == JsonFunction::kValue || syntax.quotes == ast::JsonExtraction::Quotes::kOmit;
  if (syntax.wrapper == Wrapper::kConditional || syntax.wrapper == Wrapper::kUnconditional) {
    if (options.omit_quotes) {
      throw Error(sqlstate::kSyntaxError,
                  "SQL/JSON QUOTES behavior must not be specified when WITH WRAPPER is used")
          .At(offset);
    }
    options.wrapper = syntax.wrapper == Wrapper::kConditional
                          ? JsonOptions::Wrapper::kConditional
                          : JsonOptions::Wrapper::kUnconditional;
  }
  CheckJsonBehavior(syntax.on_empty, "ON EMPTY", function, column);
  CheckJsonBehavior(syntax.on_error, "ON ERROR", function, column);

  const Oid usual = kDefaultTypes[Raw(function)];
  bound.type = operands_.BindOutput(syntax.output, false)
                   .value_or(SlotType{usual, kNoTypmod, work_.TypeOf(usual).collation});
  options.typmod = bound.type.typmod;
  if (function == JsonFunction::kExists) options.on_error = JsonOptions::Behavior::kFalse;
  bound.on_empty = BindBehavior(syntax.on_empty, bound.type, options.on_empty);
  bound.on_error = BindBehavior(syntax.on_error, bound.type, options.on_error);
  return bound;
}

// It bakes no literal. A plan computes anew what it has folded from one, whatever its value.
bool JsonQueryBinder::IsImmutable(const Expr& path, std::span<Expr* const> variables) const {
  if (path.kind != ExprKind::kConst) return false;
  return path.value.is_null() ||
         !builtin::DependsOnTimeZone(builtin::JsonPath(path.value), [&](std::string_view name) {
           for (size_t i = 0; i < variables.size(); i += 2) {
             if (variables[i]->value.AsBytes() == name) return variables[i + 1]->type;
           }
           return oid::kNone;
         });
}

Expr* JsonQueryBinder::BindQuery(const ast::JsonQuery& syntax) {
  Expr* document = BindDocument(syntax.document);
  Expr* path = BindPath(*syntax.path);
  const std::vector<Expr*> variables = BindVariables(syntax.variables);
  const Extraction extraction = BindExtraction(syntax.extraction, {}, syntax.offset);
  std::vector<Expr*> args = {path, extraction.on_empty, extraction.on_error, document};
  args.insert(args.end(), variables.begin(), variables.end());

  // As in PostgreSQL, it can be indexed even if settings bear on how its result is read. But no
  // plan may then keep that result as a constant.
  const auto is_input = [](const Expr& part) { return part.kind == ExprKind::kSlot; };
  const Type& result = work_.BaseTypeOf(extraction.type.type);
  const bool may_be_kept =
      (result.category != TypeCategory::kDateTime && !result.is_array() && !result.is_row()) ||
      std::ranges::any_of(args, [&](Expr* arg) { return FindPart(arg, is_input) != nullptr; });
  return operands_.NewForm(JsonForm::kExtract, extraction.options, extraction.type.type,
                           std::move(args), may_be_kept && IsImmutable(*path, variables),
                           syntax.offset);
}

}  // namespace throngdb::binder
