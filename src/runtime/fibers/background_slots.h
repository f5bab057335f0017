#pragma once

#include <array>
#include <atomic>

#include "base/check.h"
#include "runtime/runtime.h"

namespace throngdb::inline runtime_layer {

// Hands out the numbers below kBackgroundSlots, to any thread.
class BackgroundSlots {
 public:
  int Take() {
    for (int slot = 0; slot < kBackgroundSlots; ++slot) {
      if (!taken_[slot].exchange(true)) return slot;
    }
    Panic("too many background threads");
  }
  void GiveBack(int slot) { taken_[slot] = false; }

 private:
  std::array<std::atomic<bool>, kBackgroundSlots> taken_{};
};

}  // namespace throngdb::inline runtime_layer
