#pragma once

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <new>

namespace throngdb::inline storage_layer {

// An array of atomics, all zero at first, that grows without moving. A read is two loads.
// Any thread may call.
template <typename T>
class SparseArray {
 public:
  SparseArray() = default;
  SparseArray(const SparseArray&) = delete;
  SparseArray& operator=(const SparseArray&) = delete;
  ~SparseArray() {
    for (size_t number = 0; number < chunks_.size(); ++number) Free(chunks_[number], number);
  }

  T Get(uint32_t index) const {
    const Place place = PlaceOf(index);
    const std::atomic<T>* chunk = chunks_[place.chunk].load();
    return chunk == nullptr ? T{} : chunk[place.offset].load();
  }

  void PrefetchStart() const { __builtin_prefetch(chunks_[0].load()); }

  // May allocate, the first time that an index of this magnitude is used.
  std::atomic<T>& At(uint32_t index) {
    const Place place = PlaceOf(index);
    std::atomic<T>* chunk = chunks_[place.chunk].load();
    if (chunk == nullptr) {
      std::atomic<T>* made = Allocate(place.chunk);
      if (chunks_[place.chunk].compare_exchange_strong(chunk, made)) {
        chunk = made;
      } else {
        Free(made, place.chunk);
      }
    }
    return chunk[place.offset];
  }

 private:
  static constexpr int kFirstChunkBits = 6;
  static constexpr uint64_t kFirstChunkSize = 1 << kFirstChunkBits;
  // From this chunk on, only the parts in use take memory.
  static constexpr size_t kFirstMappedChunk = 12;

  struct Place {
    size_t chunk;
    uint64_t offset;
  };

  // Each chunk is twice as long as the one before.
  static Place PlaceOf(uint32_t index) {
    const uint64_t shifted = index + kFirstChunkSize;
    const int top_bit = 63 - std::countl_zero(shifted);
    return {static_cast<size_t>(top_bit - kFirstChunkBits), shifted - (uint64_t{1} << top_bit)};
  }

  static size_t ChunkBytes(size_t number) {
    return (kFirstChunkSize << number) * sizeof(std::atomic<T>);
  }

  static std::atomic<T>* Allocate(size_t number) {
    if (number < kFirstMappedChunk) return new std::atomic<T>[kFirstChunkSize << number]();
    void* zeros = mmap(nullptr, ChunkBytes(number), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeros == MAP_FAILED) throw std::bad_alloc();
    return static_cast<std::atomic<T>*>(zeros);
  }

  static void Free(std::atomic<T>* chunk, size_t number) {
    if (number < kFirstMappedChunk) {
      delete[] chunk;
    } else if (chunk != nullptr) {
      munmap(chunk, ChunkBytes(number));
    }
  }

  std::array<std::atomic<std::atomic<T>*>, 33 - kFirstChunkBits> chunks_{};
};

}  // namespace throngdb::inline storage_layer
