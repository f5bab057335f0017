#pragma once

#include <cstdint>

namespace throngdb::internal {

// An entry of a worker's run queue.
struct Job {
  enum class Kind : uint8_t { kSocket, kFiber, kFunction };

  Job* next_job = nullptr;
  Kind job_kind = Kind::kSocket;
};

}  // namespace throngdb::internal
