#include "transaction/ssi/serializable.h"

#include "base/error.h"
#include "transaction/ssi/access_table.h"

namespace throngdb::inline transaction_layer {
namespace {

using Fate = ssi::Participant::Fate;

[[noreturn]] void ThrowSerializationFailure() {
  throw Error(sqlstate::kSerializationFailure,
              "could not serialize access due to read/write dependencies among transactions")
      .Hint("The transaction might succeed if retried.");
}

void ThrowIfDoomed(const ssi::Participant& self) {
  if (self.fate == Fate::kDoomed) ThrowSerializationFailure();
}

// The least string above all that start with `prefix`. Empty if there is none.
std::string PastPrefix(std::string_view prefix) {
  std::string past(prefix);
  while (!past.empty() && past.back() == '\xff') past.pop_back();
  if (!past.empty()) past.back() = static_cast<char>(static_cast<uint8_t>(past.back()) + 1);
  return past;
}

}  // namespace

ConflictTracker::ConflictTracker(SerializableLimits limits)
    : limits_(limits),
      graph_(std::make_unique<ssi::ConflictGraph>(limits.retained_transactions)),
      accesses_(std::make_unique<ssi::AccessTable>(*graph_)) {}

ConflictTracker::~ConflictTracker() = default;

void ConflictTracker::FileDropped(FileId file) { accesses_->WidenReadsOf(file); }

std::vector<int32_t> ConflictTracker::SafeSnapshotBlockers(int32_t pid) const {
  return graph_->SafeSnapshotBlockers(pid);
}

SerializableTransaction::SerializableTransaction(ConflictTracker& tracker, int32_t pid)
    : tracker_(tracker), pid_(pid) {}

SerializableTransaction::~SerializableTransaction() { Abort(); }

void SerializableTransaction::Begin(bool read_only, bool deferrable,
                                    FunctionRef<Csn()> take_snapshot) {
  do {
    Abort();
    self_ = std::make_unique<ssi::Participant>();
    self_->pid = pid_;
    self_->read_only = read_only;
    self_->deferring = read_only && deferrable;
    tracker_.graph_->Begin(*self_, take_snapshot);
    if (!self_->deferring) return;
    try {
      self_->verdict.ParkInterruptibly();
    } catch (...) {
      Abort();
      throw;
    }
  } while (self_->fate != Fate::kSafe);
}

void SerializableTransaction::BeginAt(Csn snapshot, bool read_only) {
  auto self = std::make_unique<ssi::Participant>();
  self->pid = pid_;
  self->read_only = read_only;
  if (!tracker_.graph_->BeginAt(*self, snapshot)) {
    throw Error(sqlstate::kFeatureNotSupported,
                "a serializable transaction can import a snapshot only from a running "
                "serializable transaction that is not read-only");
  }
  self_ = std::move(self);
}

bool SerializableTransaction::MustTrack() {
  if (self_ == nullptr) return false;
  if (self_->fate == Fate::kSafe) {
    Abort();  // Only the tracking ends.
    return false;
  }
  ThrowIfDoomed(*self_);
  return true;
}

void SerializableTransaction::ReadTable(FileId heap) {
  if (!MustTrack()) return;
  const ssi::Footprint::Table& table = self_->footprint.tables[heap];
  if (table.Has(ssi::kReadsAll)) return;
  if (!table.Has(ssi::kReadsSome)) tracker_.accesses_->TakeRole(*self_, heap, ssi::kReadsSome);
  tracker_.accesses_->TakeRole(*self_, heap, ssi::kReadsAll);
  FinishRead(heap);
}

void SerializableTransaction::ReadPart(FileId heap, FunctionRef<bool()> record) {
  if (!MustTrack()) return;
  ssi::Footprint::Table& table = self_->footprint.tables[heap];
  if (table.fine_reads == tracker_.limits_.reads_per_table || table.Has(ssi::kReadsAll)) {
    ReadTable(heap);
    return;
  }
  if (!table.Has(ssi::kReadsSome)) tracker_.accesses_->TakeRole(*self_, heap, ssi::kReadsSome);
  if (record()) ++table.fine_reads;
  FinishRead(heap);
}

// A transaction is summarized before its footprint is erased, so summaries are looked at last.
void SerializableTransaction::FinishRead(FileId heap) {
  tracker_.graph_->AddSummarizedWriters(*self_, heap);
  ThrowIfDoomed(*self_);
}

void SerializableTransaction::ReadRow(FileId heap, RowId row) {
  ReadPart(heap, [&] { return tracker_.accesses_->ReadRow(*self_, heap, row); });
}

void SerializableTransaction::ReadRange(FileId heap, FileId index, RangeEnd low, RangeEnd high) {
  ReadPart(heap, [&] {
    if (low.inclusive && high.inclusive && low.prefix == high.prefix) {
      return tracker_.accesses_->ReadPrefix(*self_, index, low.prefix);
    }
    ssi::KeyRange range{
        .low = low.inclusive ? std::string(low.prefix) : PastPrefix(low.prefix),
        .high = high.inclusive ? PastPrefix(high.prefix) : std::string(high.prefix)};
    return tracker_.accesses_->ReadRange(*self_, index, std::move(range));
  });
}

void SerializableTransaction::Write(FileId heap, FunctionRef<bool()> record) {
  // What a read-only transaction may write, a temporary table, is nobody else's business.
  if (!MustTrack() || self_->read_only) return;
  self_->wrote = true;
  ssi::Footprint::Table& table = self_->footprint.tables[heap];
  if (table.Has(ssi::kWritesAll)) return;
  if (!table.Has(ssi::kWritesSome)) tracker_.accesses_->TakeRole(*self_, heap, ssi::kWritesSome);
  if (table.fine_writes == tracker_.limits_.writes_per_table) {
    tracker_.accesses_->TakeRole(*self_, heap, ssi::kWritesAll);
  } else if (record()) {
    ++table.fine_writes;
  }
  tracker_.graph_->AddSummarizedReaders(*self_, heap);
  ThrowIfDoomed(*self_);
}

void SerializableTransaction::WriteRow(FileId heap, RowId row) {
  Write(heap,
        [&] { return row != RowId::kNone && tracker_.accesses_->WriteRow(*self_, heap, row); });
}

void SerializableTransaction::WriteKey(FileId heap, FileId index, std::string_view key) {
  Write(heap, [&] { return tracker_.accesses_->WriteKey(*self_, index, key); });
}

void SerializableTransaction::RolledBackToSavepoint() {
  if (self_ != nullptr && self_->wrote) self_->undid_writes = true;
}

void SerializableTransaction::Commit(FunctionRef<void()> publish) {
  if (self_ == nullptr) {
    publish();
    return;
  }
  ssi::ConflictGraph::Expired expired;
  if (!tracker_.graph_->Commit(self_, publish, expired)) ThrowSerializationFailure();
  for (const auto& participant : expired) tracker_.accesses_->Erase(*participant);
}

void SerializableTransaction::Abort() {
  if (self_ == nullptr) return;
  ssi::ConflictGraph::Expired expired;
  tracker_.graph_->Abort(*self_, expired);
  expired.push_back(std::move(self_));
  for (const auto& participant : expired) tracker_.accesses_->Erase(*participant);
}

}  // namespace throngdb::inline transaction_layer
