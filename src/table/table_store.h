#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "base/ids.h"
#include "runtime/forward.h"
#include "storage/options.h"
#include "transaction/forward.h"

namespace throngdb::inline table_layer {

class Transaction;
struct SharedState;

struct TableStoreOptions {
  StorageOptions storage;
  // How long retirement waits for a snapshot before it moves that snapshot's rows to the graveyard.
  std::chrono::milliseconds snapshot_patience{250};
  // A rollback of more undo than this answers at once and finishes in the background.
  uint64_t background_rollback_bytes = uint64_t{256} << 10;
};

// Ids below this are for the caller to assign, through CreateReservedFile.
inline constexpr uint32_t kReservedFileIds = 100;

struct FileSize {
  uint64_t bytes = 0;
  uint64_t estimated_rows = 0;  // For a heap.
};

struct TableStoreStatistics {
  StorageStatistics storage;
  uint64_t commits = 0;  // Of transactions that wrote.
  uint64_t unretired_transactions = 0;
  uint64_t undo_bytes = 0;
  uint64_t graveyard_bytes = 0;
  Csn newest_csn = Csn::kNone;
  Csn oldest_snapshot = Csn::kNone;  // kNone if no snapshot is open.
  int32_t oldest_snapshot_pid = 0;
};

// One data folder: its files of rows and keys, and the transactions on them.
//
// Every method, the constructor included, runs on a worker's fiber; any worker may call.
class TableStore {
 public:
  // Creates the folder, or locks and recovers it. Throws if it is in use, damaged or too new.
  TableStore(Runtime& runtime, Disk& disk, const TableStoreOptions& options);
  TableStore(const TableStore&) = delete;
  TableStore& operator=(const TableStore&) = delete;
  // Stops background work. Without Close first, it leaves the folder as a crash would.
  ~TableStore();

  // Finishes retirement and writes a last checkpoint. Every Transaction must have ended.
  void Close();

  // The file goes again if the transaction rolls back. An empty `tablespace` is the data folder;
  // otherwise it is the path of an existing directory.
  FileId CreateFile(Transaction& transaction, FileKind kind, Persistence persistence,
                    std::string_view tablespace = {});
  // A logged file with an id below kReservedFileIds, which must not exist yet.
  void CreateReservedFile(Transaction& transaction, FileId id, FileKind kind);
  // The file goes after the transaction commits. The caller's locks keep other users out.
  void DropFile(Transaction& transaction, FileId id);
  bool FileExists(FileId id) const;
  // Zero for a file that is gone. It samples a few pages, so it is too slow for every statement.
  FileSize SizeOf(FileId id) const;
  // Costs three loads. The caller's locks must keep the file from being dropped.
  uint32_t PageCountOf(FileId id, bool is_locked) const;
  // While an index is incomplete, updates and deletes allow for rows that it does not hold yet.
  void SetIndexIncomplete(FileId id, bool incomplete);

  // Parks until the log is on disk up to `csn`. Costs one load if it already is.
  void WaitDurable(Csn csn);
  bool IsDurable(Csn csn) const;
  void Checkpoint();
  Csn newest_csn() const;
  // Whether this is the first start of a backup. It will be so again, unless Adopt is called.
  bool is_copy() const;
  void Adopt();
  // Parks until every transaction that has ended is retired, as far as open snapshots allow.
  void AwaitRetirement();

  // Verifies every file's checksums and structure, and describes each fault found.
  std::vector<std::string> CheckFiles();
  // Visits every entry of an index in key order, stale ones included.
  void ForEachIndexEntry(FileId index, FunctionRef<void(std::string_view key, RowId row)> visit);

  TableStoreStatistics Statistics() const;
  LockManager& locks() const;
  ConflictTracker& conflicts() const;
  Runtime& runtime() const;
  Disk& disk() const;
  const std::string& data_directory() const;
  // A directory for spill files, emptied at every start.
  const std::string& temporary_directory() const;
  // For the table layer.
  SharedState& shared() const { return *shared_; }

 private:
  std::unique_ptr<SharedState> shared_;
};

}  // namespace throngdb::inline table_layer
