#include "commands/ddl/table_data.h"

#include <deque>
#include <utility>

#include "commands/ddl/index_build.h"
#include "commands/ddl/tablespaces.h"
#include "executor/execution_context.h"
#include "executor/row_evaluator.h"
#include "table/cursor.h"
#include "table/store.h"

namespace throngdb::ddl {
namespace {

constexpr size_t kBatchRows = 256;
constexpr size_t kBatchBytes = size_t{1} << 20;

// Appends rows to a heap that has no index yet.
class HeapWriter {
 public:
  HeapWriter(Transaction& transaction, const Table& table)
      : transaction_(transaction),
        snapshot_(transaction.BeginCommandAtLatest()),
        table_{table.file, table.widths, {}} {}

  void Add(std::span<const Value> row) {
    const std::span<Value> copy = arena_.NewArray<Value>(row.size());
    for (size_t i = 0; i < row.size(); ++i) copy[i] = arena_.Copy(row[i]);
    batch_.push_back({.values = copy});
    if (batch_.size() == kBatchRows || arena_.reserved_bytes() > kBatchBytes) Flush();
  }

  void Flush() {
    size_t failed = 0;
    if (!batch_.empty()) InsertRows(transaction_, snapshot_, table_, batch_, failed);
    batch_.clear();
    arena_.Reset();
  }

 private:
  Transaction& transaction_;
  Snapshot snapshot_;
  TableRef table_;
  Arena arena_;
  std::vector<NewRow> batch_;
};

const Table& GiveNewHeap(ExecutionContext& session, Oid oid, bool is_rewritten) {
  return session.catalog_session().Alter<Table>(oid, [&](Table& table) {
    table.file = NewFile(session, FileKind::kHeap, table.persistence, table.tablespace);
    table.usable_from = Csn::kNone;
    table.is_rewritten = is_rewritten;
    for (Column& column : table.columns) column.missing = {};
  });
}

void RebuildIndexes(ExecutionContext& session, const Table& table) {
  for (const auto& index : table.indexes) RebuildIndex(session, index->oid, /*heap_is_new=*/true);
}

}  // namespace

FileId NewFile(ExecutionContext& session, FileKind kind, Persistence persistence, Oid tablespace) {
  const std::string directory = DirectoryOf(session, tablespace);
  Transaction& transaction = session.transaction();
  return transaction.store().CreateFile(transaction, kind, persistence, directory);
}

void ScanRows(ExecutionContext& session, const Table& table, std::span<const uint8_t> wanted,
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

bool HasRows(ExecutionContext& session, const Table& table) {
  if (!table.is_stored()) return false;
  const Snapshot snapshot = session.transaction().BeginCommandAtLatest();
  Arena arena;
  const TableRef heap = TableRefOf(table, arena);
  return HeapScan(session.transaction(), snapshot, heap, {}, arena).Next();
}

void CopyRows(ExecutionContext& session, const Table& from, const Table& to,
              std::vector<Recomputed> recomputed) {
  std::deque<RowEvaluator> evaluators;
  for (Recomputed& column : recomputed) {
    evaluators.emplace_back(session, std::move(column.expression));
  }
  HeapWriter writer(session.transaction(), to);
  std::vector<Value> row(to.columns.size());
  ScanRows(session, from, {}, [&](RowId, std::span<const Value> old) {
    for (size_t i = 0; i < old.size(); ++i) row[i] = to.columns[i].dropped ? Value() : old[i];
    for (size_t i = 0; i < recomputed.size(); ++i) {
      evaluators[i].SetRow(recomputed[i].reads_row ? old : std::span<const Value>());
      row[recomputed[i].column] = evaluators[i].Evaluate();
    }
    writer.Add(row);
  });
  writer.Flush();
}

void RewriteTable(ExecutionContext& session, const Table& old, std::vector<Recomputed> recomputed) {
  if (!old.is_stored()) return;
  const Table& table = GiveNewHeap(session, old.oid, /*is_rewritten=*/true);
  CopyRows(session, old, table, std::move(recomputed));
  RebuildIndexes(session, table);
}

void EmptyTable(ExecutionContext& session, const Table& table) {
  if (table.is_stored())
    RebuildIndexes(session, GiveNewHeap(session, table.oid, /*is_rewritten=*/false));
}

void VerifyNotNull(ExecutionContext& session, const Table& table, std::span<const int> columns) {
  if (columns.empty()) return;
  std::vector<uint8_t> wanted(table.columns.size());
  for (const int column : columns) wanted[column] = 1;
  ScanRows(session, table, wanted, [&](RowId, std::span<const Value> row) {
    for (const int column : columns) {
      if (!row[column].is_null()) continue;
      const std::string& name = table.columns[column].name;
      throw Error(sqlstate::kNotNullViolation,
                  R"(column "{}" of relation "{}" contains null values)", name, table.name)
          .OnTable(session.catalog().SchemaName(table), table.name)
          .OnColumn(name);
    }
  });
}

void VerifyCheck(ExecutionContext& session, const Constraint& check) {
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
