#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/ids.h"
#include "transaction/forward.h"
#include "transaction/snapshot.h"

namespace throngdb::inline table_layer {

class TableStore;
struct TransactionState;

enum class Isolation : uint8_t { kReadCommitted, kRepeatableRead, kSerializable };

struct TransactionOptions {
  Isolation isolation = Isolation::kReadCommitted;
  bool read_only = false;  // Only informs SERIALIZABLE; the session refuses the writes.
  bool deferrable = false;
};

// A position in a transaction's undo and lock lists. Taking one touches nothing shared.
struct Savepoint {
  uint64_t undo_position = 0;
  size_t lock_mark = 0;
};

// Told of a commit once it is visible, before its locks are released. May neither yield nor throw.
class CommitObserver {
 public:
  virtual void Committed(Csn csn) noexcept = 0;

 protected:
  ~CommitObserver() = default;
};

// Runs one transaction after another, for a session or a background job.
//
// Use it on one worker, from one fiber at a time. It must be destroyed before its Store.
class Transaction {
 public:
  // `pid` names it in lock listings and deadlock reports.
  explicit Transaction(TableStore& store, int32_t pid = 0);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  // Rolls back what is open, which needs a fiber, and releases session locks.
  ~Transaction();

  void Begin(TransactionOptions options = {});
  bool active() const { return active_; }
  const TransactionOptions& options() const { return options_; }
  // Allowed until the first snapshot; afterwards only `read_only` may change.
  void SetOptions(TransactionOptions options);
  bool has_taken_snapshot() const { return has_taken_snapshot_; }

  // Starts a command, and returns what it reads: a new snapshot under READ COMMITTED, else the
  // transaction's. Call it after taking the statement's table locks. Writes are numbered with the
  // command of the snapshot passed to them, so the command does not see its own.
  Snapshot BeginCommand();
  // As BeginCommand, but sees every commit so far at any isolation level, and is not tracked as a
  // serializable read. For foreign-key checks, the catalog, index builds and rewrites.
  Snapshot BeginCommandAtLatest();
  // Under REPEATABLE READ and above, takes the transaction's snapshot if it has none yet.
  void FixSnapshot();
  // The CSN of the transaction's snapshot, or kMax if each command takes its own.
  Csn fixed_csn() const { return fixed_ ? fixed_.csn() : Csn::kMax; }
  // The snapshot may read through indexes that are usable from this CSN or an earlier one.
  Csn IndexHorizon(const Snapshot& snapshot) const {
    return snapshot.command() < index_built_before_ ? Csn{Raw(snapshot.csn()) - 1} : snapshot.csn();
  }
  // An index that is built now lacks the versions that only earlier commands see.
  void NoteIndexBuild() { index_built_before_ = next_command_; }
  // Makes `csn` the transaction's snapshot. False if no open snapshot has that CSN.
  bool ImportSnapshot(Csn csn);

  Savepoint TakeSavepoint() const;
  // Undoes later writes and releases later locks. The savepoint stays usable.
  void RollbackTo(const Savepoint& savepoint);

  // Makes the writes visible and releases the locks, without waiting for the disk: the commit's CSN
  // becomes a dependency. If it throws (40001 under SERIALIZABLE), it has rolled back.
  void Commit();
  void Rollback();
  // For the current transaction only. An observer makes even an empty transaction take a CSN.
  void ObserveCommit(CommitObserver& observer);

  // The highest CSN that anything read or committed so far depends on. It outlasts transactions.
  // Nothing that reveals data may be sent before Store::WaitDurable(dependency()) returns.
  Csn dependency() const { return dependency_; }
  void DependOn(Csn csn) {
    if (csn > dependency_) dependency_ = csn;
  }

  // kNone until the first write.
  Xid xid() const { return xid_; }
  Xid AssignXid();
  // The id that SQL shows, or 0 while there is no xid. It is drawn at the first call, and is above
  // all that were drawn before.
  uint64_t ShownId();

  Locker& locker() const { return *locker_; }
  TableStore& store() const { return store_; }
  // For the table layer.
  TransactionState& state() const { return *state_; }

 private:
  CommandId NextCommand();
  void End();

  TableStore& store_;
  Locker* locker_ = nullptr;
  std::unique_ptr<TransactionState> state_;
  std::vector<CommitObserver*> observers_;
  Snapshot fixed_;
  TransactionOptions options_;
  Xid xid_ = Xid::kNone;
  uint64_t shown_id_ = 0;
  Csn dependency_ = Csn::kNone;
  CommandId next_command_ = 0;
  CommandId index_built_before_ = 0;
  bool active_ = false;
  bool has_taken_snapshot_ = false;
};

}  // namespace throngdb::inline table_layer
