#include "table/heap/succession.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "base/atomic_max.h"
#include "base/check.h"
#include "table/heap/heap_appender.h"
#include "table/heap/large_values.h"
#include "table/heap/row_reader.h"

namespace throngdb::inline table_layer {
namespace {

Succession& SuccessionOf(Transaction& transaction, FileId heap) {
  return HeapStateOf(transaction.state().shared.File(heap)).succession;
}

Succession& BeginSuccession(Transaction& transaction, FileId heap) {
  Succession& succession = SuccessionOf(transaction, heap);
  succession.replaced_at = Csn::kMax;
  succession.first_command = transaction.BeginCommandAtLatest().command();
  return succession;
}

std::vector<StoredField> FieldsOf(const TableRef& table, std::span<const Value> values) {
  std::vector<StoredField> fields(values.size());
  for (size_t i = 0; i < values.size(); ++i) fields[i] = {values[i], table.widths[i]};
  return fields;
}

// Appends rows to a heap that has no index, a page at a time.
class CopyWriter {
 public:
  CopyWriter(Transaction& transaction, const TableRef& table)
      : state_(transaction.state()),
        table_(table),
        heap_(state_.shared.File(table.file)),
        command_(transaction.BeginCommandAtLatest().command()) {}

  // Without a header, the row is this transaction's.
  void Add(std::span<const Value> values, std::optional<RowHeader> header) {
    const size_t bytes = EncodedRowBytes(table_, values);
    if (bytes > kInlineRowBytes) {
      const PackedRow row = PackRow(state_, heap_, FieldsOf(table_, values));
      batch_.push_back({arena_.Copy(row.payload), row.flags, header});
    } else {
      char* payload = arena_.Allocate(bytes);
      EncodeRow(table_, values, payload);
      batch_.push_back({{payload, bytes}, 0, header});
    }
    if (batch_.size() == kBatchRows) Flush();
  }

  RowId AddTombstone(Csn deleted_at) {
    batch_.push_back({.header = RowHeader{.writer = VersionWriter::Stamp(deleted_at),
                                          .flags = RowHeader::kDeleted | RowHeader::kTombstone}});
    const RowId row = Flush();
    state_.shared.graveyard.NoteTombstone(heap_.id(), row, deleted_at);
    return row;
  }

  // Gives the id of the row last added.
  RowId Flush() {
    for (size_t next = 0; next < batch_.size();) {
      PageEdit edit = state_.shared.storage.Edit(LogPriority::kNewWork);
      HeapAppender appender(state_, heap_, command_, table_.spare_bytes);
      if (!appender.Open(edit, batch_[next].payload.size())) continue;
      do {
        Append(appender, batch_[next++]);
      } while (next < batch_.size() && batch_[next].payload.size() < appender.room());
      appender.Finish(edit);
      last_row_ = appender.last_row();
    }
    batch_.clear();
    arena_.Reset();
    return last_row_;
  }

  void Bury(RowId row, Csn begin, Csn end, std::span<const Value> values) {
    state_.shared.graveyard.BuryVersion(heap_.id(), row, begin, end,
                                        EncodeFields(FieldsOf(table_, values)));
    RaiseTo(HeapStateOf(heap_).newest_burial, end);
  }

 private:
  static constexpr size_t kBatchRows = 256;

  struct Row {
    std::string_view payload;
    uint16_t layout = 0;
    std::optional<RowHeader> header;
  };

  static void Append(HeapAppender& appender, Row row) {
    if (row.header) row.header->flags |= row.layout;
    const size_t bytes = row.payload.size();
    std::ranges::copy(row.payload, row.header ? appender.Add(bytes, *row.header)
                                              : appender.Add(bytes, row.layout));
  }

  TransactionState& state_;
  const TableRef& table_;
  PageFile& heap_;
  const CommandId command_;
  Arena arena_;
  std::vector<Row> batch_;
  RowId last_row_ = RowId::kNone;
};

class HeapCopier {
 public:
  HeapCopier(Transaction& transaction, const TableRef& from, const TableRef& to,
             RowConverter convert)
      : shared_(transaction.state().shared),
        from_(from),
        convert_(convert),
        succession_(BeginSuccession(transaction, to.file)),
        latest_(transaction.BeginCommandAtLatest()),
        values_(from.widths.size()),
        reader_(transaction, latest_, from, {values_}, arena_),
        outsider_(transaction.store()),
        writer_(transaction, to) {
    const Succession& earlier = SuccessionOf(transaction, from.file);
    succession_.history_from = earlier.history_from.load();
    succession_.history_lost_at = earlier.history_lost_at.load();
    // Any snapshot that this misses sees what `latest_` does.
    OpenSnapshots open;
    shared_.snapshots.Survey(Csn::kMax, open);
    for (const Csn csn : open.old) {
      if (csn < latest_.csn()) older_.try_emplace(csn);
    }
  }

