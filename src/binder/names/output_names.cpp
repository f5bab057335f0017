#include "binder/names/output_names.h"

#include "parser/ast_json.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

// A weak name, such as a cast's type, gives way to a strong one from inside.
struct Suggestion {
  std::string_view name;
  bool strong = false;
};

Suggestion SuggestForSubquery(const ast::Subquery& subquery) {
  if (subquery.type == ast::Subquery::Type::kExists) return {"exists", true};
  if (subquery.type == ast::Subquery::Type::kArray) return {"array", true};
  if (subquery.type != ast::Subquery::Type::kScalar) return {};
  const ast::Select* select = subquery.query;
  while (select->left != nullptr) select = select->left;
  if (select->targets.empty()) return {"column1", true};
  const ast::Target& target = select->targets[0];
  const std::string_view name = target.alias.empty() ? SuggestName(*target.expr) : target.alias;
  return {name.empty() ? "?column?" : name, true};
}

Suggestion Suggest(const ast::Expr& syntax) {
  static constexpr std::string_view kValueFunctions[] = {
      "current_date",   "current_time",    "current_timestamp", "localtime",
      "localtimestamp", "current_role",    "current_user",      "user",
      "session_user",   "current_catalog", "current_schema",    "system_user"};
  static constexpr std::string_view kVariadicForms[] = {"coalesce", "greatest", "least"};
  static constexpr std::string_view kJsonConstructors[] = {
      "json",       "json_scalar", "json_serialize", "json_object",
      "json_array", "json_array",  "json_objectagg", "json_arrayagg"};
  static constexpr std::string_view kJsonQueries[] = {"json_exists", "json_value", "json_query"};
  CheckStack();
  switch (syntax.kind) {
    case ast::ExprKind::kColumnRef: {
      const ast::Names names = syntax.As<ast::ColumnRef>().names;
      return names.empty() ? Suggestion() : Suggestion{names.back(), true};
    }
    case ast::ExprKind::kIndirection: {
      const auto& access = syntax.As<ast::Indirection>();
      for (size_t i = access.path.size(); i-- > 0;) {
        if (!access.path[i].field.empty()) return {access.path[i].field, true};
      }
      return Suggest(*access.operand);
    }
    case ast::ExprKind::kFunctionCall:
      return {syntax.As<ast::FunctionCall>().name.name, true};
    case ast::ExprKind::kCast: {
      const Suggestion inner = Suggest(*syntax.As<ast::Cast>().operand);
      return inner.strong ? inner : Suggestion{syntax.As<ast::Cast>().type.name.name};
    }
    case ast::ExprKind::kCase: {
      const ast::Expr* otherwise = syntax.As<ast::Case>().otherwise;
      const Suggestion inner = otherwise != nullptr ? Suggest(*otherwise) : Suggestion();
      return inner.strong ? inner : Suggestion{"case"};
    }
    case ast::ExprKind::kCollate:
      return Suggest(*syntax.As<ast::Collate>().operand);
    case ast::ExprKind::kSubquery:
      return SuggestForSubquery(syntax.As<ast::Subquery>());
    case ast::ExprKind::kValueFunction:
      return {kValueFunctions[static_cast<size_t>(syntax.As<ast::ValueFunction>().function)], true};
    case ast::ExprKind::kVariadicForm:
      return {kVariadicForms[static_cast<size_t>(syntax.As<ast::VariadicForm>().form)], true};
    case ast::ExprKind::kJsonConstructor:
      return {kJsonConstructors[static_cast<size_t>(syntax.As<ast::JsonConstructor>().form)], true};
    case ast::ExprKind::kJsonQuery:
      return {kJsonQueries[static_cast<size_t>(syntax.As<ast::JsonQuery>().extraction.function)],
              true};
    case ast::ExprKind::kJsonOrCall:
      return Suggest(*syntax.As<ast::JsonOrCall>().call);
    case ast::ExprKind::kNullIf:
      return {"nullif", true};
    case ast::ExprKind::kArray:
      return {"array", true};
    case ast::ExprKind::kRow:
      return {"row", true};
    default:
      return {};
  }
}

}  // namespace

std::string_view SuggestName(const ast::Expr& syntax) { return Suggest(syntax).name; }

}  // namespace throngdb::binder
