#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_set>
#include <vector>

#include "runtime/fibers/job_queue.h"
#include "runtime/fibers/timer.h"

namespace throngdb::inline runtime_layer {

class Fiber;
class Worker;

// One worker's fibers, and the jobs that wait for one. Only that worker may call.
//
// Every fiber may be waiting for what only a job without one can do: a COMMIT, a cancel request or
// a disconnection. So when jobs wait and no fiber comes back, the newest statements are
// interrupted. Posted functions cannot be interrupted, and fibers wait for them, so a few are kept
// for those.
class FiberPool {
 public:
  // Sockets get at most `limit` fibers.
  FiberPool(Worker& worker, size_t limit);
  FiberPool(const FiberPool&) = delete;
  FiberPool& operator=(const FiberPool&) = delete;
  ~FiberPool();

  // A fiber that is set to run the job. Null if the job has to wait; it is then kept here.
  Fiber* Lend(internal::Job& job, bool urgent);
  void TakeBack(Fiber& fiber);

  bool can_lend_to_waiting_job() const {
    return waiting_jobs_ != 0 &&
           idle_.size() > (waiting_functions_.empty() ? kKeptForFunctions : 0);
  }
  Fiber& LendToWaitingJob();

  bool has_unfinished_jobs() const { return all_.size() != idle_.size() || waiting_jobs_ != 0; }
  void DestroyIdleFibers();

 private:
  static constexpr size_t kKeptForFunctions = 2;

  // Maps stacks until more than `spare` are idle. False if it cannot.
  bool Grow(size_t spare, size_t limit);
  Fiber& Assign(internal::Job& job);
  void WatchWaitingJobs();
  void InterruptNewest();
  void Trim();
  void Unmap(size_t count);

  Worker& worker_;
  size_t limit_;
  std::unordered_set<Fiber*> all_;
  std::vector<std::unique_ptr<Fiber>> idle_;
  uint64_t loans_ = 0;
  size_t fewest_idle_since_trim_ = 0;
  Timer trim_timer_;

  JobQueue waiting_functions_;
  JobQueue waiting_urgent_;
  JobQueue waiting_ordinary_;
  size_t waiting_jobs_ = 0;
  int looks_without_progress_ = 0;
  Timer watch_timer_;
};

}  // namespace throngdb::inline runtime_layer
