#include "catalog/catalog_files.h"

#include <vector>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/crc32c.h"
#include "base/error.h"
#include "table/cursor.h"

namespace throngdb::inline catalog_layer {
namespace {

// The engine trusts what objects say of each other, so no changed byte may pass.
Value ChecksumOf(std::span<const Value> values) {
  uint32_t checksum = 0;
  for (const Value value : values)
    checksum = Crc32c(value.is_bytes() ? value.AsBytes() : BytesOf(value.AsInt()), checksum);
  return Value::Int(static_cast<int32_t>(checksum));
}

void ExpectDone(const WriteResult& result) {
  if (result.status != WriteStatus::kDone) {
    throw Error(sqlstate::kInternalError, "a catalog row was changed concurrently");
  }
}

}  // namespace

RowId WriteCatalogRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& file,
                      RowId row, std::span<const Value> values) {
  std::vector<Value> stored(values.begin(), values.end());
  stored.push_back(ChecksumOf(values));
  if (row == RowId::kNone) return InsertRow(transaction, snapshot, file, stored, {}).row;
  static constexpr uint16_t kColumns[] = {0, 1, 2, 3};
  RowUpdate update;
  update.values = stored;
  update.changed = std::span(kColumns).first(stored.size());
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
  const std::span<const Value> covered = std::span(values).first(values.size() - 1);
  while (scan.Next()) {
    if (!values.back().Identical(ChecksumOf(covered)))
      throw Error(sqlstate::kDataCorrupted,
                  "a row of the catalog is damaged, in page {} of file {}", Raw(PageOf(scan.row())),
                  Raw(file.file));
    visit(scan.row(), covered);
  }
}

}  // namespace throngdb::inline catalog_layer
