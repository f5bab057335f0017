#include "executor/expression/key_encoder.h"

#include "executor/expression/evaluate.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr char kNullFirst = 0;
constexpr char kNotNull = 1;

}  // namespace

KeyEncoder::KeyEncoder(PlanFrame& frame, std::span<const SortKey> keys)
    : frame_(frame), parts_(frame.arena.NewArray<Part>(keys.size())) {
  for (size_t i = 0; i < keys.size(); ++i) {
    parts_[i] = {.value = keys[i].value,
                 .order = {*frame.context.types, keys[i].value->type, keys[i].value->collation},
                 .descending = keys[i].descending,
                 .nulls_first = keys[i].nulls_first};
  }
}

KeyEncoder::KeyEncoder(PlanFrame& frame, std::span<Expr* const> keys, bool collated)
    : frame_(frame), parts_(frame.arena.NewArray<Part>(keys.size())) {
  for (size_t i = 0; i < keys.size(); ++i) {
    parts_[i] = {.value = keys[i], .order = ValueOrder(OrderingOf(frame.context, keys[i]->type))};
    if (collated) parts_[i].order = {*frame.context.types, keys[i]->type, keys[i]->collation};
  }
}

KeyEncoder::KeyEncoder(PlanFrame& frame, std::span<const Slot> keys)
    : frame_(frame), parts_(frame.arena.NewArray<Part>(keys.size())) {
  for (size_t i = 0; i < keys.size(); ++i) {
    parts_[i] = {.slot = keys[i],
                 .order = ValueOrder(OrderingOf(frame.context, frame.plan.slots[keys[i]].type))};
  }
}

void KeyEncoder::Append(std::string& key, const Part& part, Value value) {
  if (value.is_null()) {
    key.push_back(part.nulls_first ? kNullFirst : kNullLast);
    has_null_ = true;
    return;
  }
  key.push_back(kNotNull);
  const size_t start = key.size();
  part.order.AppendKey(value, key);
  if (!part.descending) return;
  for (char& byte : std::span(key).subspan(start)) byte = static_cast<char>(~byte);
}

void KeyEncoder::AppendTo(std::string& key, Arena& arena) {
  has_null_ = false;
  for (const Part& part : parts_) {
    Append(key, part,
           part.value != nullptr ? Evaluate(frame_, *part.value, arena) : frame_.slots[part.slot]);
  }
}

void KeyEncoder::AppendTo(std::string& key, std::span<const Value> values) {
  has_null_ = false;
  for (size_t i = 0; i < parts_.size(); ++i) Append(key, parts_[i], values[i]);
}

}  // namespace throngdb::inline executor_layer
