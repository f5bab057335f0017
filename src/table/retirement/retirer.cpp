#include "table/retirement/retirer.h"

#include <algorithm>
#include <string>

#include "base/atomic_max.h"
#include "base/log.h"
#include "table/log_note.h"
#include "table/retirement/retirement_steps.h"
#include "table/undo/rollback.h"

namespace throngdb::inline table_layer {
namespace {

// Each pass costs a timer interrupt. Only dead entries and rows, which scans step over, are urgent.
constexpr std::chrono::milliseconds kPassInterval{2};
constexpr std::chrono::milliseconds kLeisurelyPassInterval{10};
constexpr std::chrono::milliseconds kSurveyInterval{1};
constexpr std::chrono::milliseconds kPauseAfterFailure{200};
constexpr std::chrono::milliseconds kSweepInterval{100};
constexpr size_t kLongestBacklog = 100'000;
constexpr size_t kMostIdsInNote = 2048;

// Background work is tried again later: the disk may have room by then.
bool TryInBackground(std::string_view what, SharedState& shared, FunctionRef<void()> work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (!shared.storage.failure().tripped()) {
      Log(LogLevel::kWarning, "{} has to wait: {}", what, error.what());
    }
    return false;
  }
}

}  // namespace

void Retirer::AnnounceCommit(Csn below) {
  for (std::atomic<Csn>& done : done_through_) {
    // Relaxed: only this worker writes it.
    if (done.load(std::memory_order_relaxed) == Csn::kMax) done = below;
  }
}

void Retirer::Committed(UndoTrail& trail, Csn csn) {
  commits_.push_back({trail.xid, csn, released_runs_ + runs_.size(),
                      static_cast<uint32_t>(trail.runs.size()), trail.removes_keys,
                      trail.frees_space, trail.recovered});
  for (const UndoRun& run : trail.runs) runs_.push_back(run);
  trail.runs.clear();
  has_new_garbage_ |= trail.removes_keys || trail.frees_space;
  commits.Add(1);
  WakeIfIdle();
}

void Retirer::Aborted(UndoTrail& trail) {
  aborted_.push_back(std::exchange(trail, {}));
  aborts.Add(1);
  undo_wanted_.Notify();
}

void Retirer::RolledBack(Xid xid) {
  shared_.commit_log.Retire(xid);
  forgotten_.push_back(xid);
  WakeIfIdle();
}

bool Retirer::IsBacklogged() const { return commits_.size() > kLongestBacklog; }

void Retirer::WakeIfIdle() {
  if (std::exchange(idle_, false)) retire_wanted_.Notify();
}

void Retirer::Wake() {
  retire_wanted_.Notify();
  undo_wanted_.Notify();
}

void Retirer::UndoLoop(const std::atomic<bool>& stopping) {
  while (!stopping) {
    if (aborted_.empty()) {
      undo_wanted_.Wait();
      continue;
    }
    UndoTrail& trail = aborted_.front();
    if (!TryInBackground("a rollback", shared_,
                         [&] { UndoTrailTo(shared_, trail, 0, [&] { return !stopping; }); })) {
      failures.Add(1);
      undo_wanted_.WaitFor(kPauseAfterFailure);
    } else if (trail.runs.empty()) {
      RolledBack(trail.xid);
      aborted_.pop_front();
      undone.Add(1);
    }
  }
}

void Retirer::RetireLoop(const std::atomic<bool>& stopping) {
  stopping_ = &stopping;
  while (!stopping) {
    idle_ = commits_.empty() && forgotten_.empty();
    if (idle_) retire_wanted_.Wait();
    const bool urgent = std::exchange(has_new_garbage_, false);
    if (!stopping) retire_wanted_.WaitFor(urgent ? kPassInterval : kLeisurelyPassInterval);
    if (stopping || TryInBackground("retirement", shared_, [this] { RunPass(); })) continue;
    failures.Add(1);
    retire_wanted_.WaitFor(kPauseAfterFailure);
  }
}

