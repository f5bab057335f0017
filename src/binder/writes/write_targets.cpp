#include "binder/writes/write_targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <ranges>
#include <string_view>

#include "base/override.h"
#include "binder/tree/builtins.h"
#include "binder/tree/leakproof.h"
#include "binder/tree/walk.h"
#include "binder/updatability.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::binder {
namespace {

struct Verbs {
  std::string_view plain;
  std::string_view continuous;
  std::string_view command;
};

Verbs VerbsOf(TriggerEvent event) {
  if (event == TriggerEvent::kInsert) return {"insert into", "inserting into", "INSERT"};
  if (event == TriggerEvent::kDelete) return {"delete from", "deleting from", "DELETE"};
  return {"update", "updating", "UPDATE"};
}

// What the statement may do to a row, in the order of its text.
std::vector<TriggerEvent> EventsOf(const Scope& statement) {
  using Action = ast::MergeWhen::Action;
  const CommandKind command = statement.query->command;
  if (command == CommandKind::kInsert) return {TriggerEvent::kInsert};
  if (command == CommandKind::kUpdate) return {TriggerEvent::kUpdate};
  if (command == CommandKind::kDelete) return {TriggerEvent::kDelete};
  std::vector<TriggerEvent> events;
  for (const ast::MergeWhen& when : statement.merge_whens) {
    if (when.action == Action::kInsert) events.push_back(TriggerEvent::kInsert);
    if (when.action == Action::kUpdate) events.push_back(TriggerEvent::kUpdate);
    if (when.action == Action::kDelete) events.push_back(TriggerEvent::kDelete);
  }
  return events;
}

bool HasAllInsteadTriggers(const Table& view, const Scope& statement) {
  return std::ranges::all_of(EventsOf(statement),
                             [&](TriggerEvent event) { return view.HasInsteadTrigger(event); });
}

// For a view that lacks an INSTEAD OF trigger that the statement would need.
void RequireUpdatable(Workspace& work, const Table& view, const Query& query,
                      const Scope& statement) {
  const std::vector<TriggerEvent> events = EventsOf(statement);
  const auto has_trigger = [&](TriggerEvent event) { return view.HasInsteadTrigger(event); };
  const bool assigns = std::ranges::count(events, TriggerEvent::kDelete) < std::ssize(events);
  if (const std::string_view reason = WhyNotUpdatable(work, query, assigns); !reason.empty()) {
    const Verbs verbs = VerbsOf(*std::ranges::find_if_not(events, has_trigger));
    throw Error(sqlstate::kObjectNotInPrerequisiteState, R"(cannot {} view "{}")", verbs.plain,
                view.name)
        .Detail(fmt::format("Views {} are not automatically updatable.", reason))
        .Hint(statement.query->command == CommandKind::kMerge
                  ? fmt::format(
                        "To enable {} the view using MERGE, provide an INSTEAD OF {} trigger.",
                        verbs.continuous, verbs.command)
                  : fmt::format("To enable {0} the view, provide an INSTEAD OF {1} trigger or an "
                                "unconditional ON {1} DO INSTEAD rule.",
                                verbs.continuous, verbs.command));
  }
  if (std::ranges::none_of(events, has_trigger)) return;
  throw Error(sqlstate::kFeatureNotSupported, R"(cannot merge into view "{}")", view.name)
      .Detail(
          "MERGE is not supported for views with INSTEAD OF triggers for some actions but not all.")
      .Hint(
          "To enable merging into the view, either provide a full set of INSTEAD OF triggers or "
          "drop the existing INSTEAD OF triggers.");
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
             (condition == conditions.front() || IsLeakproof(part));
    });
    in_turn->args.push_back(work.Not(work.NewExpr(ExprKind::kIsTrue, oid::kBool, {condition})));
    in_turn->args.push_back(work.Not(work.True()));
  }
  in_turn->args.push_back(work.True());
  tests.push_back(in_turn);
  return work.And(std::move(tests));
}

