#include "executor/constraints/check_queue.h"

#include "executor/spill/packed_row.h"

namespace throngdb::inline executor_layer {

void CheckQueue::Add(const PendingCheck& check) {
  row_ = {Value::Int(check.constraint), Value::Int(Raw(check.kind)),
          Value::Int(static_cast<int64_t>(check.row)), Value::Int(std::ssize(check.keys))};
  row_.insert(row_.end(), check.keys.begin(), check.keys.end());
  rows_.Append(row_);
}

PendingCheck CheckQueue::Read(uint64_t index, Arena& arena) {
  const char* from = reader_.ReadPacked(index);
  const auto next = [&from] {
    Value value;
    from = packed::Read(from, value);
    return value;
  };
  PendingCheck check{.constraint = static_cast<Oid>(next().AsInt()),
                     .kind = static_cast<CheckKind>(next().AsInt()),
                     .row = static_cast<RowId>(next().AsInt())};
  const std::span<Value> keys = arena.NewArray<Value>(next().AsInt());
  for (Value& key : keys) key = arena.Copy(next());
  check.keys = keys;
  return check;
}

}  // namespace throngdb::inline executor_layer
