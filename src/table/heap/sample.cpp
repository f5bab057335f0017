#include "table/heap/sample.h"

#include <algorithm>
#include <vector>

#include "runtime/simulation/seeded_random.h"
#include "table/heap/heap_page.h"
#include "table/shared_state.h"
#include "table/table_store.h"

namespace throngdb::inline table_layer {

void SampleColumn(TableStore& store, const TableRef& table, size_t column, size_t rows,
                  FunctionRef<void(Value)> visit) {
  constexpr uint64_t kMaxSampledPages = 300;
  PageFile& heap = store.shared().File(table.file);
  const uint64_t pages = heap.page_count() - 1;
  const uint64_t sampled = std::min(pages, kMaxSampledPages);
  if (sampled == 0) return;
  const uint64_t rows_on_them = store.SizeOf(table.file).estimated_rows * sampled / pages;
  SeededRandom random(pages);
  std::vector<char> copy(2 * kPageBytes);  // With room for a damaged slot to point into.
  std::vector<Value> values(column + 1);
  for (uint64_t taken = 0; taken < sampled; ++taken) {
    YieldPoint();
    const PageNo number{static_cast<uint32_t>(1 + (2 * taken + 1) * pages / (2 * sampled))};
    store.shared().storage.pool().CopyPage(heap, number, copy.data());
    const HeapPage page(copy.data());
    for (size_t slot = 0; slot < page.slot_count(); ++slot) {
      const std::optional<RowHeader> row = page.Find(slot);
      if (!row || row->Has(RowHeader::kDeleted | RowHeader::kFragment | RowHeader::kMoved))
        continue;
      if (rows_on_them > rows && random.Below(rows_on_them) >= rows) continue;
      DecodeRow(page.payload(slot), table, {values}, [](const LargeRef&) { return Value::Int(0); });
      visit(values[column]);
    }
  }
}

}  // namespace throngdb::inline table_layer
