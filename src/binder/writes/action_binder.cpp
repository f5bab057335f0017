#include "binder/writes/action_binder.h"

#include <fmt/format.h>

#include <map>
#include <string>
#include <utility>

#include "base/override.h"
#include "binder/tree/walk.h"
#include "catalog/access.h"

namespace throngdb::binder {
namespace {

bool IsDefault(const Expr* value) { return value->kind == ExprKind::kDefault; }

const Column& StoredColumn(const WriteTarget& target, size_t column) {
  return target.table->row.table->columns[target.table_columns[column]];
}

SlotType TypeOfColumn(const Column& column) {
  return {column.type, column.typmod, column.collation};
}

std::string ExplainGenerated(const Column& column) {
  return fmt::format(
      R"(Column "{}" is {}.)", column.name,
      column.generated ? "a generated column" : "an identity column defined as GENERATED ALWAYS");
}

// Throws unless an insert may give the column a value of its own.
void RequireInsertable(const Column& stored, ast::Overriding overriding) {
  if (stored.generated ||
      (stored.identity == Identity::kAlways && overriding == ast::Overriding::kNone)) {
    throw Error(sqlstate::kGeneratedAlways, R"(cannot insert a non-DEFAULT value into column "{}")",
                stored.name)
        .Detail(ExplainGenerated(stored))
        .Hint(stored.generated ? "" : "Use OVERRIDING SYSTEM VALUE to override.");
  }
}

void CheckInsertWidth(std::span<const ast::ColumnTarget> columns, std::span<Expr* const> values) {
  if (values.size() > columns.size()) {
    throw Error(sqlstate::kSyntaxError, "INSERT has more expressions than target columns")
        .At(StartOf(values[columns.size()]));
  }
  // Columns that were not written have no offset.
  if (!values.empty() && values.size() < columns.size() && columns[0].offset >= 0) {
    throw Error(sqlstate::kSyntaxError, "INSERT has more target columns than expressions")
        .At(columns[values.size()].offset);
  }
}

void RejectDefaultForPart(const ast::ColumnTarget& column, const Expr* value) {
  if (!IsDefault(value)) return;
  throw Error(
      sqlstate::kFeatureNotSupported, "cannot set {} to DEFAULT",
      column.path[0].type == ast::Accessor::Type::kField ? "a subfield" : "an array element")
      .At(column.offset);
}

}  // namespace

std::vector<ast::ColumnTarget> ActionBinder::InsertColumns(const WriteTarget& target,
                                                           ast::List<ast::ColumnTarget> written) {
  std::vector<ast::ColumnTarget> columns;
  for (const ast::ColumnTarget& column : written) {
    targets_.FindTargetColumn(target, column);
    for (const ast::ColumnTarget& other : columns) {
      if (other.name != column.name || (!other.path.empty() && !column.path.empty())) continue;
      throw Error(sqlstate::kDuplicateColumn, R"(column "{}" specified more than once)",
                  column.name)
          .At(column.offset);
    }
    columns.push_back(column);
  }
  for (const SourceColumn& column : target.named->columns) {
    if (written.empty() && !column.name.empty()) columns.push_back({column.name});
  }
  return columns;
}

// Throws if the column must take its default, and the statement gives it something else.
bool ActionBinder::TakesDefault(const WriteTarget& target, size_t column, const Expr& value,
                                ast::Overriding overriding) {
  const Column& stored = StoredColumn(target, column);
  if (IsDefault(&value)) return true;
  if (stored.identity != Identity::kNone && overriding == ast::Overriding::kUserValue) return true;
  RequireInsertable(stored, overriding);
  return false;
}

WriteAction ActionBinder::MakeInsert(const WriteTarget& target,
                                     std::span<const ast::ColumnTarget> columns,
                                     std::span<Expr* const> values, ast::Overriding overriding) {
  CheckInsertWidth(columns, values);
  targets_.DemandWrite(target, privilege::kInsert, Demand::kAnyColumn);
  const Table& table = *target.table->row.table;
  std::vector<Expr*> row(table.columns.size());
  std::map<size_t, Expr*> built_by_parts;
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t column = targets_.FindTargetColumn(target, columns[i]);
    const SlotType type = TypeOfColumn(StoredColumn(target, column));
    Expr*& cell = row[target.table_columns[column]];
    // Two columns of a view may be one of its table.
    if (cell != nullptr && columns[i].path.empty()) {
      throw Error(sqlstate::kSyntaxError, R"(multiple assignments to same column "{}")",
                  StoredColumn(target, column).name);
    }
    targets_.DemandWrite(target, privilege::kInsert, target.table_columns[column]);
    if (!columns[i].path.empty()) {
      RejectDefaultForPart(columns[i], values[i]);
      Expr*& built = built_by_parts[column];
      if (built == nullptr) built = work_.Constant(type.type, Value::Null());
      cell = built = containers_.AssignPath(built, columns[i].name, columns[i].path, values[i],
                                            columns[i].offset);
    } else if (!IsDefault(values[i])) {
      cell = values[i];
    }
    if (cell != nullptr) cell = coercer_.CoerceToColumn(cell, type, columns[i].name);
    if (TakesDefault(target, column, *values[i], overriding)) cell = nullptr;
  }
  targets_.ApplyViewDefaults(target, row);
  WriteAction action{.kind = WriteKind::kInsert};
  for (int column = 0; column < static_cast<int>(row.size()); ++column) {
    if (row[column] != nullptr) RequireInsertable(table.columns[column], overriding);
    if (Expr* value = row[column] != nullptr ? row[column] : tables_.DefaultOf(table, column)) {
      action.assignments.push_back({target.table->row.first + column, value});
    }
  }
  return action;
}

