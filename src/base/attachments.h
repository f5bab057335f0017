#pragma once

#include <array>
#include <cstddef>

#include "base/check.h"

namespace throngdb::inline base_layer {

// A few objects, found by their type. They pass through code that cannot name those types.
class Attachments {
 public:
  // The object must outlive every use.
  template <typename T>
  void Add(T& object) {
    for (Entry& entry : entries_) {
      if (entry.type != nullptr) continue;
      entry = {&tag<T>, &object};
      return;
    }
    THRONG_CHECK(false);
  }

  // Null if there is none.
  template <typename T>
  T* Find() const {
    for (const Entry& entry : entries_) {
      if (entry.type == &tag<T>) return static_cast<T*>(entry.object);
    }
    return nullptr;
  }

 private:
  static constexpr size_t kCapacity = 3;

  struct Entry {
    const char* type = nullptr;
    void* object = nullptr;
  };

  // Its address stands for the type. A linker could fold constants into one.
  template <typename T>
  static inline char tag = 0;

  std::array<Entry, kCapacity> entries_{};
};

}  // namespace throngdb::inline base_layer