Error ComputedColumn(CommandKind command, const Table& view, std::string_view column) {
  const std::string_view verb = command == CommandKind::kInsert  ? "insert into"
                                : command == CommandKind::kMerge ? "merge into"
                                                                 : "update";
  return Error(sqlstate::kFeatureNotSupported, R"(cannot {} column "{}" of view "{}")", verb,
               column, view.name)
      .Detail("View columns that are not columns of their base relation are not updatable.");
}

}  // namespace

// `checked`: a view above has a cascaded check option.
WriteTarget WriteTargets::OpenView(const Table& view, bool checked) {
  const Oid outer_asker = demands_.asker();
  const Override asker = demands_.Within(view);
  Query& query = *definitions_.BindStoredQuery(view.query);
  RequireUpdatable(work_, view, query, scopes_.current());
  const Source& base = *query.from[0];
  locks_.Lock(*base.row.table, PlanLockMode::kRowExclusive);
  const WriteTarget below =
      OpenWriteTarget(*base.row.table, checked || view.view_check == ViewCheck::kCascaded);
  WriteTarget target = below;
  target.named = sources_.NewSource(SourceKind::kSubquery, view.name);
  target.named->row.table = &view;
  target.named->asker = outer_asker;
  target.below.emplace_back(below.named, below.table_columns);
  target.table_columns.clear();
  for (size_t i = 0; i < view.columns.size(); ++i) {
    const int column = BaseColumnOf(work_, query, i);
    target.table_columns.push_back(column >= 0 ? below.table_columns[column] : -1);
    target.named->columns.push_back({view.columns[i].name, kNoSlot, query.targets[i].value});
  }
  Visit(query, [&](Expr& part) {
    if (part.kind != ExprKind::kSlot || work_.OriginOf(part.slot).source != &base) return true;
    const int column = work_.OriginOf(part.slot).column;
    part = column >= 0 ? *columns_.ReadColumn(*below.named, column, -1)
                       : *work_.Read(work_.SystemSlot(*below.table, column));
    return false;
  });
  target.filters.push_back({&view, query.where});
  if (query.where == nullptr) return target;
  if (checked || view.view_check != ViewCheck::kNone) {
    const Table& table = *target.table->row.table;
    Expr* reject =
        work_.Call(Builtins().reject_view_row, oid::kBool,
                   {work_.Constant(oid::kText, Value::Bytes(view.name)),
                    columns_.WholeRow(*sources_.NewTableSource(table, target.table->row.first), -1),
                    calls_.CallBuiltin("has_table_privilege",
                                       {work_.Constant(oid::kOid, Value::Int(table.oid)),
                                        work_.Constant(oid::kText, Value::Bytes("select"))})});
    target.checks.push_back(
        work_.NewExpr(ExprKind::kCase, oid::kBool, {query.where, work_.True(), reject}));
  }
  return target;
}

WriteTarget WriteTargets::OpenWriteTarget(const Table& relation, bool checked) {
  CheckStack();
  if (relation.relation_kind == RelationKind::kSequence) {
    throw Error(sqlstate::kWrongObjectType, R"(cannot change sequence "{}")", relation.name);
  }
  if (relation.computed != nullptr) throw Unsupported("changing a system catalog");
  if (relation.is_materialized() && !options_.internal) {
    throw Error(sqlstate::kWrongObjectType, R"(cannot change materialized view "{}")",
                relation.name);
  }
  if (relation.is_view() && !HasAllInsteadTriggers(relation, scopes_.current()))
    return OpenView(relation, checked);
  WriteTarget target;
  target.named = target.table = sources_.NewTableSource(relation);
  target.named->asker = demands_.asker();
  for (size_t i = 0; i < relation.columns.size(); ++i) {
    target.table_columns.push_back(static_cast<int>(i));
  }
  return target;
}

WriteTarget WriteTargets::NameWriteTarget(const Table& relation, const ast::Alias& alias) {
  WriteTarget target = OpenWriteTarget(relation, false);
  sources_.ApplyAlias(*target.named, alias);
  return target;
}

// The rows that an INSTEAD OF trigger gets as old ones come from the view's query.
void WriteTargets::ReadFromView(const WriteTarget& target) {
  Source& rows = *target.table;
  rows.kind = SourceKind::kSubquery;
  rows.query = relations_.BindView(*rows.row.table)->query;
  rows.keeps_slots = true;
}

