#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <tuple>
#include <utility>

#include "table/cursor.h"
#include "table/heap/row_reader.h"

namespace throngdb::inline table_layer {

// Copies one page at a time, and decides at once which of its rows the snapshot sees as they are.
class HeapScan::State {
 public:
  State(Transaction& transaction, const Snapshot& snapshot, const TableRef& table, RowTarget target,
        Arena& arena, PageOrder order)
      : reader_(transaction, snapshot, table, target, arena), order_(order) {}

  void Rewind() {
    page_ = page_count_ = 0;
    next_ = count_ = 0;
  }

  bool Next() {
    for (;;) {
      YieldPoint();
      if (next_ == count_) {
        if (!NextPage()) return false;
        continue;
      }
      const Candidate candidate = candidates_[next_++];
      row_ = MakeRowId(PageNo{page_}, candidate.slot);
      if (candidate.seen_as_copied) {
        const HeapPage page(copy_.data());
        reader_.Decode(row_, page.payload(candidate.slot), page.row(candidate.slot).flags);
        return true;
      }
      if (reader_.Read(row_)) return true;
    }
  }

  RowId row() const { return row_; }

 private:
  struct Candidate {
    uint16_t slot;
    bool seen_as_copied;
  };

  bool NextPage() {
    PageFile& heap = reader_.heap();
    if (page_count_ == 0) {
      page_count_ = heap.page_count();  // Later pages hold only later rows.
      if (reader_.tracked()) reader_.transaction().state().serializable.ReadTable(heap.id());
    }
    if (page_ + 1 >= page_count_) return false;
    ++page_;
    for (bool contended = false;; contended = true) {
      const PageView view = reader_.shared().storage.pool().View(heap, PageNo{page_});
      SharedGuard guard;
      if (contended) guard = SharedGuard(view.frame->latch, heap.lock_class());
      {
        const OptimisticReadScope optimistic;
        std::memcpy(copy_.data(), view.data, kPageBytes);
      }
      if (!view.Valid()) continue;
      SimulationPoint();
      ChooseCandidates();
      // After the look-ups: an id whose rollback has just ended would pass as retired.
      if (view.Valid()) return true;
    }
  }

  void ChooseCandidates() {
    const HeapPage page(copy_.data());
    VersionWriter last_writer = VersionWriter::Stamp(Csn::kNone);
    Outcome outcome;
    next_ = count_ = 0;
    for (size_t slot = 0, end = page.slot_count(); slot < end; ++slot) {
      if (page.slot(slot).offset == 0) continue;
      const RowHeader header = page.row(slot);
      if (header.Has(RowHeader::kFragment)) continue;
      if (std::exchange(last_writer, header.writer) != header.writer) {
        outcome = header.writer.OutcomeIn(reader_.shared().commit_log);
      }
      const bool seen = reader_.Sees(header, outcome);
      if (seen && outcome.committed()) reader_.transaction().DependOn(outcome.csn());
      if (!header.Has(seen ? RowHeader::kDeleted : RowHeader::kInserted)) {
        candidates_[count_++] = {static_cast<uint16_t>(slot), seen};
      }
    }
    const std::span chosen(candidates_.data(), count_);
    // A header that the snapshot does not see says nothing of the version that it does.
    if (order_ == PageOrder::kByWriter && std::ranges::all_of(chosen, &Candidate::seen_as_copied)) {
      std::ranges::sort(chosen, {}, [&](Candidate each) {
        const RowHeader header = page.row(each.slot);
        return std::tuple(!header.writer.stamped(), header.writer.xid(), header.command, each.slot);
      });
    }
  }

  RowReader reader_;
  PageOrder order_;
  uint32_t page_ = 0;
  uint32_t page_count_ = 0;
  size_t next_ = 0;
  size_t count_ = 0;
  RowId row_ = RowId::kNone;
  std::array<Candidate, kPageBytes / HeapPage::CapacityFor(0)> candidates_;
  std::array<char, kPageBytes> copy_;
};

HeapScan::HeapScan(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                   RowTarget target, Arena& arena, PageOrder order)
    : state_(arena.New<State>(transaction, snapshot, table, target, arena, order)) {}

void HeapScan::Rewind() { state_->Rewind(); }
bool HeapScan::Next() { return state_->Next(); }
RowId HeapScan::row() const { return state_->row(); }

}  // namespace throngdb::inline table_layer
