#pragma once

#include <cstddef>

namespace throngdb::inline base_layer {

inline constexpr size_t kCacheLineBytes = 64;

inline void PrefetchBytes(const char* bytes, size_t size) {
  for (size_t offset = 0; offset < size; offset += kCacheLineBytes)
    __builtin_prefetch(bytes + offset);
}

// Starts to load a whole object into the cache.
template <typename T>
void Prefetch(const T* object) {
  PrefetchBytes(reinterpret_cast<const char*>(object), sizeof(T));
}

}  // namespace throngdb::inline base_layer
