// How work on one long value shares its worker.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "runtime/fibers/fiber.h"

namespace throngdb::builtin {

// Makes the next YieldPoint read the clock. Its callers take each round of theirs to be short.
inline void NoteLongWork() { internal::thread_state.calls_until_clock_check = 0; }

// Yields, and may throw, once for each stride of work, so a short value never does either.
class Pace {
 public:
  static constexpr size_t kStrideBytes = size_t{16} << 10;

  void Step(size_t bytes = 1) {
    bytes_ += bytes;
    if (bytes_ >= kStrideBytes) [[unlikely]] {
      bytes_ = 0;
      NoteLongWork();
      YieldPoint();
    }
  }

 private:
  size_t bytes_ = 0;
};

// Visits the bytes in order, a stride at a time. A piece may end inside a character.
template <typename Visit>
void ForEachPiece(std::string_view bytes, Visit visit) {
  for (Pace pace; !bytes.empty();) {
    const size_t size = std::min(bytes.size(), Pace::kStrideBytes);
    visit(bytes.substr(0, size));
    bytes.remove_prefix(size);
    pace.Step(size);
  }
}

}  // namespace throngdb::builtin
