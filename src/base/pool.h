#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace throngdb::inline base_layer {

// One worker's spare objects. Connections borrow them only while they work, so the few in use stay
// in the processor's cache however many clients there are. `T::Clear` readies one for reuse.
template <typename T>
class Pool {
 public:
  struct GiveBack {
    void operator()(T* object) const {
      std::unique_ptr<T> owned(object);
      owned->Clear();
      if (pool->spare_.size() < kMaxSpare) pool->spare_.push_back(std::move(owned));
    }
    Pool* pool;
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  Pool() { spare_.reserve(kMaxSpare); }

  Loan Borrow() {
    if (spare_.empty()) return Loan(new T, GiveBack{this});
    Loan loan(spare_.back().release(), GiveBack{this});
    spare_.pop_back();
    return loan;
  }

 private:
  static constexpr size_t kMaxSpare = 256;

  std::vector<std::unique_ptr<T>> spare_;
};

}  // namespace throngdb::inline base_layer
