// INSERT, UPDATE, DELETE and MERGE.
#include <algorithm>
#include <map>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/access.h"
#include "planner/leakproof.h"

namespace throngdb::planning {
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

// The AND of the conditions, the innermost view's first, such that none sees a row that an earlier
// one rejects. The parts that may run before their turn are also given apart, for indexes to use.
Expr* TestInTurn(Workspace& work, std::vector<Expr*> conditions) {
  std::erase(conditions, nullptr);
  if (conditions.size() < 2) return work.And(conditions);
  std::vector<Expr*> tests;
  Expr* in_turn = work.NewExpr(ExprKind::kCase, oid::kBool);
  for (Expr* condition : conditions) {
    std::vector<Expr*> parts;
    SplitConjuncts(condition, parts);
    std::ranges::copy_if(parts, std::back_inserter(tests), [&](Expr* part) {
      return !IsVolatile(part) && !HasSubquery(part) &&
             (condition == conditions.front() || IsLeakproof(work, part));
    });
    in_turn->args.push_back(work.Not(work.NewExpr(ExprKind::kIsTrue, oid::kBool, {condition})));
    in_turn->args.push_back(work.Not(work.True()));
  }
  in_turn->args.push_back(work.True());
  tests.push_back(in_turn);
  return work.And(std::move(tests));
}

}  // namespace

void Binder::UseRows(const WriteTarget& old_row, const WriteTarget& new_row) {
  Query& query = *scope_->query;
  query.old_row = old_row.table;
  query.new_row = new_row.table;
  query.view_check = work_.And(new_row.checks);
  if (!old_row.table->row.table->is_view()) SystemSlot(*old_row.table, kCtidColumn);
  work_.plan().writes = true;
}

// The written table is the first name in scope, if any is.
void Binder::BindReturning(ast::List<ast::Target> targets, const WriteTarget& row) {
  Namespace names = scope_->names;
  names.resize(std::max<size_t>(names.size(), 1));
  names[0] = {row.named};
  const Override with_row(scope_->names, names);
  const Override in_returning(scope_->clause, clause::kReturning);
  BindTargets(targets);
  for (Target& target : scope_->query->targets) target.value = ResolveUnknown(target.value);
}

