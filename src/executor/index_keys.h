#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "executor/frame.h"
#include "table/table.h"

namespace throngdb::inline executor_layer {

// Whether functions decide the index's entries, which may then be stale: see KeyWitness.
inline bool IsComputed(const IndexKeys& index) {
  return index.predicate != nullptr ||
         std::ranges::any_of(index.index->keys,
                             [](const KeyColumn& key) { return key.column < 0; });
}

// The values that one index has for the row in a frame's slots.
class IndexedValues {
 public:
  // New bytes go to `arena`.
  IndexedValues(PlanFrame& frame, const IndexKeys& keys, Arena& arena);

  // False if the index, being partial, leaves the row out. The rest then mean nothing.
  bool exists() const { return exists_; }
  std::span<const Value> values() const { return values_; }
  // Whether another row with the same key would break the index.
  bool must_be_unique() const { return index_.unique && (index_.nulls_not_distinct || !has_null_); }

  // It lies in the session's key buffer.
  std::string_view Key() const;
  // Instead, if the method has a `KeyScheme`. In order.
  std::vector<std::string> ListedKeys() const;

 private:
  StatementContext& session_;
  const Index& index_;
  std::span<Value> values_;
  bool exists_;
  bool has_null_ = false;
};

// It borrows `slots`, which are those that `keys` reads, and puts their values back.
class SlotWitness final : public KeyWitness {
 public:
  SlotWitness(PlanFrame& frame, const IndexKeys& keys, const TableRef& table,
              std::span<Value> slots)
      : frame_(frame), keys_(keys), table_(table), slots_(slots) {}

  bool Confirms(RowId row, const IndexKey& key) override;

 private:
  PlanFrame& frame_;
  const IndexKeys& keys_;
  const TableRef& table_;
  std::span<Value> slots_;
};

}  // namespace throngdb::inline executor_layer
