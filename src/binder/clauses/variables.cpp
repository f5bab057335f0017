// References to the variables of a routine.
#include <fmt/format.h>

#include <algorithm>

#include "binder/clauses/binder.h"

namespace throngdb::planning {

Expr* Binder::BindVariable(ast::Names names, bool has_star, int offset) {
  if (options_.variables == nullptr || stored_ || names.empty()) return nullptr;
  const plpgsql::NameConflict conflict = options_.variables->conflict();
  const std::optional<PlanVariable> variable = options_.variables->Find(names, has_star);
  if (!variable) return nullptr;
  if (conflict != plpgsql::NameConflict::kUseVariable) {
    const bool is_column = has_star
                               ? names.size() == 1 && FindSource("", names[0], offset) != nullptr
                               : FindColumnRef(names, offset) != nullptr;
    if (is_column && conflict == plpgsql::NameConflict::kUseColumn) return nullptr;
    if (is_column) {
      throw Error(sqlstate::kAmbiguousColumn, "column reference \"{}\" is ambiguous",
                  fmt::join(names, "."))
          .Detail("It could refer to either a PL/pgSQL variable or a table column.")
          .At(offset);
    }
  }
  options_.variables->Use(*variable);
  Expr* value = work_.NewExpr(ExprKind::kParameter, variable->type.type, {}, offset);
  value->index = variable->index;
  value->typmod = variable->type.typmod;
  value->collation = variable->type.collation;
  if (!variable->fields.empty()) DetailsOf(*value).columns = variable->fields;

  const std::string_view name = names[variable->names_used - 1];
  if (variable->names_used == names.size() && !has_star) return value;
  const std::optional<std::vector<Field>> fields = FieldsOf(value);
  if (!fields) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "record \"{}\" is not assigned yet", name)
        .Detail("The tuple structure of a not-yet-assigned record is indeterminate.");
  }
  const ast::Names path = names.subspan(variable->names_used);
  if (!path.empty() && std::ranges::count(*fields, path[0], &Field::name) == 0) {
    throw Error(sqlstate::kUndefinedColumn, R"(record "{}" has no field "{}")", name, path[0]);
  }
  for (const std::string_view field : path) value = SelectField(value, field, offset);
  return value;
}

Query* Binder::BindPartAssignment(const ast::Select& syntax) {
  Query* query = BindSelect(syntax, /*keep_unknowns=*/true);
  if (query->width != 1)
    throw Error(sqlstate::kSyntaxError, "assignment source returned {} columns", query->width);
  const Level level(*this, query);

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
  Expr* whole = BindVariable(names.first(own_names), false, -1);
  value =
      Coerce(AssignPath(whole, names[own_names - 1], path, value, -1), whole->type, whole->typmod);
  return query;
}

Source* Binder::FindTransitionTable(const ast::QualifiedName& name) {
  const auto table =
      std::ranges::find(options_.transition_tables, name.name, &TransitionTable::name);
  if (stored_ || !name.schema.empty() || table == options_.transition_tables.end()) return nullptr;
  Source* source = NewSource(SourceKind::kFunction, name.name);
  AddCall(*source, work_.Call(*table->rows, table->row_type, {}), name.name, {});
  return source;
}

}  // namespace throngdb::planning