void Retirer::RunPass() {
  Retirement& all = shared_.retirement;
  RetirementSteps steps(shared_);
  all.SurveySnapshots(open_);
  RunPhase(RetirementPhase::kPreserve, open_.first_young, steps);
  RunPhase(RetirementPhase::kRemoveKeys, all.Horizon(RetirementPhase::kPreserve), steps);
  // Without its entry in the commit log, a transaction passes as durable.
  RunPhase(
      RetirementPhase::kFree,
      std::min(all.Horizon(RetirementPhase::kRemoveKeys), CsnAt(shared_.storage.log().flushed())),
      steps);
  all.NoteProgress();
  LogForgotten();
}

void Retirer::RunPhase(RetirementPhase phase, Csn limit, RetirementSteps& steps) {
  size_t& passed = passed_[Raw(phase)];
  while (passed < commits_.size() && commits_[passed].csn <= limit) {
    if (const Commit& commit = commits_[passed]; HasWork(phase, commit)) {
      Apply(phase, commit, steps);
      if (*stopping_) return;
    }
    ++passed;
    if (phase == RetirementPhase::kFree) FinishFirst();
    // Release pairs with the load in done_through.
    done_through_[Raw(phase)].store(
        passed == commits_.size() ? Csn::kMax : Csn{Raw(commits_[passed].csn) - 1},
        std::memory_order_release);
  }
}

bool Retirer::HasWork(RetirementPhase phase, const Commit& commit) const {
  if (phase == RetirementPhase::kPreserve) return open_.oldest() < commit.csn;
  return phase == RetirementPhase::kRemoveKeys ? commit.removes_keys : commit.frees_space;
}

void Retirer::Apply(RetirementPhase phase, const Commit& commit, RetirementSteps& steps) {
  constexpr std::array kSteps = {&RetirementSteps::Preserve, &RetirementSteps::RemoveKey,
                                 &RetirementSteps::FreeSpace};
  const RetirementContext context{commit.csn, commit.recovered, open_};
  UndoBuffer buffer;
  for (uint32_t run = 0; run < commit.run_count && !*stopping_; ++run) {
    records_.clear();
    shared_.undo.ReadRun(runs_[commit.first_run - released_runs_ + run], buffer, records_);
    for (const UndoRecord& record : records_) {
      (steps.*kSteps[Raw(phase)])(record, context);
      MaybeYield();
    }
  }
}

void Retirer::FinishFirst() {
  const Commit& commit = commits_.front();
  shared_.commit_log.Retire(commit.xid);
  forgotten_.push_back(commit.xid);
  for (uint32_t run = 0; run < commit.run_count; ++run) {
    shared_.undo.Release(runs_.front());
    runs_.pop_front();
  }
  released_runs_ += commit.run_count;
  commits_.pop_front();
  for (size_t& passed : passed_) --passed;
  retired.Add(1);
}

// Until the note is in the log, recovery may want the ids' places in the commit log back.
void Retirer::LogForgotten() {
  while (!forgotten_.empty()) {
    PageEdit edit = shared_.storage.Edit(LogPriority::kFinishing);
    const size_t kept = forgotten_.size() - std::min(forgotten_.size(), kMostIdsInNote);
    const std::span ids = std::span(forgotten_).subspan(kept);
    NoteForgotten(edit, ids);
    edit.Commit();
    for (const Xid xid : ids) shared_.commit_log.Release(xid);
    forgotten_.resize(kept);
  }
}

Retirement::Retirement(SharedState& shared, Runtime& runtime) : shared_(shared), runtime_(runtime) {
  for (int worker = 0; worker < runtime.worker_count(); ++worker) retirers_.emplace_back(shared);
}

void Retirement::Start() {
  NoteProgress();
  const auto spawn = [this](int worker, auto loop) {
    fibers_.Add();
    runtime_.Spawn(worker, [this, loop] {
      loop();
      fibers_.Done();
    });
  };
  for (int worker = 0; worker < runtime_.worker_count(); ++worker) {
    spawn(worker, [this] { local().RetireLoop(stopping_); });
    spawn(worker, [this] { local().UndoLoop(stopping_); });
  }
  spawn(runtime_.worker_count() - 1, [this] { SweepLoop(); });
}

