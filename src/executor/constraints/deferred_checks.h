#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "executor/constraints/check_queue.h"
#include "executor/statement_context.h"

namespace throngdb::inline executor_layer {

// A transaction's deferred checks, and what SET CONSTRAINTS has said about them.
//
// The queue only grows. All else is a list of facts, each stamped with the number of marks taken
// before it, so that rolling back to a mark just drops the newest facts.
class DeferredChecks {
 public:
  explicit DeferredChecks(StatementContext& session)
      : session_(session), queue_(session.spill_space()) {}

  bool IsDeferred(Oid constraint, bool initially) const;
  // `table` is the one that was written.
  void Add(Oid table, const PendingCheck& check);

  // Never 0, which stands for the start of the transaction.
  size_t Mark() { return ++marks_; }
  void RollBack(size_t mark);

  // An empty list means all constraints. Those made immediate are checked now.
  void SetMode(std::span<const Oid> constraints, bool deferred);

  bool IsWaitingOn(Oid table) const;

 private:
  static constexpr Oid kAllConstraints = 0;

  // Neighbours in the queue, added between two marks or changes of mode, for writes to one table.
  struct Batch {
    size_t stamp = 0;
    uint64_t begin = 0;
    uint64_t end = 0;
    Oid table = 0;
    std::vector<Oid> constraints;
  };
  // Making a constraint immediate also settles its checks before `queue_size`.
  struct ModeChange {
    size_t stamp = 0;
    Oid constraint = kAllConstraints;
    bool deferred = false;
    uint64_t queue_size = 0;
  };

  // The constraint's checks before this place in the queue have been made.
  uint64_t SettledUntil(Oid constraint) const;
  void Settle(Oid constraint);

  StatementContext& session_;
  CheckQueue queue_;
  std::vector<Batch> batches_;
  std::vector<ModeChange> mode_changes_;
  size_t marks_ = 0;
  bool settling_ = false;
};

}  // namespace throngdb::inline executor_layer
