#pragma once

#include <utility>

#include "runtime/fibers/job.h"

namespace throngdb::inline runtime_layer {

// First in, first out. A job is in at most one queue.
class JobQueue {
 public:
  bool empty() const { return first_ == nullptr; }

  void Push(internal::Job& job) {
    job.next_job = nullptr;
    (empty() ? first_ : last_->next_job) = &job;
    last_ = &job;
  }
  internal::Job& Pop() { return *std::exchange(first_, first_->next_job); }

 private:
  internal::Job* first_ = nullptr;
  internal::Job* last_ = nullptr;
};

}  // namespace throngdb::inline runtime_layer
