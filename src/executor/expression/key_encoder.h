#pragma once

#include <span>
#include <string>
#include <string_view>

#include "executor/frame.h"
#include "types/core/value_order.h"

namespace throngdb::inline executor_layer {

// Turns the current row into bytes that sort, and are equal, as some of its values do. Two nulls
// are equal. No key is a proper prefix of another.
class KeyEncoder {
 public:
  // A key that starts with this has a null in its first column, sorted last.
  static constexpr char kNullLast = 2;

  KeyEncoder(PlanFrame& frame, std::span<const SortKey> keys);
  // These two sort text by its bytes, unless `collated`.
  KeyEncoder(PlanFrame& frame, std::span<Expr* const> keys, bool collated = false);
  KeyEncoder(PlanFrame& frame, std::span<const Slot> keys);

  // Valid until the next call. Intermediate values go to `arena`.
  std::string_view Encode(Arena& arena) {
    key_.clear();
    AppendTo(key_, arena);
    return key_;
  }
  void AppendTo(std::string& key, Arena& arena);
  // For values that are already computed.
  void AppendTo(std::string& key, std::span<const Value> values);

  // Of the key last encoded.
  bool has_null() const { return has_null_; }

 private:
  struct Part {
    const Expr* value = nullptr;  // Null pointer: `slot` has it.
    Slot slot = kNoSlot;
    ValueOrder order;
    bool descending = false;
    bool nulls_first = false;
  };

  void Append(std::string& key, const Part& part, Value value);

  PlanFrame& frame_;
  std::span<Part> parts_;
  std::string key_;
  bool has_null_ = false;
};

}  // namespace throngdb::inline executor_layer
