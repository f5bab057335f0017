// Serializable snapshot isolation: finds read-write conflicts among SERIALIZABLE transactions, and
// fails one of every three that could form a cycle. Other isolation levels never come here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "base/ids.h"

namespace throngdb::ssi {
class AccessTable;
class ConflictGraph;
struct Participant;
}  // namespace throngdb::ssi

namespace throngdb::inline transaction_layer {

// Beyond these, tracking gets coarser. That bounds its memory, and can only add failures.
struct SerializableLimits {
  size_t reads_per_table = 4096;  // Rows and key ranges of one transaction.
  size_t writes_per_table = 16384;
  size_t retained_transactions = 16384;  // Committed, but concurrent with a running one.
};

// What the serializable transactions of one data folder share. Any fiber may call.
class ConflictTracker {
 public:
  explicit ConflictTracker(SerializableLimits limits = {});
  ~ConflictTracker();

  // Call when a transaction at any level drops a heap or an index, as TRUNCATE and rewrites do.
  void FileDropped(FileId file);

  // If `pid` waits for a safe snapshot, the transactions that it waits for.
  std::vector<int32_t> SafeSnapshotBlockers(int32_t pid) const;

 private:
  friend class SerializableTransaction;

  SerializableLimits limits_;
  std::unique_ptr<ssi::ConflictGraph> graph_;
  std::unique_ptr<ssi::AccessTable> accesses_;
};

// One end of a range of keys. An inclusive one takes in every key that starts with `prefix`, and an
// exclusive one leaves them all out.
struct RangeEnd {
  std::string_view prefix;
  bool inclusive = true;
};

// The tracking of one session's transactions, one after another. Use it from one fiber at a time,
// with no latch held. Outside Begin...Commit or Abort nothing is tracked.
//
// Reads and writes are both recorded here, and whichever comes second finds the other. So a call
// may come before or after the access itself, and row versions need not be looked at. Reads, writes
// and Commit throw 40001.
class SerializableTransaction {
 public:
  SerializableTransaction(ConflictTracker& tracker, int32_t pid);
  SerializableTransaction(const SerializableTransaction&) = delete;
  SerializableTransaction& operator=(const SerializableTransaction&) = delete;
  ~SerializableTransaction();

  // `take_snapshot` fixes the transaction's snapshot, under a latch. For READ ONLY DEFERRABLE this
  // waits, interruptibly, and calls it again until the snapshot is safe.
  void Begin(bool read_only, bool deferrable, FunctionRef<Csn()> take_snapshot);
  // For an imported snapshot. Throws 0A000 if no running serializable transaction has it.
  void BeginAt(Csn snapshot, bool read_only);
  bool tracking() const { return self_ != nullptr; }

  // A heap scan needs only ReadTable. An index scan needs ReadRange, for the keys that it has
  // passed or will pass, and ReadRow for each row that it returns.
  void ReadTable(FileId heap);
  void ReadRange(FileId heap, FileId index, RangeEnd low, RangeEnd high);
  void ReadRow(FileId heap, RowId row);

  // After an update or a delete has succeeded. For an insert, `row` is kNone.
  void WriteRow(FileId heap, RowId row);
  // For each new index entry, and also before reporting that its key is a duplicate.
  void WriteKey(FileId heap, FileId index, std::string_view key);
  void RolledBackToSavepoint();

  // Unless it throws, calls `publish` under a latch, to make the transaction's writes visible.
  // `publish` may neither yield nor throw. Call Abort after a failure.
  void Commit(FunctionRef<void()> publish);
  void Abort();

 private:
  bool MustTrack();
  // `record` enters the row or key, and returns whether the footprint grew.
  void ReadPart(FileId heap, FunctionRef<bool()> record);
  void Write(FileId heap, FunctionRef<bool()> record);
  void FinishRead(FileId heap);

  ConflictTracker& tracker_;
  int32_t pid_;
  std::unique_ptr<ssi::Participant> self_;
};

}  // namespace throngdb::inline transaction_layer
