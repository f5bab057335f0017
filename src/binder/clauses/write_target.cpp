// The table that a statement writes, which it may reach through simple views.
#include <algorithm>
#include <ranges>

#include "binder/builtins.h"
#include "binder/clauses/binder.h"
#include "binder/updatability.h"
#include "binder/walk.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::planning {
namespace {

struct Verbs {
  std::string_view plain;
  std::string_view continuous;
  std::string_view command;
};

Verbs VerbsOf(CommandKind command) {
  if (command == CommandKind::kInsert) return {"insert into", "inserting into", "INSERT"};
  if (command == CommandKind::kDelete) return {"delete from", "deleting from", "DELETE"};
  return {"update", "updating", "UPDATE"};
}

TriggerEvent EventOf(CommandKind command) {
  if (command == CommandKind::kInsert) return TriggerEvent::kInsert;
  return command == CommandKind::kDelete ? TriggerEvent::kDelete : TriggerEvent::kUpdate;
}

Error ComputedColumn(CommandKind command, const Table& view, std::string_view column) {
  return Error(sqlstate::kFeatureNotSupported, R"(cannot {} column "{}" of view "{}")",
               VerbsOf(command).plain, column, view.name)
      .Detail("View columns that are not columns of their base relation are not updatable.");
}

}  // namespace

// `checked`: a view above has a cascaded check option.
WriteTarget Binder::OpenView(const Table& view, bool checked) {
  const Oid outer_asker = asker_;
  const Override asker(asker_, AskerWithin(view));
  Query& query = *BindStoredQuery(view.query);
  if (const std::string_view reason =
          WhyNotUpdatable(work_, query, scope_->query->command != CommandKind::kDelete);
      !reason.empty()) {
    const Verbs verbs = VerbsOf(scope_->query->command);
    throw Error(sqlstate::kObjectNotInPrerequisiteState, R"(cannot {} view "{}")", verbs.plain,
                view.name)
        .Detail(fmt::format("Views {} are not automatically updatable.", reason))
        .Hint(fmt::format("To enable {0} the view, provide an INSTEAD OF {1} trigger or an "
                          "unconditional ON {1} DO INSTEAD rule.",
                          verbs.continuous, verbs.command));
  }
  const Source& base = *query.from[0];
  Lock(*base.row.table, PlanLockMode::kRowExclusive);
  const WriteTarget below =
      OpenWriteTarget(*base.row.table, checked || view.view_check == ViewCheck::kCascaded);
  WriteTarget target = below;
  target.named = NewSource(SourceKind::kSubquery, view.name);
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
    part = column >= 0 ? *ReadColumn(*below.named, column, -1)
                       : *work_.Read(SystemSlot(*below.table, column));
    return false;
  });
  target.filters.push_back({&view, query.where});
  if (query.where == nullptr) return target;
  if (checked || view.view_check != ViewCheck::kNone) {
    const Table& table = *target.table->row.table;
    Expr* reject = work_.Call(
        Builtins().reject_view_row, oid::kBool,
        {work_.Constant(oid::kText, Value::Bytes(view.name)),
         WholeRow(*NewTableSource(table, target.table->row.first), -1),
         CallBuiltin("has_table_privilege", {work_.Constant(oid::kOid, Value::Int(table.oid)),
                                             work_.Constant(oid::kText, Value::Bytes("select"))})});
    target.checks.push_back(
        work_.NewExpr(ExprKind::kCase, oid::kBool, {query.where, work_.True(), reject}));
  }
  return target;
}

WriteTarget Binder::OpenWriteTarget(const Table& relation, bool checked) {
  CheckStack();
  if (relation.relation_kind == RelationKind::kSequence) {
    throw Error(sqlstate::kWrongObjectType, R"(cannot change sequence "{}")", relation.name);
  }
  if (relation.computed != nullptr) throw Unsupported("changing a system catalog");
  if (relation.is_materialized() && !options_.internal) {
    throw Error(sqlstate::kWrongObjectType, R"(cannot change materialized view "{}")",
                relation.name);
  }
  if (relation.is_view() && !relation.HasInsteadTrigger(EventOf(scope_->query->command)))
    return OpenView(relation, checked);
  WriteTarget target;
  target.named = target.table = NewTableSource(relation);
  target.named->asker = asker_;
  for (size_t i = 0; i < relation.columns.size(); ++i) {
    target.table_columns.push_back(static_cast<int>(i));
  }
  return target;
}

WriteTarget Binder::NameWriteTarget(const Table& relation, const ast::Alias& alias) {
  WriteTarget target = OpenWriteTarget(relation, false);
  ApplyAlias(*target.named, alias);
  return target;
}

// The rows that an INSTEAD OF trigger gets as old ones come from the view's query.
void Binder::ReadFromView(const WriteTarget& target) {
  Source& rows = *target.table;
  rows.kind = SourceKind::kSubquery;
  rows.query = BindView(*rows.row.table)->query;
  rows.keeps_slots = true;
}

size_t Binder::FindTargetColumn(const WriteTarget& target, const ast::ColumnTarget& column) {
  const Table& relation = *target.named->row.table;
  const int found = relation.FindColumn(column.name);
  if (found < 0) {
    for (const int system : {kCtidColumn, kXminColumn, kXmaxColumn}) {
      if (column.name != SystemColumnName(system) ||
          scope_->query->command == CommandKind::kInsert) {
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
    throw ComputedColumn(scope_->query->command, relation, column.name);
  return found;
}

Expr* Binder::CoerceToColumn(Expr* value, SlotType type, std::string_view column) {
  if (Expr* fitted = TryCoerce(value, type.type, type.typmod, CastContext::kAssignment)) {
    return fitted;
  }
  throw Error(sqlstate::kDatatypeMismatch,
              R"(column "{}" is of type {} but expression is of type {})", column,
              work_.NameOf(type.type), work_.NameOf(value->type))
      .Hint("You will need to rewrite or cast the expression.")
      .At(StartOf(value));
}

// Never a null pointer. An insert takes the default of the highest view that has one, or else the
// table's. An update looks no further than the relation that it names.
Expr* Binder::TargetDefault(const WriteTarget& target, size_t column, WriteKind kind) {
  const Table& relation = *target.named->row.table;
  Expr* value = nullptr;
  if (kind == WriteKind::kUpdate) {
    value = DefaultOf(relation, static_cast<int>(column));
  } else {
    const int stored = target.table_columns[column];
    std::vector<Expr*> row(target.table->columns.size());
    ApplyViewDefaults(target, row);
    value = row[stored] != nullptr ? row[stored] : DefaultOf(*target.table->row.table, stored);
  }
  return value != nullptr ? value : work_.Constant(relation.columns[column].type, Value::Null());
}

// Fills the gaps in a new row of the table, as far as the views above it have defaults.
void Binder::ApplyViewDefaults(const WriteTarget& target, std::span<Expr*> row) {
  const auto apply = [&](const Source& level, const std::vector<int>& table_columns) {
    if (&level == target.table) return;
    const Table& view = *level.row.table;
    for (int column = 0; column < std::ssize(view.columns); ++column) {
      if (view.columns[column].default_value.empty()) continue;
      const int stored = table_columns[column];
      if (stored < 0) throw ComputedColumn(CommandKind::kInsert, view, view.columns[column].name);
      if (row[stored] == nullptr) row[stored] = DefaultOf(view, column);
    }
  };
  apply(*target.named, target.table_columns);
  for (const auto& [level, table_columns] : target.below | std::views::reverse)
    apply(*level, table_columns);
}

}  // namespace throngdb::planning