  bool Run() {
    PageFile& heap = reader_.heap();
    std::array<char, kPageBytes> copy;
    for (uint32_t number = 1; number < heap.page_count(); ++number) {
      shared_.storage.pool().CopyPage(heap, PageNo{number}, copy.data());
      const HeapPage page(copy.data());
      for (size_t slot = 0; slot < page.slot_count(); ++slot) {
        YieldPoint();
        if (page.IsTaken(slot)) CopyRow(MakeRowId(PageNo{number}, slot));
      }
    }
    writer_.Flush();
    return has_buried_ && keeps_history();
  }

 private:
  bool keeps_history() const { return succession_.history_from != Csn::kMax; }
  void LoseHistory() { succession_.history_from = succession_.history_lost_at = Csn::kMax; }
  // Whether an open snapshot misses the commit.
  bool IsRecent(Csn commit) const {
    return !older_.empty() &&
           commit > std::max(older_.begin()->first, succession_.history_from.load());
  }
  void AddCurrent(std::optional<RowHeader> header) {
    const std::optional<std::span<const Value>> converted = convert_(values_, /*is_current=*/true);
    THRONG_CHECK(converted.has_value());
    writer_.Add(*converted, header);
  }

  void CopyRow(RowId row) {
    const bool exists = reader_.Read(row);
    if (exists && reader_.writer().committed()) {
      const Csn begin = reader_.writer().csn();
      const bool is_recent = IsRecent(begin);
      // A foreign key's check must allow that the key was another in an older version.
      constexpr uint16_t kHasPast = RowHeader::kKeyExclusive | RowHeader::kOnceKeyExclusive;
      AddCurrent(RowHeader{.writer = VersionWriter::Stamp(begin),
                           .flags = is_recent ? kHasPast : RowHeader::kInserted});
      if (is_recent) CopyPast(row, begin, /*exists=*/true);
      return;
    }
    if (exists) AddCurrent(std::nullopt);
    if (!keeps_history()) return;
    if (ReadAsOutsider(latest_, row, {})) {
      LoseHistory();
    } else if (!exists) {
      CopyPast(row, latest_.csn(), /*exists=*/false);
    }
  }

  // Buries the versions from before `end` that snapshots see, newest first.
  void CopyPast(RowId row, Csn end, bool exists) {
    RowId copy = RowId::kNone;
    for (auto older = older_.lower_bound(end); IsRecent(end) && older != older_.begin();) {
      auto& [csn, snapshot] = *--older;
      // Held, so that its versions stay while they are read.
      if (!snapshot) snapshot = shared_.snapshots.Import(csn, /*pid=*/0);
      if (!snapshot) {
        older = older_.erase(older);
        continue;
      }
      const std::optional<Csn> begin = ReadAsOutsider(snapshot, row, {values_});
      if (!begin && (exists || copy != RowId::kNone)) return;  // It was yet to be inserted.
      if (!begin) continue;
      const std::optional<std::span<const Value>> converted =
          convert_(values_, /*is_current=*/false);
      if (!converted) return LoseHistory();
      if (copy == RowId::kNone) copy = exists ? writer_.Flush() : writer_.AddTombstone(end);
      writer_.Bury(copy, *begin, After(std::max(csn, succession_.history_from.load())), *converted);
      has_buried_ = true;
      end = *begin;
      older = older_.lower_bound(end);
    }
  }

  // The CSN of the version that another transaction would see, if there is one.
  std::optional<Csn> ReadAsOutsider(const Snapshot& snapshot, RowId row, RowTarget target) {
    past_arena_.Reset();
    RowReader reader(outsider_, snapshot, from_, target, past_arena_);
    return reader.Read(row) ? std::optional(reader.writer().csn()) : std::nullopt;
  }

  SharedState& shared_;
  const TableRef& from_;
  RowConverter convert_;
  Succession& succession_;
  const Snapshot latest_;
  std::map<Csn, Snapshot> older_;  // Each is taken when it is first needed.
  Arena arena_;
  Arena past_arena_;
  std::vector<Value> values_;
  RowReader reader_;
  Transaction outsider_;
  CopyWriter writer_;
  bool has_buried_ = false;
};

}  // namespace

void StartAfresh(Transaction& transaction, FileId heap) {
  BeginSuccession(transaction, heap).history_from = Csn::kMax;
}

bool CopyHeap(Transaction& transaction, const TableRef& from, const TableRef& to,
              RowConverter convert) {
  return HeapCopier(transaction, from, to, convert).Run();
}

bool IsUncommittedCopy(Transaction& transaction, FileId heap) {
  const Succession& succession = SuccessionOf(transaction, heap);
  return succession.replaced_at == Csn::kMax && succession.history_from != Csn::kMax;
}

void DateSuccessor(Transaction& transaction, FileId file, Csn commit) {
  const PageFile* heap = transaction.state().shared.storage.files().Find(file);
  if (heap == nullptr || heap->kind() != FileKind::kHeap) return;
  Succession& succession = HeapStateOf(*heap).succession;
  succession.first_command = 0;
  for (std::atomic<Csn>* date :
       {&succession.replaced_at, &succession.history_from, &succession.history_lost_at}) {
    if (*date == Csn::kMax) *date = commit;
  }
}

}  // namespace throngdb::inline table_layer
