#include "commands/tables/table_data.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "binder/tree/walk.h"
#include "commands/command_context.h"
#include "commands/databases/tablespaces.h"
#include "commands/indexes/index_build.h"
#include "commands/tables/columns.h"
#include "executor/frame.h"
#include "executor/row_evaluator.h"
#include "table/cursor.h"
#include "table/heap/succession.h"
#include "table/table_store.h"

namespace throngdb::ddl {
namespace {

const Table& GiveNewHeap(CommandContext& session, Oid oid) {
  return session.catalog_session().Alter<Table>(oid, [&](Table& table) {
    table.file = NewFile(session, FileKind::kHeap, table.persistence, table.tablespace);
    for (Column& column : table.columns) column.missing = {};
  });
}

void RebuildIndexes(CommandContext& session, const Table& table, bool has_old_versions) {
  for (const auto& index : table.indexes) {
    if (index->valid || !index->unique) {
      RebuildIndex(session, index->oid, /*heap_is_new=*/!has_old_versions);
      continue;
    }
    // The rows may well break it. Its entries lead into the old heap, so it waits empty for a
    // REINDEX.
    session.catalog_session().Alter<Index>(index->oid, [&](Index& edited) {
      edited.file = NewFile(session, FileKind::kIndex, table.persistence, edited.tablespace);
      edited.ready = false;
      session.transaction().store().SetIndexIncomplete(edited.file, true);
    });
  }
}

// Whether computing it for rows that are gone would leave no trace.
bool IsHarmless(const Recomputed& column) {
  return !column.expression.plan->calls_routines &&
         std::ranges::none_of(column.expression.values,
                              [](Expr* expr) { return binder::IsVolatile(expr); });
}

}  // namespace

FileId NewFile(CommandContext& session, FileKind kind, Persistence persistence, Oid tablespace) {
  const std::string directory = DirectoryOf(session, tablespace);
  Transaction& transaction = session.transaction();
  return transaction.store().CreateFile(transaction, kind, persistence, directory);
}

void ScanRows(CommandContext& session, const Table& table, std::span<const uint8_t> wanted,
              FunctionRef<void(RowId, std::span<const Value>)> visit) {
  if (!table.is_stored()) return;
  const Maintenance maintenance(session, table.owner);
  const Snapshot snapshot = session.transaction().BeginCommandAtLatest();
  Arena arena;
  const TableRef heap = TableRefOf(table, arena);
  std::vector<Value> values(table.columns.size());
  HeapScan scan(session.transaction(), snapshot, heap, {values, wanted}, arena);
  while (scan.Next()) visit(scan.row(), values);
}

bool HasRows(CommandContext& session, const Table& table) {
  if (!table.is_stored()) return false;
  const Snapshot snapshot = session.transaction().BeginCommandAtLatest();
  Arena arena;
  const TableRef heap = TableRefOf(table, arena);
  return HeapScan(session.transaction(), snapshot, heap, {}, arena).Next();
}

bool IsFaultOfRow(const Error& error) {
  const std::string& code = error.diagnostic().sqlstate;
  return code.starts_with("22") || code.starts_with("23") || code.starts_with("54");
}

bool CopyRows(CommandContext& session, const Table& from, const Table& to,
              std::vector<Recomputed> recomputed) {
  const bool converts_old_versions = std::ranges::all_of(recomputed, IsHarmless);
  std::deque<RowEvaluator> evaluators;
  for (Recomputed& column : recomputed) {
    evaluators.emplace_back(session, std::move(column.expression));
  }
  const Maintenance maintenance(session, from.owner);
  std::vector<Value> row(to.columns.size());
  const auto convert = [&](std::span<const Value> old,
                           bool is_current) -> std::optional<std::span<const Value>> {
    if (!is_current && !converts_old_versions) return std::nullopt;
    for (size_t i = 0; i < old.size(); ++i) row[i] = to.columns[i].dropped ? Value() : old[i];
    try {
      for (size_t i = 0; i < recomputed.size(); ++i) {
        evaluators[i].SetRow(recomputed[i].reads_row ? old : std::span<const Value>());
        row[recomputed[i].column] = evaluators[i].Evaluate();
      }
    } catch (const Error& error) {
      // It may have been deleted or mended just because it does not convert.
      if (is_current || !IsFaultOfRow(error)) throw;
      return std::nullopt;
    }
    return row;
  };
  Arena arena;
  return CopyHeap(session.transaction(), TableRefOf(from, arena),
                  {.file = to.file, .widths = to.widths, .spare_bytes = to.spare_bytes}, convert);
}

void RewriteTable(CommandContext& session, const Table& old, std::vector<Recomputed> recomputed) {
  if (!old.is_stored()) return;
  const Table& table = GiveNewHeap(session, old.oid);
  RebuildIndexes(session, table, CopyRows(session, old, table, std::move(recomputed)));
}

void RewriteValues(CommandContext& session, const Table& old,
                   FunctionRef<Value(Value, const Column&)> change) {
  const Table& table = GiveNewHeap(session, old.oid);
  Arena arena;
  Arena changed;
  std::vector<Value> row(table.columns.size());
  const auto convert = [&](std::span<const Value> values,
                           bool /*is_current*/) -> std::optional<std::span<const Value>> {
    changed.Reset();
    const ArenaScope scope(session.context(), changed);
    for (size_t i = 0; i < values.size(); ++i)
      row[i] = table.columns[i].dropped ? Value() : change(values[i], table.columns[i]);
    return row;
  };
  const bool has_old_versions = CopyHeap(
      session.transaction(), TableRefOf(old, arena),
      {.file = table.file, .widths = table.widths, .spare_bytes = table.spare_bytes}, convert);
  RebuildIndexes(session, table, has_old_versions);
}

void EmptyTable(CommandContext& session, const Table& table) {
  if (!table.is_stored()) return;
  const Table& emptied = GiveNewHeap(session, table.oid);
  StartAfresh(session.transaction(), emptied.file);
  RebuildIndexes(session, emptied, /*has_old_versions=*/false);
}

void VerifyNotNull(CommandContext& session, const Table& table, std::span<const int> columns) {
  if (columns.empty()) return;
  std::vector<uint8_t> wanted(table.columns.size());
  std::map<int, RowEvaluator> virtuals;
  for (const int column : columns) {
    const Column& definition = table.columns[column];
    wanted[column] = 1;
    if (!definition.is_virtual) continue;
    for (const int read : definition.default_value.columns) wanted[read] = 1;
    virtuals.try_emplace(
        column, session,
        PlanExpression(session, definition.default_value, DefaultScope(table, definition)));
  }
  const auto value_of = [&](int column, std::span<const Value> row) {
    if (!table.columns[column].is_virtual) return row[column];
    virtuals.at(column).SetRow(row);
    return virtuals.at(column).Evaluate();
  };
  ScanRows(session, table, wanted, [&](RowId, std::span<const Value> row) {
    for (const int column : columns) {
      if (!value_of(column, row).is_null()) continue;
      const std::string& name = table.columns[column].name;
      throw Error(sqlstate::kNotNullViolation,
                  R"(column "{}" of relation "{}" contains null values)", name, table.name)
          .OnTable(session.catalog().SchemaName(table), table.name)
          .OnColumn(name);
    }
  });
}

void VerifyCheck(CommandContext& session, const Constraint& check) {
  const auto& table = session.catalog().Get<Table>(check.table);
  RowEvaluator condition(session,
                         PlanExpression(session, check.check, {ExpressionUse::kCheck, &table}));
  ScanRows(session, table, {}, [&](RowId, std::span<const Value> row) {
    condition.SetRow(row);
    const Value holds = condition.Evaluate();
    if (holds.is_null() || holds.AsBool()) return;
    throw Error(sqlstate::kCheckViolation,
                R"(check constraint "{}" of relation "{}" is violated by some row)", check.name,
                table.name)
        .OnTable(session.catalog().SchemaName(table), table.name)
        .OnConstraint(check.name);
  });
}

}  // namespace throngdb::ddl
