#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/sync/waiter.h"
#include "table/undo/undo_space.h"
#include "transaction/snapshot_registry.h"

namespace throngdb::inline table_layer {

class RetirementSteps;
struct SharedState;
struct TableStoreStatistics;

// A transaction enters a phase only when all that committed before it, on any worker, have been
// through the phase before.
enum class RetirementPhase : uint8_t { kPreserve, kRemoveKeys, kFree };

// Finishes the transactions of one worker after they have ended, on two fibers of that worker.
// Only that worker may call, unless noted.
class Retirer {
 public:
  explicit Retirer(SharedState& shared) : shared_(shared) {}

  // Call before taking a CSN, and Committed after it, with no yield in between.
  void AnnounceCommit(Csn below);
  // These two take the trail's records.
  void Committed(UndoTrail& trail, Csn csn);
  void Aborted(UndoTrail& trail);
  void RolledBack(Xid xid);
  bool IsBacklogged() const;

  void RetireLoop(const std::atomic<bool>& stopping);
  void UndoLoop(const std::atomic<bool>& stopping);

  // Any thread may call the rest.
  void Wake();
  // All of this worker's commits up to here have been through the phase. kMax if there are none.
  Csn done_through(RetirementPhase phase) const { return done_through_[Raw(phase)].load(); }

  Counter commits;
  Counter retired;
  Counter aborts;
  Counter undone;
  Counter failures;

 private:
  struct Commit {
    Xid xid;
    Csn csn;
    uint64_t first_run;  // Counted from the first run ever.
    uint32_t run_count;
    bool removes_keys;
    bool frees_space;
    bool recovered;
  };

  void RunPass();
  void RunPhase(RetirementPhase phase, Csn limit, RetirementSteps& steps);
  bool HasWork(RetirementPhase phase, const Commit& commit) const;
  void Apply(RetirementPhase phase, const Commit& commit, RetirementSteps& steps);
  void FinishFirst();
  void LogForgotten();
  void WakeIfIdle();

  SharedState& shared_;
  const std::atomic<bool>* stopping_ = nullptr;
  std::deque<Commit> commits_;
  std::deque<UndoRun> runs_;
  uint64_t released_runs_ = 0;
  std::array<size_t, 3> passed_{};  // How many of `commits_` have been through each phase.
  std::deque<UndoTrail> aborted_;
  std::vector<Xid> forgotten_;
  std::vector<UndoRecord> records_;
  OpenSnapshots open_;
  bool idle_ = false;
  bool has_new_garbage_ = false;
  Event retire_wanted_;
  Event undo_wanted_;

  alignas(64) std::array<std::atomic<Csn>, 3> done_through_{Csn::kMax, Csn::kMax, Csn::kMax};
};

// The retirers of all workers, and the sweeper of the graveyard. Any fiber may call.
class Retirement {
 public:
  Retirement(SharedState& shared, Runtime& runtime);
  ~Retirement() { Stop(); }

  void Start();
  void Stop();

  Retirer& local() { return retirers_[CurrentWorkerIndex()]; }
  void SurveySnapshots(OpenSnapshots& open);
  // Every commit up to here has been through the phase.
  Csn Horizon(RetirementPhase phase) const;
  // The last phase's horizon, as recently seen.
  Csn retired_through() const { return retired_through_.load(); }
  void NoteProgress();
  // Parks until all that has ended so far is finished. Throws if that keeps failing.
  void Await();
  void Report(TableStoreStatistics& statistics) const;

 private:
  struct Sample {
    Instant time;
    Csn newest;
  };

  void SweepLoop();
  uint64_t CountFailures() const;

  SharedState& shared_;
  Runtime& runtime_;
  std::deque<Retirer> retirers_;
  std::atomic<bool> stopping_ = false;
  WaitGroup fibers_;
  Event sweep_wanted_;

  alignas(64) Latch survey_latch_;  // Guards the next four.
  Instant next_survey_;
  std::deque<Sample> samples_;
  Csn old_before_ = Csn::kNone;
  OpenSnapshots surveyed_;

  alignas(64) std::atomic<Csn> retired_through_ = Csn::kNone;
};

}  // namespace throngdb::inline table_layer
