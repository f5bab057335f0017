// The parts behind a TableStore and a Transaction, for the files of this layer.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "storage/storage.h"
#include "table/file_state.h"
#include "table/recovery.h"
#include "table/retirement/graveyard.h"
#include "table/retirement/retirer.h"
#include "table/table_store.h"
#include "table/transaction.h"
#include "table/undo/undo_space.h"
#include "transaction/commit_log.h"
#include "transaction/locks/lock_manager.h"
#include "transaction/snapshot_registry.h"
#include "transaction/ssi/serializable.h"

namespace throngdb::inline table_layer {

struct SharedState {
  // Whoever checks or adds a key of a unique index holds the mutex for its hash.
  struct alignas(64) KeyStripe {
    FiberMutex mutex;
  };
  static constexpr size_t kKeyStripes = 1024;

  SharedState(Runtime& runtime, Disk& disk, const TableStoreOptions& store_options);

  // For a file that the caller's locks keep from being dropped.
  PageFile& File(FileId id) {
    PageFile* file = storage.files().Find(id);
    if (file == nullptr) ThrowMissingFile(id);
    return *file;
  }
  CompactionRules compaction_rules() const { return {commit_log, started_at}; }

  const TableStoreOptions options;
  CommitLog commit_log;
  SnapshotRegistry snapshots;
  LockManager locks;
  ConflictTracker conflicts;
  Recovery recovery;  // The checkpointer uses it until `storage` is destroyed.
  Storage storage;
  UndoSpace undo;
  Graveyard graveyard;
  std::vector<KeyStripe> key_stripes;
  Csn started_at = Csn::kNone;
  Retirement retirement;  // Last, so that it stops first.

 private:
  [[noreturn]] static void ThrowMissingFile(FileId id);
};

struct TransactionState {
  TransactionState(SharedState& owner, int32_t session_pid)
      : shared(owner), serializable(owner.conflicts, session_pid), pid(session_pid) {}

  // Whether accesses to the heap count for SERIALIZABLE. The catalog's and private ones do not.
  bool Tracks(const PageFile& heap) const {
    return serializable.tracking() && Raw(heap.id()) >= kReservedFileIds &&
           heap.persistence() != Persistence::kTemporary;
  }

  SharedState& shared;
  UndoTrail trail;
  SerializableTransaction serializable;
  int32_t pid;
  const int worker = CurrentWorkerIndex();
  bool half_rolled_back = false;
  // Room for UpdateRow, kept so that it need not allocate.
  std::vector<std::pair<const IndexKey*, UndoPointer>> added_keys;
};

// Holds the files that undo records name, for work that has no table locks.
class FileCache {
 public:
  explicit FileCache(FileSet& files) : files_(files) {}

  // Null if the file is gone, or if a crash has emptied it since a recovered record was written.
  PageFile* Find(FileId id, bool recovered = false);

 private:
  FileSet& files_;
  std::vector<std::pair<FileId, std::shared_ptr<PageFile>>> held_;
};

}  // namespace throngdb::inline table_layer