std::vector<ast::ColumnTarget> Binder::InsertColumns(const WriteTarget& target,
                                                     ast::List<ast::ColumnTarget> written) {
  std::vector<ast::ColumnTarget> columns;
  for (const ast::ColumnTarget& column : written) {
    FindTargetColumn(target, column);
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
bool Binder::TakesDefault(const WriteTarget& target, size_t column, const Expr& value,
                          ast::Overriding overriding) {
  const Column& stored = StoredColumn(target, column);
  if (IsDefault(&value)) return true;
  if (stored.identity != Identity::kNone && overriding == ast::Overriding::kUserValue) return true;
  RequireInsertable(stored, overriding);
  return false;
}

WriteAction Binder::MakeInsert(const WriteTarget& target,
                               std::span<const ast::ColumnTarget> columns,
                               std::span<Expr* const> values, ast::Overriding overriding) {
  CheckInsertWidth(columns, values);
  DemandWrite(target, privilege::kInsert, Demand::kAnyColumn);
  const Table& table = *target.table->row.table;
  std::vector<Expr*> row(table.columns.size());
  std::map<size_t, Expr*> built_by_parts;
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t column = FindTargetColumn(target, columns[i]);
    const SlotType type = TypeOfColumn(StoredColumn(target, column));
    Expr*& cell = row[target.table_columns[column]];
    // Two columns of a view may be one of its table.
    if (cell != nullptr && columns[i].path.empty()) {
      throw Error(sqlstate::kSyntaxError, R"(multiple assignments to same column "{}")",
                  StoredColumn(target, column).name);
    }
    DemandWrite(target, privilege::kInsert, target.table_columns[column]);
    if (!columns[i].path.empty()) {
      RejectDefaultForPart(columns[i], values[i]);
      Expr*& built = built_by_parts[column];
      if (built == nullptr) built = work_.Constant(type.type, Value::Null());
      cell = built =
          AssignPath(built, columns[i].name, columns[i].path, values[i], columns[i].offset);
    } else if (!IsDefault(values[i])) {
      cell = values[i];
    }
    if (cell != nullptr) cell = CoerceToColumn(cell, type, columns[i].name);
    if (TakesDefault(target, column, *values[i], overriding)) cell = nullptr;
  }
  ApplyViewDefaults(target, row);
  WriteAction action{.kind = WriteKind::kInsert};
  for (int column = 0; column < static_cast<int>(row.size()); ++column) {
    if (row[column] != nullptr) RequireInsertable(table.columns[column], overriding);
    if (Expr* value = row[column] != nullptr ? row[column] : DefaultOf(table, column)) {
      action.assignments.push_back({target.table->row.first + column, value});
    }
  }
  return action;
}

// Each cell takes its column's type, where VALUES elsewhere would seek a common one.
std::vector<Expr*> Binder::BindInsertRows(std::vector<std::vector<Expr*>> rows,
                                          const WriteTarget& target,
                                          std::span<const ast::ColumnTarget> columns,
                                          ast::Overriding overriding) {
  CheckInsertWidth(columns, rows[0]);
  std::vector<SlotType> types;
  std::vector<Expr*> values;
  for (size_t i = 0; i < rows[0].size(); ++i) {
    const size_t column = FindTargetColumn(target, columns[i]);
    SlotType type = TypeOfColumn(StoredColumn(target, column));
    Expr* fallback = nullptr;
    bool all_default = true;
    if (!columns[i].path.empty()) {
      const Expr* part = BindPath(work_.Constant(type.type, Value::Null()), columns[i].path, -1);
      type = {part->type, part->typmod, part->collation};
    }
    for (std::vector<Expr*>& row : rows) {
      if (!columns[i].path.empty()) RejectDefaultForPart(columns[i], row[i]);
      if (!IsDefault(row[i])) row[i] = CoerceToColumn(row[i], type, columns[i].name);
      if (!TakesDefault(target, column, *row[i], overriding)) {
        all_default = false;
        continue;
      }
      if (fallback == nullptr) fallback = TargetDefault(target, column, WriteKind::kInsert);
      row[i] = fallback;
    }
    if (all_default) {
      for (std::vector<Expr*>& row : rows) row[i] = work_.True();
      type = {oid::kBool};
    }
    types.push_back(type);
    values.push_back(all_default ? work_.NewExpr(ExprKind::kDefault, oid::kUnknown) : nullptr);
  }
  Source* source = NewValuesSource(std::move(rows), types);
  scope_->query->from = {source};
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == nullptr) values[i] = work_.Read(source->columns[i].slot);
  }
  return values;
}

std::vector<Expr*> Binder::BindInsertSource(const ast::Insert& syntax, const WriteTarget& target,
                                            std::span<const ast::ColumnTarget> columns) {
  if (syntax.source == nullptr) return {};
  const ast::Select& select = *syntax.source;
  Query* rows = nullptr;
  if (select.values.empty() || !select.order_by.empty() || select.limit != nullptr ||
      select.skip != nullptr || !select.locking.empty() || !select.with.tables.empty()) {
    rows = BindSelect(select, true);
  } else {
    std::vector<std::vector<Expr*>> values = BindRows(select.values, true);
    if (values.size() > 1) {
      return BindInsertRows(std::move(values), target, columns, syntax.overriding);
    }
    if (!std::exchange(scope_->query->returns_sets, false)) return values[0];
    rows = NewQuery(CommandKind::kSelect);
    rows->returns_sets = true;
    for (Expr* value : values[0]) rows->targets.push_back({value, "?column?"});
    rows->width = rows->targets.size();
  }
  // What has no type yet is left out of the query, to take its column's.
  std::vector<Expr*> values(rows->width);
  for (size_t i = 0; i < rows->width; ++i) {
    Expr*& value = rows->targets[i].value;
    if (value->type == oid::kUnknown) values[i] = std::exchange(value, work_.True());
  }
  Source* source = NewSubquerySource(rows, "*SELECT*");
  scope_->query->from = {source};
  for (size_t i = 0; i < rows->width; ++i) {
    if (values[i] != nullptr) continue;
    values[i] = work_.Read(source->columns[i].slot, StartOf(rows->targets[i].value));
  }
  return values;
}

