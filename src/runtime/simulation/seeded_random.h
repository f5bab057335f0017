#pragma once

#include <cstdint>

namespace throngdb::inline runtime_layer {

// SplitMix64. Unlike the standard distributions, it gives the same choices on every platform, so a
// simulation's seed replays anywhere.
class SeededRandom {
 public:
  explicit SeededRandom(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  uint64_t Below(uint64_t bound) { return Next() % bound; }
  bool OneIn(uint64_t odds) { return Below(odds) == 0; }

 private:
  uint64_t state_;
};

}  // namespace throngdb::inline runtime_layer