// Each cell takes its column's type, where VALUES elsewhere would seek a common one.
std::vector<Expr*> ActionBinder::BindInsertRows(std::vector<std::vector<Expr*>> rows,
                                                const WriteTarget& target,
                                                std::span<const ast::ColumnTarget> columns,
                                                ast::Overriding overriding) {
  CheckInsertWidth(columns, rows[0]);
  std::vector<SlotType> types;
  std::vector<Expr*> values;
  for (size_t i = 0; i < rows[0].size(); ++i) {
    const size_t column = targets_.FindTargetColumn(target, columns[i]);
    SlotType type = TypeOfColumn(StoredColumn(target, column));
    Expr* fallback = nullptr;
    bool all_default = true;
    if (!columns[i].path.empty()) {
      const Expr* part =
          containers_.BindPath(work_.Constant(type.type, Value::Null()), columns[i].path, -1);
      type = {part->type, part->typmod, part->collation};
    }
    for (std::vector<Expr*>& row : rows) {
      if (!columns[i].path.empty()) RejectDefaultForPart(columns[i], row[i]);
      if (!IsDefault(row[i])) row[i] = coercer_.CoerceToColumn(row[i], type, columns[i].name);
      if (!TakesDefault(target, column, *row[i], overriding)) {
        all_default = false;
        continue;
      }
      if (fallback == nullptr)
        fallback = targets_.TargetDefault(target, column, WriteKind::kInsert);
      row[i] = fallback;
    }
    if (all_default) {
      for (std::vector<Expr*>& row : rows) row[i] = work_.True();
      type = {oid::kBool};
    }
    types.push_back(type);
    values.push_back(all_default ? work_.NewExpr(ExprKind::kDefault, oid::kUnknown) : nullptr);
  }
  Source* source = sources_.NewValuesSource(std::move(rows), types);
  scopes_.current().query->from = {source};
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == nullptr) values[i] = work_.Read(source->columns[i].slot);
  }
  return values;
}

std::vector<Expr*> ActionBinder::BindAssignedValues(const ast::Assignment& assignment,
                                                    WriteAction& action) {
  const ast::Expr& syntax = *assignment.value;
  if (!assignment.parenthesized) return {operands_.BindOrDefault(syntax)};
  std::vector<Expr*> values;
  const auto* subquery = syntax.If<ast::Subquery>();
  if (const auto* row = syntax.If<ast::Row>()) {
    values = lists_.BindList(row->fields, true);
  } else if (subquery != nullptr && subquery->type == ast::Subquery::Type::kScalar) {
    Expr* whole = subqueries_.NewSubquery(SubqueryKind::kRow, *subquery->query, syntax.offset);
    const Slot held = work_.NewSlotFor(*whole);
    action.assignments.push_back({held, whole});
    for (const Slot column : whole->subquery->columns) {
      const SlotType type = work_.statement().slots[column];
      values.push_back(columns_.MakeField(work_.Read(held, syntax.offset),
                                          {"", type.type, type.typmod},
                                          static_cast<int>(values.size())));
    }
  } else {
    throw Error(sqlstate::kFeatureNotSupported,
                "source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression")
        .At(syntax.offset);
  }
  if (values.size() != assignment.columns.size()) {
    throw Error(sqlstate::kSyntaxError, "number of columns does not match number of values")
        .At(syntax.offset);
  }
  return values;
}

WriteAction ActionBinder::BindAssignments(const WriteTarget& old_row, const WriteTarget& new_row,
                                          ast::List<ast::Assignment> assignments) {
  const Override in_update(scopes_.current().clause, clause::kUpdate);
  WriteAction action{.kind = WriteKind::kUpdate};
  std::vector<Expr*> row(old_row.table->columns.size());
  std::vector<Expr*> built_by_parts(row.size());
  for (const ast::Assignment& assignment : assignments) {
    const std::vector<Expr*> values = BindAssignedValues(assignment, action);
    for (size_t i = 0; i < values.size(); ++i) {
      const ast::ColumnTarget& written = assignment.columns[i];
      const size_t column = targets_.FindTargetColumn(old_row, written);
      const int place = old_row.table_columns[column];
      const Column& stored = StoredColumn(old_row, column);
      if (row[place] != nullptr && (built_by_parts[place] == nullptr || written.path.empty())) {
        throw Error(sqlstate::kSyntaxError, R"(multiple assignments to same column "{}")",
                    written.name);
      }
      targets_.DemandWrite(old_row, privilege::kUpdate, place);
      Expr* value = values[i];
      if (!written.path.empty()) {
        RejectDefaultForPart(written, value);
        Expr*& built = built_by_parts[place];
        if (built == nullptr) built = columns_.ReadColumn(*old_row.named, column, -1);
        value = built =
            containers_.AssignPath(built, written.name, written.path, value, written.offset);
      }
      row[place] = IsDefault(value)
                       ? targets_.TargetDefault(old_row, column, WriteKind::kUpdate)
                       : coercer_.CoerceToColumn(value, TypeOfColumn(stored), written.name);
      // Through a view, DEFAULT is the view's, and so a value like any other.
      const bool is_own_default = IsDefault(value) && old_row.named == old_row.table;
      if (!is_own_default && (stored.generated || stored.identity == Identity::kAlways)) {
        throw Error(sqlstate::kGeneratedAlways, R"(column "{}" can only be updated to DEFAULT)",
                    stored.name)
            .Detail(ExplainGenerated(stored));
      }
    }
  }
  for (int column = 0; column < static_cast<int>(row.size()); ++column) {
    if (row[column] == nullptr) continue;
    action.assignments.push_back({new_row.table->row.first + column, row[column]});
  }
  return action;
}

}  // namespace throngdb::binder