Expr* WriteTargets::AmongShownRows(const WriteTarget& target, Expr* condition) {
  std::vector<Expr*> conditions;
  bool has_barrier = false;
  for (const auto& [view, shown] : target.filters) {
    conditions.push_back(shown);
    has_barrier |= view->HasFlag("security_barrier");
  }
  conditions.push_back(condition);
  return has_barrier ? TestInTurn(work_, conditions) : work_.And(conditions);
}

void WriteTargets::UseRows(const WriteTarget& old_row, const WriteTarget& new_row) {
  Query& query = *scopes_.current().query;
  query.old_row = old_row.table;
  query.new_row = new_row.table;
  query.view_check = work_.And(new_row.checks);
  if (!old_row.table->row.table->is_view()) work_.SystemSlot(*old_row.table, kCtidColumn);
  tables_.NoteWrite(query);
  work_.statement().writes = true;
}

size_t WriteTargets::FindTargetColumn(const WriteTarget& target, const ast::ColumnTarget& column) {
  const Table& relation = *target.named->row.table;
  const int found = relation.FindColumn(column.name);
  if (found < 0) {
    for (const int system : {kCtidColumn, kXminColumn, kXmaxColumn}) {
      if (column.name != SystemColumnName(system) ||
          scopes_.current().query->command == CommandKind::kInsert) {
        continue;
      }
      throw Error(sqlstate::kFeatureNotSupported, R"(cannot assign to system column "{}")",
                  column.name)
          .At(column.offset);
    }
    throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)",
                column.name, relation.name)
        .At(column.offset);
  }
  if (target.table_columns[found] < 0)
    throw ComputedColumn(scopes_.current().query->command, relation, column.name);
  return found;
}

// `table_column` is a position in the table under all views, or one of Demand's constants.
void WriteTargets::DemandWrite(const WriteTarget& target, uint32_t privileges, int table_column) {
  const auto demand = [&](const Source& source, const std::vector<int>& columns) {
    demands_.DemandOn(source, privileges,
                      table_column < 0 ? table_column
                                       : static_cast<int>(std::ranges::find(columns, table_column) -
                                                          columns.begin()));
  };
  demand(*target.named, target.table_columns);
  for (const auto& [source, columns] : target.below) demand(*source, columns);
}

// Never a null pointer. An insert takes the default of the highest view that has one, or else the
// table's. An update looks no further than the relation that it names.
Expr* WriteTargets::TargetDefault(const WriteTarget& target, size_t column, WriteKind kind) {
  const Table& relation = *target.named->row.table;
  Expr* value = nullptr;
  if (kind == WriteKind::kUpdate) {
    value = tables_.DefaultOf(relation, static_cast<int>(column));
  } else {
    const int stored = target.table_columns[column];
    std::vector<Expr*> row(target.table->columns.size());
    ApplyViewDefaults(target, row);
    value =
        row[stored] != nullptr ? row[stored] : tables_.DefaultOf(*target.table->row.table, stored);
  }
  return value != nullptr ? value : work_.Constant(relation.columns[column].type, Value::Null());
}

// Fills the gaps in a new row of the table, as far as the views above it have defaults.
void WriteTargets::ApplyViewDefaults(const WriteTarget& target, std::span<Expr*> row) {
  const auto apply = [&](const Source& level, const std::vector<int>& table_columns) {
    if (&level == target.table) return;
    const Table& view = *level.row.table;
    for (int column = 0; column < std::ssize(view.columns); ++column) {
      if (view.columns[column].default_value.empty()) continue;
      const int stored = table_columns[column];
      if (stored < 0) throw ComputedColumn(CommandKind::kInsert, view, view.columns[column].name);
      if (row[stored] == nullptr) row[stored] = tables_.DefaultOf(view, column);
    }
  };
  apply(*target.named, target.table_columns);
  for (const auto& [level, table_columns] : target.below | std::views::reverse)
    apply(*level, table_columns);
}

}  // namespace throngdb::binder
