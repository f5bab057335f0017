#include "executor/index_keys.h"

#include <array>

#include "executor/expression/evaluate.h"
#include "table/cursor.h"

namespace throngdb::inline executor_layer {

IndexedValues::IndexedValues(PlanFrame& frame, const IndexKeys& keys, Arena& arena)
    : session_(frame.session), index_(*keys.index), exists_(Holds(frame, keys.predicate, arena)) {
  if (!exists_) return;
  values_ = arena.NewArray<Value>(keys.keys.size());
  has_null_ = !EvaluateAll(frame, keys.keys, values_.data(), arena);
}

std::string_view IndexedValues::Key() const {
  std::string& key = session_.EmptyKeyBuffer();
  for (size_t i = 0; i < values_.size(); ++i) index_.keys[i].AppendTo(key, values_[i]);
  return key;
}

std::vector<std::string> IndexedValues::ListedKeys() const {
  return index_.method->scheme->keys_of(index_.parts, values_);
}

bool SlotWitness::Confirms(RowId row, const IndexKey& key) {
  alignas(8) std::array<char, 1024> buffer;
  Arena arena(buffer);
  const ArenaScope scope(frame_.context);
  const std::span<Value> other = arena.NewArray<Value>(slots_.size());
  Transaction& transaction = frame_.transaction;
  if (!FetchRow(transaction, transaction.BeginCommandAtLatest(), table_, row, {other}, arena))
    return false;
  std::ranges::swap_ranges(other, slots_);
  const IndexedValues entry(frame_, keys_, arena);
  const bool has_key = entry.exists() && entry.Key() == key.key;
  std::ranges::copy(other, slots_.begin());
  return has_key;
}

}  // namespace throngdb::inline executor_layer
