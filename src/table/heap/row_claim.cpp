#include "table/heap/row_claim.h"

#include "table/cursor.h"
#include "table/undo/rollback.h"
#include "table/undo/version_chain.h"

namespace throngdb::inline table_layer {

RowClaim::~RowClaim() {
  if (has_unrecorded_grant_) transaction_.locker().WakeRowWaiters();
  transaction_.locker().LeaveRowQueue();
}

std::optional<WriteStatus> RowClaim::Try(PageEdit& edit, bool record) {
  page_ = edit.Latch(heap_, PageOf(request_.row));
  if (!page_) return std::nullopt;
  const std::optional<RowHeader> found = HeapPage(page_.data).Find(SlotOf(request_.row));
  if (!found || found->Has(RowHeader::kFragment)) return WriteStatus::kDeleted;
  header_ = *found;
  writer_ = header_.writer.OutcomeIn(shared_.commit_log);

  if (writer_.committed()) {
    transaction_.DependOn(writer_.csn());
    if (header_.Has(RowHeader::kDeleted)) return WriteStatus::kDeleted;
    const bool changed = request_.basis == Basis::kSnapshot &&
                         !SeesCommit(snapshot_, heap_, writer_.csn()) &&
                         request_.mode != RowLockMode::kKeyShare;
    if (!changed) return AskForLock(edit, record);
    if (snapshot_.is_fixed()) return WriteStatus::kUpdated;
    const std::optional<WriteStatus> status = AskForLock(edit, true);
    return status == WriteStatus::kDone ? WriteStatus::kUpdated : status;
  }
  if (writer_.kind() == Outcome::Kind::kAborted) {
    if (header_.Has(RowHeader::kInserted)) return WriteStatus::kDeleted;
    edit.Commit();
    UndoAbortedVersion(shared_, header_.undo);
    return std::nullopt;
  }
  if (header_.writer.xid() == transaction_.xid()) {
    if (header_.command >= snapshot_.command()) return WriteStatus::kSelfModified;
    if (header_.Has(RowHeader::kDeleted)) return WriteStatus::kDeleted;
  } else if (snapshot_.is_fixed() && !std::exchange(history_checked_, true)) {
    // There is no point in waiting for this writer if an earlier one already dooms us.
    edit.Commit();
    return HistoryConflicts() ? std::optional(WriteStatus::kUpdated) : std::nullopt;
  }
  return AskForLock(edit, record);
}

RowLockRequest RowClaim::LockRequest(bool record) const {
  RowLockRequest request{.file = heap_.id(),
                         .row = request_.row,
                         .mode = request_.mode,
                         .record = record,
                         .enqueue = request_.wait};
  if (writer_.kind() == Outcome::Kind::kRunning) {
    request.holder = {
        writer_.locker(), header_.writer.xid(),
        header_.Has(RowHeader::kKeyExclusive) ? RowLockMode::kUpdate : RowLockMode::kNoKeyUpdate};
  }
  return request;
}

std::optional<WriteStatus> RowClaim::AskForLock(PageEdit& edit, bool record) {
  Locker& locker = transaction_.locker();
  const RowLockResult result = locker.TryLockRow(LockRequest(record));
  if (result == RowLockResult::kGranted) {
    has_unrecorded_grant_ |= !record;
    return WriteStatus::kDone;
  }
  edit.Commit();
  if (result == RowLockResult::kMustWait && !request_.wait) return WriteStatus::kWouldBlock;
  locker.WaitForRow();
  return std::nullopt;
}

bool RowClaim::HistoryConflicts() {
  using Step = VersionChain::Step;
  const bool only_key = request_.mode == RowLockMode::kKeyShare;
  VersionChain chain(shared_, heap_);
  for (Step step = Step::kRestart;; step = chain.Older()) {
    if (step == Step::kRetired) return true;
    if (step == Step::kNoOlder) return false;
    if (step == Step::kRestart && !chain.Start(request_.row)) return false;
    if (only_key && !chain.header().Has(RowHeader::kOnceKeyExclusive)) return false;
    if (!chain.writer().committed()) continue;
    if (SeesCommit(snapshot_, heap_, chain.writer().csn())) return false;
    transaction_.DependOn(chain.writer().csn());
    if (!only_key || chain.header().Has(RowHeader::kKeyExclusive)) return true;
  }
}

WriteStatus RowClaim::Lock() {
  std::optional<WriteStatus> status;
  while (!status) {
    PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
    status = Try(edit, true);
  }
  const bool key_may_have_changed = status == WriteStatus::kDone &&
                                    request_.mode == RowLockMode::kKeyShare &&
                                    header_.Has(RowHeader::kOnceKeyExclusive);
  return key_may_have_changed && HistoryConflicts() ? WriteStatus::kUpdated : *status;
}

WriteStatus LockRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                    RowId row, RowLockMode mode, bool wait, RowTarget newest, Arena& arena) {
  TransactionState& state = transaction.state();
  const WriteStatus status = RowClaim(transaction, snapshot, state.shared.File(table.file),
                                      {.row = row, .mode = mode, .wait = wait})
                                 .Lock();
  if (status != WriteStatus::kUpdated || snapshot.is_fixed()) return status;
  const Snapshot latest = state.shared.snapshots.Take(snapshot.command(), state.pid);
  return FetchRow(transaction, latest, table, row, newest, arena) ? status : WriteStatus::kDeleted;
}

}  // namespace throngdb::inline table_layer