Query* Binder::BindInsert(const ast::Insert& syntax) {
  Query* query = NewQuery(CommandKind::kInsert);
  Level level(*this, query);
  BindWith(syntax.with);
  const Table& relation = OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  const WriteTarget old_row = NameWriteTarget(relation, syntax.table.alias);
  const WriteTarget new_row = NameWriteTarget(relation, syntax.table.alias);
  UseRows(old_row, new_row);
  level.scope.sources.push_back(new_row.named);
  const std::vector<ast::ColumnTarget> columns = InsertColumns(new_row, syntax.columns);
  const std::vector<Expr*> values = BindInsertSource(syntax, new_row, columns);
  query->actions.push_back(MakeInsert(new_row, columns, values, syntax.overriding));
  if (syntax.on_conflict != nullptr) BindOnConflict(*syntax.on_conflict, old_row, new_row);
  BindReturning(syntax.returning, new_row);
  return query;
}

std::vector<Expr*> Binder::BindAssignedValues(const ast::Assignment& assignment,
                                              WriteAction& action) {
  const ast::Expr& syntax = *assignment.value;
  if (!assignment.parenthesized) return {BindOrDefault(syntax)};
  std::vector<Expr*> values;
  const auto* subquery = syntax.If<ast::Subquery>();
  if (const auto* row = syntax.If<ast::Row>()) {
    values = BindList(row->fields, true);
  } else if (subquery != nullptr && subquery->type == ast::Subquery::Type::kScalar) {
    Expr* whole = NewSubquery(SubqueryKind::kRow, *subquery->query, syntax.offset);
    const Slot held = work_.NewSlotFor(*whole);
    action.assignments.push_back({held, whole});
    for (const Slot column : whole->subquery->columns) {
      const SlotType type = work_.plan().slots[column];
      values.push_back(MakeField(work_.Read(held, syntax.offset), {"", type.type, type.typmod},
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

WriteAction Binder::BindAssignments(const WriteTarget& old_row, const WriteTarget& new_row,
                                    ast::List<ast::Assignment> assignments) {
  const Override in_update(scope_->clause, clause::kUpdate);
  WriteAction action{.kind = WriteKind::kUpdate};
  std::vector<Expr*> row(old_row.table->columns.size());
  std::vector<Expr*> built_by_parts(row.size());
  for (const ast::Assignment& assignment : assignments) {
    const std::vector<Expr*> values = BindAssignedValues(assignment, action);
    for (size_t i = 0; i < values.size(); ++i) {
      const ast::ColumnTarget& written = assignment.columns[i];
      const size_t column = FindTargetColumn(old_row, written);
      const int place = old_row.table_columns[column];
      const Column& stored = StoredColumn(old_row, column);
      if (row[place] != nullptr && (built_by_parts[place] == nullptr || written.path.empty())) {
        throw Error(sqlstate::kSyntaxError, R"(multiple assignments to same column "{}")",
                    written.name);
      }
      DemandWrite(old_row, privilege::kUpdate, place);
      Expr* value = values[i];
      if (!written.path.empty()) {
        RejectDefaultForPart(written, value);
        Expr*& built = built_by_parts[place];
        if (built == nullptr) built = ReadColumn(*old_row.named, column, -1);
        value = built = AssignPath(built, written.name, written.path, value, written.offset);
      }
      row[place] = IsDefault(value) ? TargetDefault(old_row, column, WriteKind::kUpdate)
                                    : CoerceToColumn(value, TypeOfColumn(stored), written.name);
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

WriteTarget Binder::BindChangedRows(const Table& relation, const ast::FromTable& named,
                                    ast::FromItems from, const ast::Expr* where) {
  Query& query = *scope_->query;
  WriteTarget target = NameWriteTarget(relation, named.alias);
  target.table->only = named.name.only;
  if (target.table->row.table->is_view()) ReadFromView(target);
  query.from = {target.table};
  scope_->sources.push_back(target.named);
  scope_->names = {{.source = target.named, .lateral_only = true, .lateral_allowed = false}};
  BindFrom(from);
  std::vector<Expr*> conditions;
  bool has_barrier = false;
  for (const auto& [view, condition] : target.filters) {
    conditions.push_back(condition);
    has_barrier |= view->HasFlag("security_barrier");
  }
  conditions.push_back(BindCondition(clause::kWhere, where, "WHERE"));
  query.where = has_barrier ? TestInTurn(work_, conditions) : work_.And(conditions);
  return target;
}

Query* Binder::BindUpdate(const ast::Update& syntax) {
  Query* query = NewQuery(CommandKind::kUpdate);
  const Level level(*this, query);
  BindWith(syntax.with);
  const Table& relation = OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  const WriteTarget old_row = BindChangedRows(relation, syntax.table, syntax.from, syntax.where);
  const WriteTarget new_row = NameWriteTarget(relation, syntax.table.alias);
  UseRows(old_row, new_row);
  BindReturning(syntax.returning, new_row);
  query->actions.push_back(BindAssignments(old_row, new_row, syntax.assignments));
  return query;
}

Query* Binder::BindDelete(const ast::Delete& syntax) {
  Query* query = NewQuery(CommandKind::kDelete);
  const Level level(*this, query);
  BindWith(syntax.with);
  const Table& relation = OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  const WriteTarget old_row = BindChangedRows(relation, syntax.table, syntax.from, syntax.where);
  UseRows(old_row, NameWriteTarget(*old_row.table->row.table, {}));
  BindReturning(syntax.returning, old_row);
  DemandWrite(old_row, privilege::kDelete, Demand::kWholeObject);
  query->actions.push_back({.kind = WriteKind::kDelete});
  return query;
}

WriteAction Binder::BindMergeAction(const ast::MergeWhen& syntax, const WriteTarget& old_row,
                                    const WriteTarget& new_row) {
  // Without a match there is no row of the target to refer to.
  Namespace names = scope_->names;
  if (!syntax.matched) names.erase(names.begin());
  const Override visible(scope_->names, names);
  Expr* condition = BindCondition(clause::kMergeWhen, syntax.condition, "WHEN");
  WriteAction action;
  if (syntax.action == ast::MergeWhen::Action::kInsert) {
    const std::vector<ast::ColumnTarget> columns = InsertColumns(new_row, syntax.columns);
    const Override in_values(scope_->clause, clause::kValues);
    action = MakeInsert(new_row, columns, BindList(syntax.values, true), syntax.overriding);
  } else if (syntax.action == ast::MergeWhen::Action::kUpdate) {
    action = BindAssignments(old_row, new_row, syntax.assignments);
  } else if (syntax.action == ast::MergeWhen::Action::kDelete) {
    action.kind = WriteKind::kDelete;
    DemandWrite(old_row, privilege::kDelete, Demand::kWholeObject);
  }
  action.condition = condition;
  action.matched = syntax.matched;
  return action;
}

Query* Binder::BindMerge(const ast::Merge& syntax) {
  Query* query = NewQuery(CommandKind::kMerge);
  Level level(*this, query);
  if (syntax.with.recursive) {
    throw Error(sqlstate::kSyntaxError, "WITH RECURSIVE is not supported for MERGE statement");
  }
  BindWith(syntax.with);
  const Table& relation = OpenTable(syntax.table.name, PlanLockMode::kRowExclusive);
  if (relation.is_view() || relation.is_materialized()) {
    throw Error(sqlstate::kFeatureNotSupported, R"(cannot execute MERGE on relation "{}")",
                relation.name)
        .Detail(fmt::format("This operation is not supported for {}s.", KindName(relation)));
  }
  const WriteTarget old_row = NameWriteTarget(relation, syntax.table.alias);
  const WriteTarget new_row = NameWriteTarget(relation, syntax.table.alias);
  UseRows(old_row, new_row);
  level.scope.sources.push_back(old_row.named);
  Source* join = NewSource(SourceKind::kJoin, "unnamed_join");
  Namespace names;
  join->left = BindFromItem(*syntax.source, names);
  join->right = old_row.table;
  if (join->left->name == old_row.named->name) {
    throw Error(sqlstate::kDuplicateAlias, R"(name "{}" specified more than once)",
                join->left->name)
        .Detail("The name is used both as MERGE target table and data source.");
  }
  AddNames({{old_row.named}});
  AddNames(names);
  join->on = BindCondition(clause::kJoin, syntax.on, "JOIN/ON");
  query->from = {join};
  // Even DO NOTHING reveals which rows match.
  DemandOn(*old_row.named, PrivilegeMask("arwd"), Demand::kAnyColumn);
  for (const ast::MergeWhen& when : syntax.whens) {
    for (const WriteAction& earlier : query->actions) {
      if (earlier.matched != when.matched || earlier.condition != nullptr) continue;
      throw Error(sqlstate::kSyntaxError,
                  "unreachable WHEN clause specified after unconditional WHEN clause");
    }
    if (!when.matched) join->join = JoinKind::kLeft;
    query->actions.push_back(BindMergeAction(when, old_row, new_row));
  }
  return query;
}

}  // namespace throngdb::planning
