#pragma once

#include <atomic>

namespace throngdb::inline base_layer {

// Raises `target` to `value`, and writes nothing if it is already as high.
template <typename T>
void RaiseTo(std::atomic<T>& target, T value) {
  T seen = target.load();
  while (seen < value && !target.compare_exchange_weak(seen, value)) {
  }
}

}  // namespace throngdb::inline base_layer
