#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <map>
#include <string>

#include "runtime/concurrently.h"
#include "runtime/sqlstate_of.h"
#include "transaction/locks/lock_manager.h"

namespace throngdb {

// Rows with only what locking needs of them: a latch, and a writer in each header.
class FakeHeap {
 public:
  static constexpr FileId kFile{7};

  // Takes an explicit lock, or with `write` puts the locker's id in the row. False if refused.
  bool Lock(Locker& locker, uint16_t slot, RowLockMode mode, bool write, bool wait = true) {
    if (write && locker.running_xid == Xid::kNone) locker.running_xid = Xid{++last_xid_};
    for (;;) {
      ExclusiveGuard guard(latch_, LockClass::kHeapPage);
      const ImplicitHolder holder = HolderOf(slot);
      const RowLockResult result = locker.TryLockRow({.file = kFile,
                                                      .row = MakeRowId(PageNo{1}, slot),
                                                      .mode = mode,
                                                      .holder = holder,
                                                      .record = !write,
                                                      .enqueue = wait});
      if (result == RowLockResult::kGranted) {
        if (holder.locker == &locker) mode = std::max(mode, holder.mode);
        if (write) headers_[slot] = {&locker, locker.running_xid, mode};
        return true;
      }
      if (result == RowLockResult::kMustWait && !wait) return false;
      guard.Release();
      locker.WaitForRow();
    }
  }

  void WaitForWriter(Locker& locker, uint16_t slot) {
    ExclusiveGuard guard(latch_, LockClass::kHeapPage);
    locker.WatchWriter(kFile, MakeRowId(PageNo{1}, slot), HolderOf(slot));
    guard.Release();
    locker.WaitForRow();
  }

  void UndoWrite(uint16_t slot) {
    const ExclusiveGuard guard(latch_, LockClass::kHeapPage);
    headers_.erase(slot);
  }

 private:
  ImplicitHolder HolderOf(uint16_t slot) {
    const ImplicitHolder header = headers_[slot];
    const bool running = header.locker != nullptr && header.locker->running_xid == header.xid;
    SimulationPoint();  // The holder may end just now.
    return running ? header : ImplicitHolder{};
  }

  Latch latch_;
  std::map<uint16_t, ImplicitHolder> headers_;
  std::atomic<uint64_t> last_xid_ = 0;
};

// Steps lockers through a schedule in a simulation. Locker n has pid n.
class LockScenario : public testing::Test {
 protected:
  static constexpr int kLockers = 6;

  LockScenario() {
    for (int pid = 0; pid < kLockers; ++pid) lockers_[pid] = &manager_.TakeLocker(pid);
  }
  ~LockScenario() override {
    for (Interrupts& interrupts : interrupts_) interrupts.Raise(Interrupt::kTerminate);
    runtime_.reset();
  }

  // Runs `action` until it ends or blocks, and returns its Status.
  std::string Step(int pid, const std::function<void(Locker&)>& action) {
    statuses_[pid] = "waiting";
    runtime_->Spawn(pid % runtime_->worker_count(), [this, pid, action] {
      const InterruptScope scope(&interrupts_[pid]);
      const std::string state = SqlStateOf([&] { action(*lockers_[pid]); });
      statuses_[pid] = state.empty() ? "done" : state;
    });
    Pass(std::chrono::milliseconds(50));
    return statuses_[pid];
  }
  void End(int pid) {
    Step(pid, [](Locker& locker) { locker.ReleaseAll(); });
  }
  void Pass(Duration time) {
    runtime_->RunOn(0, [&] { SleepFor(time); });
  }
  // "done", "waiting", or the SQLSTATE with which the locker's last step failed.
  const std::string& Status(int pid) const { return statuses_[pid]; }

  LockManager manager_;
  std::array<Locker*, kLockers> lockers_{};
  std::array<Interrupts, kLockers> interrupts_;

 private:
  std::array<std::string, kLockers> statuses_;
  std::unique_ptr<Runtime> runtime_ = MakeSimulatedRuntime(3, 1);
};

}  // namespace throngdb
