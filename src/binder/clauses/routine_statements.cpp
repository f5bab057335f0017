#include "binder/clauses/routine_statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace throngdb::binder {

Query* RoutineStatements::BindProcedureCall(const ast::Call& syntax) {
  Query* query = scopes_.NewQuery(CommandKind::kSelect);
  Scopes::Level level(scopes_, query);
  level.scope.clause = {.name = "CALL arguments", .without_subqueries = "CALL argument"};
  const Expr* call = work_.statement().call =
      call_binder_.BindCall(*syntax.call, /*is_procedure=*/true);
  const auto& procedure = work_.catalog().Get<Routine>(call->function->oid);
  for (Expr* argument : call->args) {
    // What is passed for an output only holds its place.
    const bool is_input = procedure.ParameterAt(query->targets.size()).is_input();
    query->targets.push_back({is_input ? argument : work_.Constant(argument->type, Value::Null())});
  }
  query->width = query->targets.size();
  return query;
}

Query* RoutineStatements::BindPartAssignment(const ast::Select& syntax) {
  Query* query = queries_.BindSelect(syntax, /*keep_unknowns=*/true);
  if (query->width != 1)
    throw Error(sqlstate::kSyntaxError, "assignment source returned {} columns", query->width);
  const Scopes::Level level(scopes_, query);

  // The interpreter assigns to a variable or to one of its fields. The rest of the way is done
  // here.
  const auto* indirection = options_.assigned_part->If<ast::Indirection>();
  const ast::Names names = (indirection != nullptr ? indirection->operand : options_.assigned_part)
                               ->As<ast::ColumnRef>()
                               .names;
  const std::optional<PlanVariable> variable = options_.variables->Find(names, false);
  if (!variable)
    throw Error(sqlstate::kSyntaxError, "\"{}\" is not a known variable", fmt::join(names, "."));
  const size_t own_names = std::min(names.size(), variable->names_used + 1);
  std::vector<ast::Accessor> path;
  for (const std::string_view field : names.subspan(own_names)) path.push_back({.field = field});
  if (indirection != nullptr)
    path.insert(path.end(), indirection->path.begin(), indirection->path.end());

  Expr*& value = query->targets[0].value;
  Expr* whole = name_binder_.BindVariable(names.first(own_names), false, -1);
  value = coercer_.Coerce(containers_.AssignPath(whole, names[own_names - 1], path, value, -1),
                          whole->type, whole->typmod);
  return query;
}

}  // namespace throngdb::binder
