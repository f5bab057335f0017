#include "table/simulation/leftovers.h"

#include <algorithm>
#include <set>

#include "catalog/table.h"
#include "table/shared_state.h"
#include "table/simulation/tables.h"

namespace throngdb::simulation {
namespace {

void CheckEntries(TableStore& store, FileId index, Column column, const FoundRows& rows) {
  std::set<std::pair<std::string, RowId>> expected;
  for (const auto& [id, row] : rows) {
    for (const uint32_t value : ValuesOf(row, column)) expected.emplace(IndexKeyOf(value), id);
  }
  store.ForEachIndexEntry(index, [&](std::string_view key, RowId row) {
    Require(expected.erase({std::string(key), row}) == 1,
            "index {} keeps a stale entry for row {:#x}", Raw(index), Raw(row));
  });
  Require(expected.empty(), "index {} lacks {} entries", Raw(index), expected.size());
}

void CheckSlots(SharedState& shared, FileId id, const FoundRows& rows) {
  constexpr size_t kMostBytesBesidePayload = 64;
  size_t fragment_bytes = 0;
  size_t needed_bytes = 0;
  PageFile& heap = shared.File(id);
  std::array<char, kPageBytes> copy;
  for (uint32_t number = 1; number < heap.page_count(); ++number) {
    shared.storage.pool().CopyPage(heap, PageNo{number}, copy.data());
    const HeapPage page(copy.data());
    for (size_t slot = 0; slot < page.slot_count(); ++slot) {
      const std::optional<RowHeader> header = page.Find(slot);
      if (!header || header->Has(RowHeader::kTombstone)) continue;
      if (header->Has(RowHeader::kFragment)) {
        fragment_bytes += header->payload_bytes - sizeof(RowId);
        continue;
      }
      const RowId row = MakeRowId(PageNo{number}, slot);
      const auto found = std::ranges::find(rows, row, &FoundRow::id);
      Require(found != rows.end(), "heap {} keeps the dead row {:#x}", Raw(id), Raw(row));
      if (header->Has(RowHeader::kMoved | RowHeader::kLargeValues)) {
        needed_bytes += found->row.payload_bytes + kMostBytesBesidePayload;
      }
    }
  }
  Require(fragment_bytes <= needed_bytes, "heap {} keeps {} bytes of fragments for {}", Raw(id),
          fragment_bytes, needed_bytes);
}

}  // namespace

void CheckNothingLeftOver(TableStore& store) {
  store.AwaitRetirement();
  Transaction transaction(store);
  transaction.Begin();
  std::set<FileId> files = {kCatalog};
  for (const FoundRow& entry : ScanAll(transaction, Table{})) {
    const Table table = Table::FromRow(entry.row);
    const FoundRows rows = ScanAll(transaction, table);
    for (const Column column : kIndexedColumns)
      CheckEntries(store, table.IndexOn(column), column, rows);
    CheckSlots(store.shared(), table.heap, rows);
    for (const FileId file : table.files()) files.insert(file);
  }
  transaction.Commit();
  for (const auto& file : store.shared().storage.files().All()) {
    Require(files.contains(file->id()) || file->kind() == FileKind::kUndo ||
                file->persistence() == Persistence::kTemporary,
            "file {} is never dropped", Raw(file->id()));
  }
  const uint64_t unretired = store.Statistics().unretired_transactions;
  Require(unretired == 0, "{} transactions are never retired", unretired);
}

}  // namespace throngdb::simulation
