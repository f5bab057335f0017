#pragma once

#include "table/shared_state.h"
#include "table/table.h"

namespace throngdb::inline table_layer {

// Gets the right to write or hold one row: waits for conflicting locks, undoes what aborted
// transactions have left, and compares the row with what the snapshot saw.
class RowClaim {
 public:
  struct Request {
    RowId row = RowId::kNone;
    RowLockMode mode = RowLockMode::kUpdate;
    Basis basis = Basis::kSnapshot;
    bool wait = true;
  };

  RowClaim(Transaction& transaction, const Snapshot& snapshot, PageFile& heap, Request request)
      : transaction_(transaction),
        snapshot_(snapshot),
        shared_(transaction.state().shared),
        heap_(heap),
        request_(request) {}
  RowClaim(const RowClaim&) = delete;
  RowClaim& operator=(const RowClaim&) = delete;
  ~RowClaim();

  // Nothing: try again with a new edit. kDone: the page is latched. Unless an explicit lock is
  // recorded, the row's waiters stay behind the claim, also between attempts, until it ends.
  std::optional<WriteStatus> Try(PageEdit& edit, bool record);
  // The caller has put its id in the row, which holds the waiters from here on.
  void Fulfil() { has_unrecorded_grant_ = false; }

  // Takes an explicit lock.
  WriteStatus Lock();

  LatchedPage page() const { return page_; }
  const RowHeader& header() const { return header_; }
  Outcome writer() const { return writer_; }

 private:
  std::optional<WriteStatus> AskForLock(PageEdit& edit, bool record);
  RowLockRequest LockRequest(bool record) const;
  // Whether a commit after the snapshot has changed the row in a way that matters to the mode.
  bool HistoryConflicts();

  Transaction& transaction_;
  const Snapshot& snapshot_;
  SharedState& shared_;
  PageFile& heap_;
  const Request request_;
  LatchedPage page_;
  RowHeader header_;
  Outcome writer_;
  bool history_checked_ = false;
  bool has_unrecorded_grant_ = false;
};

}  // namespace throngdb::inline table_layer
