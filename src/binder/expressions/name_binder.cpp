#include "binder/expressions/name_binder.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throngdb::binder {
namespace {

constexpr int kMaxParameters = 65535;

}  // namespace

// Null if the names are no column's or table's.
Expr* NameBinder::FindColumnRef(ast::Names names, int offset) {
  const std::string_view name = names.back();
  if (names.size() == 1) {
    if (Expr* column = columns_.FindUnqualified(name, offset, false)) return column;
    // A parameter of an SQL function comes before a whole row.
    if (options_.variables->conflict() == plpgsql::NameConflict::kUseColumn) return nullptr;
    Source* source = scopes_.FindSource("", name, offset);
    return source != nullptr ? columns_.WholeRow(*source, offset) : nullptr;
  }
  Source* source = names.size() <= 3 ? scopes_.FindSource(names.size() == 3 ? names[0] : "",
                                                          names[names.size() - 2], offset)
                                     : nullptr;
  return source != nullptr ? columns_.FindColumn(*source, name, offset) : nullptr;
}

Expr* NameBinder::BindColumnRef(const ast::ColumnRef& syntax) {
  const ast::Names names = syntax.names;
  const int offset = syntax.offset;
  if (scopes_.current().forbids_columns) {
    if (Expr* user = BindSystemUser(syntax)) return user;
    throw Error(sqlstate::kFeatureNotSupported, "cannot use column reference in {} expression",
                scopes_.current().clause.name == "partition bound" ? "partition bound" : "DEFAULT")
        .At(offset);
  }
  if (names.empty())
    throw Error(sqlstate::kSyntaxError, R"(syntax error at or near "*")").At(offset);
  if (Expr* variable = BindVariable(names, syntax.star, offset)) return variable;
  if (syntax.star) return columns_.WholeRow(scopes_.GetSource(names, offset), offset);
  const std::string_view name = names.back();
  if (names.size() > 1) {
    Source& source = scopes_.GetSource(names.first(names.size() - 1), offset);
    if (Expr* column = columns_.FindColumn(source, name, offset)) return column;
    if (Expr* call = call_binder_.CallAsField(
            name, [&] { return columns_.WholeRow(source, offset); }, offset))
      return call;
    throw scopes_.MissingColumn(source.name, name, offset);
  }
  if (scopes_.current().domain_value != kNoSlot && name == "value")
    return work_.Read(scopes_.current().domain_value, offset);
  if (Expr* column = columns_.FindUnqualified(name, offset, false)) return column;
  if (Source* source = scopes_.FindSource("", name, offset))
    return columns_.WholeRow(*source, offset);
  if (Expr* user = BindSystemUser(syntax)) return user;
  throw scopes_.MissingColumn("", name, offset);
}

// PostgreSQL 15 lets a column have this name, so it comes after any such column.
Expr* NameBinder::BindSystemUser(const ast::ColumnRef& syntax) {
  if (syntax.star || syntax.names.size() != 1 || syntax.names[0] != "system_user") return nullptr;
  ast::ValueFunction function;
  function.function = ast::ValueFunction::Function::kSystemUser;
  function.offset = syntax.offset;
  return call_binder_.BindValueFunction(function);
}

Expr* NameBinder::BindVariable(ast::Names names, bool has_star, int offset) {
  if (options_.variables == nullptr || origin_.is_stored() || names.empty()) return nullptr;
  const plpgsql::NameConflict conflict = options_.variables->conflict();
  const std::optional<PlanVariable> variable = options_.variables->Find(names, has_star);
  if (!variable) return nullptr;
  // `RETURNING new.id` means a variable or parameter of that name, as in PostgreSQL 15.
  const bool hides_row = scopes_.IsImplicit(names[0]) &&
                         (names.size() > 1 || has_star ||
                          columns_.FindUnqualified(names[0], offset, false) == nullptr);
  if (conflict != plpgsql::NameConflict::kUseVariable && !hides_row) {
    const bool is_column =
        has_star ? names.size() == 1 && scopes_.FindSource("", names[0], offset) != nullptr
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
  if (!variable->fields.empty()) work_.DetailsOf(*value).columns = variable->fields;

  const std::string_view name = names[variable->names_used - 1];
  if (variable->names_used == names.size() && !has_star) return value;
  const std::optional<std::vector<Field>> fields = columns_.FieldsOf(value);
  if (!fields) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "record \"{}\" is not assigned yet", name)
        .Detail("The tuple structure of a not-yet-assigned record is indeterminate.");
  }
  const ast::Names path = names.subspan(variable->names_used);
  if (!path.empty() && std::ranges::count(*fields, path[0], &Field::name) == 0) {
    throw Error(sqlstate::kUndefinedColumn, R"(record "{}" has no field "{}")", name, path[0]);
  }
  for (const std::string_view field : path) value = containers_.SelectField(value, field, offset);
  return value;
}

Expr* NameBinder::BindParameter(const ast::Parameter& syntax) {
  if (options_.variables != nullptr) {
    const std::string name = fmt::format("${}", syntax.number);
    const std::string_view names[] = {name};
    if (Expr* variable = BindVariable(names, false, syntax.offset)) return variable;
  }
  std::vector<Oid>& types = work_.statement().parameter_types;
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

}  // namespace throngdb::binder
