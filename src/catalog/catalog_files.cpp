#include "catalog/catalog_files.h"

#include <vector>

#include "base/arena.h"
#include "base/error.h"
#include "table/cursor.h"

namespace throngdb {
namespace {

void ExpectDone(const WriteResult& result) {
  if (result.status != WriteStatus::kDone) {
    throw Error(sqlstate::kInternalError, "a catalog row was changed concurrently");
  }
}

}  // namespace

RowId WriteCatalogRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                      RowId row, std::span<const Value> values) {
  if (row == RowId::kNone) return InsertRow(transaction, snapshot, file, values, {}).row;
  static constexpr uint16_t kColumns[] = {0, 1, 2};
  RowUpdate update;
  update.values = values;
  update.changed = std::span(kColumns).first(values.size());
  ExpectDone(UpdateRow(transaction, snapshot, file, row, Basis::kSnapshot, update));
  return row;
}

void DeleteCatalogRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                      RowId row) {
  ExpectDone(DeleteRow(transaction, snapshot, file, row, Basis::kSnapshot, {}));
}

void ScanCatalogRows(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                     FunctionRef<void(RowId, std::span<const Value>)> visit) {
  Arena arena;
  std::vector<Value> values(file.widths.size());
  HeapScan scan(transaction, snapshot, file, {values, {}}, arena);
  while (scan.Next()) visit(scan.row(), values);
}

}  // namespace throngdb