void Retirement::Stop() {
  if (stopping_.exchange(true)) return;
  for (Retirer& retirer : retirers_) retirer.Wake();
  sweep_wanted_.Notify();
  fibers_.Wait();
}

// A survey visits every worker, so the workers share one. An outdated one only holds work back.
void Retirement::SurveySnapshots(OpenSnapshots& open) {
  const ExclusiveGuard guard(survey_latch_, LockClass::kSnapshots);
  const Instant now = MonotonicNow();
  if (now >= next_survey_) {
    next_survey_ = now + kSurveyInterval;
    // A snapshot is old once a commit that it does not see has waited for it long enough.
    samples_.push_back({now, shared_.snapshots.newest()});
    while (!samples_.empty() && now - samples_.front().time >= shared_.options.snapshot_patience) {
      old_before_ = samples_.front().newest;
      samples_.pop_front();
    }
    shared_.snapshots.Survey(old_before_, surveyed_);
  }
  open = surveyed_;
}

Csn Retirement::Horizon(RetirementPhase phase) const {
  // First: whoever committed up to here had announced it by then.
  Csn horizon = shared_.snapshots.newest();
  for (const Retirer& retirer : retirers_) {
    SimulationPoint();
    horizon = std::min(horizon, retirer.done_through(phase));
  }
  return horizon;
}

void Retirement::NoteProgress() {
  RaiseTo(retired_through_, Horizon(RetirementPhase::kFree));
  if (!shared_.graveyard.empty()) sweep_wanted_.Notify();
}

// A sweep reads the whole graveyard, so it is given only a tenth of the time.
void Retirement::SweepLoop() {
  Graveyard& graveyard = shared_.graveyard;
  OpenSnapshots open;
  while (!stopping_) {
    if (graveyard.empty()) sweep_wanted_.Wait();
    const Instant started = MonotonicNow();
    shared_.snapshots.Survey(Csn::kNone, open);
    if (!stopping_ && graveyard.HasEndedBy(open.oldest())) {
      TryInBackground("clearing the graveyard", shared_, [&] {
        RetirementSteps steps(shared_);
        graveyard.Sweep(
            open.oldest(), [this] { return !stopping_; },
            [&](FileId heap, RowId row, Csn end) { steps.FreeTombstone(heap, row, end); });
      });
    }
    const Instant now = MonotonicNow();
    const Instant resume = now + std::max<Duration>(kSweepInterval, 9 * (now - started));
    while (!stopping_ && MonotonicNow() < resume) SleepFor(kSweepInterval / 4);
  }
}

uint64_t Retirement::CountFailures() const {
  uint64_t count = 0;
  for (const Retirer& retirer : retirers_) count += retirer.failures.Read();
  return count;
}

void Retirement::Await() {
  const uint64_t hopeless = CountFailures() + 3 * retirers_.size();
  const auto await = [&](FunctionRef<bool()> done) {
    while (!done()) {
      shared_.storage.failure().Check();
      if (CountFailures() >= hopeless) {
        throw Error(sqlstate::kIoError, "ended transactions cannot be finished")
            .Hint("The server's log has the cause.");
      }
      SleepFor(kPassInterval);
    }
  };
  const Csn newest = shared_.snapshots.newest();
  shared_.storage.log().WaitDurable(LsnOf(newest));
  for (const Retirer& retirer : retirers_) {
    const uint64_t aborts = retirer.aborts.Read();
    await([&] { return retirer.undone.Read() >= aborts; });
  }
  await([&] { return Horizon(RetirementPhase::kFree) >= newest; });
}

void Retirement::Report(TableStoreStatistics& statistics) const {
  for (const Retirer& retirer : retirers_) {
    const uint64_t finished = retirer.retired.Read() + retirer.undone.Read();
    statistics.commits += retirer.commits.Read();
    statistics.unretired_transactions += retirer.commits.Read() + retirer.aborts.Read() - finished;
  }
}

}  // namespace throngdb::inline table_layer
