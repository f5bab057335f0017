#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/value.h"

namespace throngdb::inline base_layer {

// Hands out memory that is all freed at once. For one thread at a time.
class Arena {
 public:
  Arena() = default;
  // Uses `first`, which is borrowed and aligned to 8 bytes, before it takes any heap memory.
  explicit Arena(std::span<char> first) : first_(first.first(first.size() & ~(kAlignment - 1))) {
    Rewind();
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { Release(); }

  // Uninitialised, and aligned to 8 bytes. Throws 54000 for more than a value can hold.
  char* Allocate(size_t bytes) {
    if (bytes >= static_cast<size_t>(end_ - next_)) return AllocateInNewBlock(bytes);
    return std::exchange(next_, next_ + RoundUp(bytes));
  }

  // Destructors run at Reset, newest object first.
  template <typename T, typename... Args>
  T* New(Args&&... args) {
    static_assert(alignof(T) <= kAlignment);
    if constexpr (std::is_trivially_destructible_v<T>) {
      return new (Allocate(sizeof(T))) T(std::forward<Args>(args)...);
    } else {
      char* record = Allocate(sizeof(Cleanup));
      T* object = new (Allocate(sizeof(T))) T(std::forward<Args>(args)...);
      cleanups_ =
          new (record) Cleanup{[](void* dead) { static_cast<T*>(dead)->~T(); }, object, cleanups_};
      return object;
    }
  }

  template <typename T>
  std::span<T> NewArray(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    T* first = reinterpret_cast<T*>(Allocate(sizeof(T) * count));
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  std::string_view Copy(std::string_view bytes) {
    char* copy = Allocate(bytes.size());
    if (!bytes.empty()) std::memcpy(copy, bytes.data(), bytes.size());
    return {copy, bytes.size()};
  }

  Value Copy(Value value) { return value.is_bytes() ? Value::Bytes(Copy(value.AsBytes())) : value; }

  // Frees everything, but keeps one small block so that steady use does not touch the heap.
  void Reset() {
    if (cleanups_ == nullptr && newest_ == nullptr) {
      next_ = first_.data();
    } else if (cleanups_ == nullptr && reserved_bytes_ == kFirstBlockBytes) {
      next_ = reinterpret_cast<char*>(newest_) + sizeof(Block);  // No block is smaller.
    } else {
      ResetKeepingOneBlock();
    }
  }

  // Frees everything and keeps nothing.
  void Release();

  size_t reserved_bytes() const { return reserved_bytes_; }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kFirstBlockBytes = 4096;

  struct Block {
    Block* previous;
    size_t bytes;
  };
  struct Cleanup {
    void (*destroy)(void*);
    void* object;
    Cleanup* previous;
  };

  static constexpr size_t RoundUp(size_t bytes) {
    return (bytes + kAlignment - 1) & ~(kAlignment - 1);
  }

  char* AllocateInNewBlock(size_t bytes);
  void Rewind() {
    next_ = first_.data();
    end_ = next_ + first_.size();
  }
  void ResetKeepingOneBlock();
  void RunCleanups();
  void FreeBlocksFrom(Block* block);

  std::span<char> first_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  Block* newest_ = nullptr;
  Cleanup* cleanups_ = nullptr;
  size_t reserved_bytes_ = 0;
};

}  // namespace throngdb::inline base_layer
