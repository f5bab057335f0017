// Sees every write of code that was compiled for ThreadSanitizer, by standing in for its runtime.
// There is one tracker, for a simulation on one thread.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace throngdb::sharing {

// Only writes by workers are counted. Those of background threads still take a line away.
struct LineCounts {
  uint64_t writes = 0;
  uint64_t foreign_writes = 0;  // Another worker or thread wrote the line last.
  std::string writer;           // The function that made the last foreign write.
};

struct Counts {
  uint64_t foreign_writes = 0;
  // The lines with the most foreign writes, in that order.
  std::vector<LineCounts> hottest;
};

// Starts to note who wrote each line last. `simulator` is a heap object whose writes do not count.
void Watch(int worker_count, const void* simulator);
// Gives what has been counted since the last call. Writing it down is not counted.
void TakeCounts(Counts& counts);
// Increments a counter of the measurement itself.
int CountUnseen(int& counter);
void StopWatching();

}  // namespace throngdb::sharing
