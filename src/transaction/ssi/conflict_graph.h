#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <unordered_map>
#include <vector>

#include "base/function_ref.h"
#include "runtime/sync/latch.h"
#include "transaction/ssi/participant.h"

namespace throngdb::ssi {

// Read-write conflicts, and who must fail because of them. Any fiber may call.
//
// Every cycle that snapshot isolation allows has a pivot: reader -> pivot -> writer, where each
// arrow means "read what the next overwrote", and the writer commits first of the three. If the
// reader wrote nothing, the writer also commits before the reader's snapshot. Whenever this shape
// appears, the pivot is doomed, or the reader if the pivot has committed.
class ConflictGraph {
 public:
  // Committed transactions whose footprints the caller must now erase from the AccessTable.
  using Expired = std::vector<std::unique_ptr<Participant>>;

  explicit ConflictGraph(size_t max_retained) : max_retained_(max_retained) {}

  void Begin(Participant& self, FunctionRef<Csn()> take_snapshot);
  // False if no running transaction has that snapshot, or `self` could write and that one cannot.
  bool BeginAt(Participant& self, Csn snapshot);

  // One of the two is the caller, and the other is kept alive by a latch of the AccessTable.
  void AddConflict(Participant& reader, Participant& writer);
  // Add the conflicts with transactions that are remembered only by the tables that they touched.
  void AddSummarizedWriters(Participant& reader, FileId heap);
  void AddSummarizedReaders(Participant& writer, FileId heap);
  // From now on a committed `reader` counts as having read everything.
  void WidenReads(const Participant& reader);

  // Takes `self` over and returns true, or returns false if it is doomed.
  bool Commit(std::unique_ptr<Participant>& self, FunctionRef<void()> publish, Expired& expired);
  void Abort(Participant& self, Expired& expired);

  std::vector<int32_t> SafeSnapshotBlockers(int32_t pid) const;

 private:
  // Stands for committed transactions that have been forgotten one by one.
  struct Summary {
    Tick latest_read_commit = 0;
    Tick latest_reader_reach = 0;
    Tick earliest_write_commit = kNoTick;
    Tick latest_write_commit = 0;
    Tick earliest_commit_of_their_writers = kNoTick;

    void AddReader(const Participant& reader);
    void AddWriter(const Participant& writer);
  };

  void Enter(Participant& self);
  void Leave(Participant& self);
  void JudgeSnapshots(Participant& ended);
  void Expire(Expired& expired);
  void Summarize(const Participant& committed);

  static void AddReadersOf(const Summary& summary, Participant& writer);

  size_t max_retained_;
  mutable Latch latch_;
  Tick clock_ = 0;
  Participants running_writers_;
  Participants running_readers_;
  Participants unjudged_readers_;  // Those of the latter whose snapshots may yet prove safe.
  std::multiset<Tick> running_snapshots_;
  std::deque<std::unique_ptr<Participant>> retained_;  // In commit order.
  std::unordered_map<FileId, Summary> summaries_;
  Summary widened_reads_;
  std::atomic<Tick> latest_summarized_ = 0;
};

}  // namespace throngdb::ssi
