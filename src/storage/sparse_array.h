#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

namespace throngdb {

// An array of atomics, all zero at first, that grows without moving. A read is two loads.
// Any thread may call.
template <typename T>
class SparseArray {
 public:
  SparseArray() = default;
  SparseArray(const SparseArray&) = delete;
  SparseArray& operator=(const SparseArray&) = delete;
  ~SparseArray() {
    for (auto& chunk : chunks_) delete[] chunk.load();
  }

  T Get(uint32_t index) const {
    const Place place = PlaceOf(index);
    const std::atomic<T>* chunk = chunks_[place.chunk].load();
    return chunk == nullptr ? T{} : chunk[place.offset].load();
  }

  // May allocate, the first time that an index of this magnitude is used.
  std::atomic<T>& At(uint32_t index) {
    const Place place = PlaceOf(index);
    std::atomic<T>* chunk = chunks_[place.chunk].load();
    if (chunk == nullptr) {
      auto* made = new std::atomic<T>[kFirstChunkSize << place.chunk]();
      if (chunks_[place.chunk].compare_exchange_strong(chunk, made)) {
        chunk = made;
      } else {
        delete[] made;
      }
    }
    return chunk[place.offset];
  }

 private:
  static constexpr int kFirstChunkBits = 6;
  static constexpr uint64_t kFirstChunkSize = 1 << kFirstChunkBits;

  struct Place {
    int chunk;
    uint64_t offset;
  };

  // Each chunk is twice as long as the one before.
  static Place PlaceOf(uint32_t index) {
    const uint64_t shifted = index + kFirstChunkSize;
    const int top_bit = 63 - std::countl_zero(shifted);
    return {top_bit - kFirstChunkBits, shifted - (uint64_t{1} << top_bit)};
  }

  std::array<std::atomic<std::atomic<T>*>, 33 - kFirstChunkBits> chunks_{};
};

}  // namespace throngdb
