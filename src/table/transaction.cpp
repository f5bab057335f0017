#include "table/transaction.h"

#include "base/check.h"
#include "table/heap/succession.h"
#include "table/log_note.h"
#include "table/shared_state.h"
#include "table/undo/rollback.h"

namespace throngdb::inline table_layer {
namespace {

// Far enough below the limit of the numbers that no single write can cross it.
constexpr uint32_t kMostUndoRecords = UINT32_MAX - (1U << 26);
constexpr size_t kMostRunsKept = 64;

// The order matters: see README.md. Nothing here yields or throws.
Csn PublishCommit(SharedState& shared, PageEdit& edit, UndoTrail& trail) {
  const Xid xid = trail.xid;
  const int64_t now = UnixMicrosNow();
  Retirer& retirer = shared.retirement.local();
  if (xid != Xid::kNone) {
    retirer.AnnounceCommit(shared.snapshots.newest());
    shared.commit_log.Set(xid, Outcome::Committing());
  }
  NoteCommit(edit, xid, now);
  const Csn csn = CsnAt(edit.Commit());
  shared.snapshots.RaiseNewest(csn);
  SimulationPoint();
  if (xid != Xid::kNone) {
    shared.commit_log.Set(xid, Outcome::Committed(csn));
    retirer.Committed(trail, csn);
  }
  return csn;
}

bool TryUndoAtOnce(TransactionState& state) {
  if (state.trail.bytes > state.shared.options.background_rollback_bytes) return false;
  try {
    UndoOwnWrites(state, 0);
    return true;
  } catch (const Error&) {
    return false;  // The background tries again, and reports what stands in the way.
  }
}

}  // namespace

Transaction::Transaction(TableStore& store, int32_t pid)
    : store_(store), state_(std::make_unique<TransactionState>(store.shared(), pid)) {
  locker_ = &store.locks().TakeLocker(pid);
}

Transaction::~Transaction() {
  if (active_) Rollback();
  store_.locks().ReturnLocker(*locker_);
}

void Transaction::Begin(TransactionOptions options) {
  CheckOnWorker(state_->worker);
  THRONG_CHECK(!active_);
  options_ = options;
  active_ = true;
}

void Transaction::SetOptions(TransactionOptions options) {
  THRONG_CHECK(!has_taken_snapshot_ || options.isolation == options_.isolation);
  options_ = options;
}

void Transaction::FixSnapshot() {
  if (options_.isolation != Isolation::kReadCommitted && !fixed_) {
    const auto take = [this] {
      fixed_ = state_->shared.snapshots.Take(0, state_->pid);
      fixed_.Fix();
      return fixed_.csn();
    };
    if (options_.isolation == Isolation::kRepeatableRead) {
      take();
    } else {
      try {
        state_->serializable.Begin(options_.read_only, options_.deferrable, take);
      } catch (const Error&) {
        fixed_ = {};  // Nothing may be read through a snapshot that is not tracked.
        throw;
      }
    }
  }
  has_taken_snapshot_ = true;
}

bool Transaction::ImportSnapshot(Csn csn) {
  Snapshot imported = state_->shared.snapshots.Import(csn, state_->pid);
  if (!imported) return false;
  if (options_.isolation == Isolation::kSerializable) {
    state_->serializable.BeginAt(csn, options_.read_only);
  }
  fixed_ = std::move(imported);
  fixed_.Fix();
  has_taken_snapshot_ = true;
  return true;
}

Snapshot Transaction::BeginCommand() {
  FixSnapshot();
  return fixed_ ? fixed_.At(NextCommand()) : BeginCommandAtLatest();
}

Snapshot Transaction::BeginCommandAtLatest() {
  return state_->shared.snapshots.Take(NextCommand(), state_->pid);
}

CommandId Transaction::NextCommand() {
  CheckOnWorker(state_->worker);
  if (next_command_ == UINT32_MAX) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "cannot have more than 2^32-2 commands in a transaction");
  }
  return next_command_++;
}

Xid Transaction::AssignXid() {
  UndoTrail& trail = state_->trail;
  if (trail.next_sequence > kMostUndoRecords) {
    throw Error(sqlstate::kProgramLimitExceeded, "the transaction has made too many changes");
  }
  if (xid_ != Xid::kNone) return xid_;
  SharedState& shared = state_->shared;
  if (shared.retirement.local().IsBacklogged()) SleepFor(std::chrono::milliseconds(5));
  trail.xid = xid_ = shared.commit_log.Issue(*locker_);
  locker_->running_xid = xid_;
  return xid_;
}

uint64_t Transaction::ShownId() {
  if (shown_id_ == 0 && xid_ != Xid::kNone) shown_id_ = state_->shared.commit_log.DrawShownId();
  return shown_id_;
}

Savepoint Transaction::TakeSavepoint() const {
  return {state_->trail.next_sequence, locker_->Mark()};
}

void Transaction::RollbackTo(const Savepoint& savepoint) {
  UndoOwnWrites(*state_, static_cast<uint32_t>(savepoint.undo_position));
  state_->serializable.RolledBackToSavepoint();
  locker_->ReleaseTo(savepoint.lock_mark);
}

void Transaction::ObserveCommit(CommitObserver& observer) { observers_.push_back(&observer); }

void Transaction::Commit() {
  CheckOnWorker(state_->worker);
  SharedState& shared = state_->shared;
  Csn csn = Csn::kNone;
  try {
    if (state_->half_rolled_back) {
      throw Error(sqlstate::kIoError, "cannot commit after a partial rollback has failed");
    }
    if (xid_ == Xid::kNone && observers_.empty()) {
      if (state_->serializable.tracking()) state_->serializable.Commit([] {});
    } else {
      const DeferInterrupts uninterrupted;
      PageEdit edit = shared.storage.Edit(LogPriority::kFinishing);
      state_->serializable.Commit([&] { csn = PublishCommit(shared, edit, state_->trail); });
    }
  } catch (const Error&) {
    Rollback();
    throw;
  }
  DependOn(csn);
  for (const auto& created : state_->trail.created_files) DateSuccessor(*this, created.id, csn);
  for (CommitObserver* observer : observers_) observer->Committed(csn);
  End();
}

void Transaction::Rollback() {
  CheckOnWorker(state_->worker);
  SharedState& shared = state_->shared;
  state_->serializable.Abort();
  if (xid_ != Xid::kNone) {
    if (TryUndoAtOnce(*state_)) {
      shared.retirement.local().RolledBack(xid_);
    } else {
      shared.commit_log.Set(xid_, Outcome::Aborted());
      shared.retirement.local().Aborted(state_->trail);
    }
  }
  End();
}

void Transaction::End() {
  locker_->ReleaseAll();
  if (xid_ != Xid::kNone) {
    std::vector<UndoRun>& runs = state_->trail.runs;
    state_->trail = {.runs = runs.capacity() > kMostRunsKept ? std::vector<UndoRun>()
                                                             : std::move(runs)};
    xid_ = Xid::kNone;
    shown_id_ = 0;
  }
  state_->half_rolled_back = false;
  observers_.clear();
  if (fixed_) fixed_ = {};
  next_command_ = index_built_before_ = 0;
  active_ = has_taken_snapshot_ = false;
}

}  // namespace throngdb::inline table_layer
