#include "commands/indexes/index_build.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "commands/command_context.h"
#include "commands/tables/table_data.h"
#include "executor/row_evaluator.h"
#include "executor/spill/sorter.h"
#include "table/cursor.h"
#include "table/table_store.h"

namespace throngdb::ddl {
namespace {

constexpr size_t kLeastSortBytes = size_t{64} << 20;
constexpr uint64_t kRowsWorthAGuess = 20'000;

// The top bit of a sorted entry's row id says that its key may repeat.
constexpr uint64_t kMayRepeat = uint64_t{1} << 63;

[[noreturn]] void ThrowDuplicateAt(CommandContext& session, const Table& table, const Index& index,
                                   IndexKeyMaker& keys, RowId row) {
  Arena arena;
  std::vector<Value> values(table.columns.size());
  FetchRow(session.transaction(), session.transaction().BeginCommandAtLatest(),
           TableRefOf(table, arena), row, {values, {}}, arena);
  keys.Compute(values);
  throw DuplicateInBuild(session, table, index, keys);
}

// Rows are often loaded in key order, and then need no sort. False at the first that is not.
bool FillInRowOrder(CommandContext& session, const Table& table, const Index& index) {
  IndexKeyMaker keys(session, table, index);
  const Snapshot snapshot = session.transaction().BeginCommandAtLatest();
  Arena arena;
  const TableRef heap = TableRefOf(table, arena);
  std::vector<Value> values(table.columns.size());
  HeapScan scan(session.transaction(), snapshot, heap, {values, keys.wanted_columns()}, arena);
  IndexBuilder builder(session.transaction(), index.file);
  for (std::string previous; scan.Next();) {
    if (!keys.Compute(values)) continue;
    const int order = keys.key().compare(previous);
    if (order < 0) return false;
    if (order == 0 && keys.must_be_unique()) throw DuplicateInBuild(session, table, index, keys);
    builder.Add(keys.key(), scan.row());
    previous = keys.key();
  }
  builder.Finish();
  return true;
}

void FillBySorting(CommandContext& session, const Table& table, const Index& index) {
  IndexKeyMaker keys(session, table, index);
  SpillSpace space = session.statement().spill_space();
  space.memory_bytes = std::max(space.memory_bytes, kLeastSortBytes);
  // A heap scan goes in row order and the sort is stable, so entries end up in (key, row) order.
  Sorter sorter(space);
  ScanRows(session, table, keys.wanted_columns(), [&](RowId row, std::span<const Value> values) {
    if (!keys.Compute(values)) return;
    const uint64_t entry = Raw(row) | (keys.must_be_unique() ? 0 : kMayRepeat);
    keys.ForEachKey([&](std::string_view key) { sorter.Add(key, BytesOf(entry)); });
  });
  sorter.Finish();

  IndexBuilder builder(session.transaction(), index.file);
  std::string previous;
  while (sorter.Next()) {
    const auto entry = Load<uint64_t>(sorter.payload().data());
    const RowId row{entry & ~kMayRepeat};
    if ((entry & kMayRepeat) == 0) {
      if (sorter.key() == previous) ThrowDuplicateAt(session, table, index, keys, row);
      previous = sorter.key();
    }
    builder.Add(sorter.key(), row);
  }
  builder.Finish();
}

}  // namespace

Error DuplicateInBuild(CommandContext& session, const Table& table, const Index& index,
                       IndexKeyMaker& keys) {
  return Error(sqlstate::kUniqueViolation, "could not create unique index \"{}\"", index.name)
      .Detail(fmt::format("Key {} is duplicated.", keys.Describe()))
      .OnTable(session.catalog().SchemaName(table), table.name)
      .OnConstraint(index.name);
}

void RebuildIndex(CommandContext& session, Oid index, bool heap_is_new) {
  const auto& table = session.catalog().Get<Table>(session.catalog().Get<Index>(index).table);
  if (!table.is_stored()) return;
  const Maintenance maintenance(session, table.owner);
  const auto emptied = [&]() -> const Index& {
    return session.catalog_session().Alter<Index>(index, [&](Index& edited) {
      edited.file = NewFile(session, FileKind::kIndex, table.persistence, edited.tablespace);
      edited.ready = true;
      edited.valid = true;
      edited.usable_from =
          heap_is_new ? Csn::kNone : session.transaction().BeginCommandAtLatest().csn();
    });
  };
  if (session.transaction().store().SizeOf(table.file).estimated_rows < kRowsWorthAGuess ||
      !session.catalog().Get<Index>(index).method->has_one_key() ||
      !FillInRowOrder(session, table, emptied())) {
    FillBySorting(session, table, emptied());
  }
}

}  // namespace throngdb::ddl
