#pragma once

#include <cstddef>

namespace throngdb {

// Starts to load a whole object into the cache.
template <typename T>
void Prefetch(const T* object) {
  constexpr size_t kLineBytes = 64;
  for (size_t offset = 0; offset < sizeof(T); offset += kLineBytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(object) + offset);
  }
}

}  // namespace throngdb
