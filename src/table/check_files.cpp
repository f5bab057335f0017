#include <array>
#include <string>
#include <vector>

#include "table/heap/large_values.h"
#include "table/shared_state.h"

namespace throngdb::inline table_layer {
namespace {

void CheckRow(BufferPool& pool, PageFile& heap, const RowHeader& header, std::string_view payload) {
  if (header.Has(RowHeader::kDeleted | RowHeader::kFragment)) return;
  Arena arena;
  if (header.Has(RowHeader::kMoved)) payload = ReadLiveLargeValue(pool, heap, payload, arena);
  for (const StoredField& field : ParseFields(payload)) {
    if (field.large) ReadLiveLargeValue(pool, heap, field.value.AsBytes(), arena);
  }
}

void CheckPage(BufferPool& pool, PageFile& file, PageNo number) {
  std::array<char, kPageBytes> copy;
  pool.CopyPage(file, number, copy.data());
  if (file.kind() != FileKind::kHeap) return;
  const HeapPage page(copy.data());
  if (const std::string_view fault = FindBoundsFault(page); !fault.empty()) {
    throw file.DamagedPage(number, fault);
  }
  if (HasOverlappingRows(page)) throw file.DamagedPage(number, "has rows that overlap");
  for (size_t slot = 0; slot < page.slot_count(); ++slot) {
    try {
      if (page.IsTaken(slot)) CheckRow(pool, file, page.row(slot), page.payload(slot));
    } catch (const Error& error) {
      throw file.DamagedPage(number, fmt::format("has a bad row {}: {}", slot, error.what()));
    }
  }
}

}  // namespace

std::vector<std::string> TableStore::CheckFiles() {
  std::vector<std::string> faults;
  const auto report = [&](FunctionRef<void()> check) {
    try {
      check();
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  };
  report([this] { AwaitRetirement(); });
  for (const auto& file : shared_->storage.files().All()) {
    if (file->persistence() == Persistence::kTemporary) continue;
    const size_t faults_before = faults.size();
    for (uint32_t page = 1; page < file->page_count(); ++page) {
      MaybeYield();
      report([&] { CheckPage(shared_->storage.pool(), *file, PageNo{page}); });
    }
    if (file->kind() == FileKind::kIndex && faults.size() == faults_before) {
      BTree(shared_->storage, *file).Check(faults);
    }
  }
  return faults;
}

}  // namespace throngdb::inline table_layer
