#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/arena.h"

namespace throngdb::inline base_layer {

// A byte buffer that grows inside an arena, and is meant to be refilled many times.
class ArenaString {
 public:
  explicit ArenaString(Arena& arena) : arena_(&arena) {}

  std::string_view view() const { return {data_, size_}; }
  char* data() { return data_; }
  size_t size() const { return size_; }

  // Keeps the bytes that it had; any others are uninitialised.
  void Resize(size_t size) {
    if (size > capacity_) {
      capacity_ = std::max({size, 2 * capacity_, size_t{32}});
      char* grown = arena_->Allocate(capacity_);
      if (size_ > 0) std::memcpy(grown, data_, size_);
      data_ = grown;
    }
    size_ = size;
  }

  void Append(std::string_view bytes) {
    if (bytes.empty()) return;
    Resize(size_ + bytes.size());
    std::memcpy(data_ + size_ - bytes.size(), bytes.data(), bytes.size());
  }

  void Assign(std::string_view bytes) {
    size_ = 0;
    Append(bytes);
  }

 private:
  Arena* arena_;
  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace throngdb::inline base_layer
