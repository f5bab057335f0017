// GROUP BY and aggregates. Groups live in a hash table until memory is full. The rows of further
// groups are sorted, and aggregated afterwards, one group at a time.

#include <memory>
#include <string>

#include "base/bytes.h"
#include "executor/expression/key_encoder.h"
#include "executor/operators/builders.h"
#include "executor/spill/key_table.h"
#include "executor/spill/packed_row.h"
#include "executor/spill/sorter.h"

namespace throngdb::inline executor_layer {
namespace {

// What precedes a group's aggregate states.
struct Group {
  char* states() { return reinterpret_cast<char*>(this + 1); }

  const char* carried;  // Packed.
  uint64_t number;      // Groups are finished in this order.
};

// The arguments of a DISTINCT or ordered aggregate, for all groups, sorted by group first.
class SortedArguments {
 public:
  SortedArguments(PlanFrame& frame, const AggregateCall& call, std::span<Expr* const> arguments)
      : order_(frame, call.order),
        values_(frame, call.distinct ? arguments : std::span<Expr* const>(), /*collated=*/true),
        sorter_(frame.session.spill_space()),
        distinct_(call.distinct) {}

  void Clear() {
    sorter_.Clear();
    reading_ = false;
  }

  void Add(const Group& group, std::span<const Value> arguments, Arena& arena) {
    key_.clear();
    AppendBigEndian(key_, group.number);
    order_.AppendTo(key_, arena);
    values_.AppendTo(key_, arguments);
    sorter_.Add(key_, packed::WriteRow(arguments, packing_));
  }

  // False once the group has no more.
  bool Next(const Group& group, std::span<Value> arguments) {
    if (!std::exchange(reading_, true)) {
      sorter_.Finish();
      key_.clear();
      consumed_ = true;
    }
    while (true) {
      if (std::exchange(consumed_, false)) has_record_ = sorter_.Next();
      if (!has_record_ || LoadBigEndian<uint64_t>(sorter_.key().data()) != group.number)
        return false;
      consumed_ = true;
      if (distinct_) {
        if (sorter_.key() == key_) continue;
        key_ = sorter_.key();
      }
      packed::ReadRow(sorter_.payload().data(), arguments);
      return true;
    }
  }

 private:
  KeyEncoder order_;
  KeyEncoder values_;
  Sorter sorter_;
  std::string key_;
  std::string packing_;
  bool distinct_;
  bool reading_ = false;
  bool has_record_ = false;
  bool consumed_ = false;
};

class Accumulator {
 public:
  Accumulator(PlanFrame& frame, const AggregateCall& call, size_t state_offset)
      : frame_(frame),
        call_(call),
        function_(*call.call->function),
        direct_(std::span(call.call->args).first(function_.direct_arguments.value_or(0))),
        aggregated_(std::span(call.call->args).subspan(direct_.size())),
        arguments_(frame.arena.NewArray<Value>(aggregated_.size())),
        state_offset_(state_offset),
        sorted_(call.distinct || !call.order.empty()
                    ? frame.arena.New<SortedArguments>(frame, call, aggregated_)
                    : nullptr) {}

  void Clear() {
    if (sorted_ != nullptr) sorted_->Clear();
  }

  void AddRow(Group& group, Arena& state_arena, Arena& scratch) {
    if (!Holds(frame_, call_.filter, scratch)) return;
    if (!EvaluateAll(frame_, aggregated_, arguments_.data(), scratch) && function_.strict) return;
    if (sorted_ != nullptr) {
      sorted_->Add(group, arguments_, scratch);
    } else {
      Step(group, state_arena);
    }
  }

  void AddSortedRows(Group& group, Arena& state_arena, Arena& scratch) {
    if (sorted_ == nullptr) return;
    frame_.context.arena = &scratch;
    while (sorted_->Next(group, arguments_)) {
      scratch.Reset();
      Step(group, state_arena);
    }
  }

  void Finish(Group& group, Arena& arena) {
    const std::span<Value> direct = arena.NewArray<Value>(direct_.size());
    const bool none_null = EvaluateAll(frame_, direct_, direct.data(), arena);
    frame_.slots[call_.result] =
        none_null || !function_.strict
            ? function_.aggregate->finish(group.states() + state_offset_,
                                          {frame_.context, *call_.call->site, direct})
            : Value::Null();
  }

 private:
  void Step(Group& group, Arena& state_arena) {
    function_.aggregate->step(group.states() + state_offset_, state_arena,
                              {frame_.context, *call_.call->site, arguments_});
  }

  PlanFrame& frame_;
  const AggregateCall& call_;
  const Function& function_;
  std::span<Expr* const> direct_;
  std::span<Expr* const> aggregated_;
  std::span<Value> arguments_;
  size_t state_offset_;
  SortedArguments* sorted_;
};

class Aggregation : public Operator {
 public:
  Aggregation(PlanFrame& frame, const AggregateNode& node)
      : Operator(frame, node),
        carried_(node.carried),
        input_(BuildInput()),
        accumulators_(frame.arena.NewArray<Accumulator*>(node.aggregates.size())) {
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      const AggregateCall& call = node.aggregates[i];
      accumulators_[i] = frame.arena.New<Accumulator>(frame, call, group_bytes_ - sizeof(Group));
      group_bytes_ += (call.call->function->aggregate->state_bytes + 7) / 8 * 8;
    }
  }

 protected:
  Operator& input() const { return input_; }
  size_t group_bytes() const { return group_bytes_; }

  void ForgetSortedArguments() {
    for (Accumulator* accumulator : accumulators_) accumulator->Clear();
  }

  // A group that is alone in `arena`.
  Group& OnlyGroup(Arena& arena) {
    arena.Reset();
    ForgetSortedArguments();
    return *reinterpret_cast<Group*>(arena.NewArray<char>(group_bytes_).data());
  }

  void AddRow(Group& group, Arena& state_arena) {
    if (group.carried == nullptr && !carried_.empty()) {
      group.carried = state_arena.Copy(frame().Save(carried_, packing_)).data();
    }
    for (Accumulator* accumulator : accumulators_)
      accumulator->AddRow(group, state_arena, scratch());
    CheckGrowth(state_arena);
  }

  void Finish(Group& group, Arena& state_arena) {
    for (Accumulator* accumulator : accumulators_) {
      accumulator->AddSortedRows(group, state_arena, scratch());
    }
    CheckGrowth(state_arena);
    if (group.carried != nullptr) {
      frame().Restore(carried_, group.carried);
    } else {
      frame().SetNull(carried_);
    }
    for (Accumulator* accumulator : accumulators_) accumulator->Finish(group, scratch());
  }

 private:
  static void CheckGrowth(const Arena& state_arena) {
    RequireMemory(state_arena.reserved_bytes(), "the states of aggregates");
  }

  std::span<const Slot> carried_;
  Operator& input_;
  std::span<Accumulator*> accumulators_;
  size_t group_bytes_ = sizeof(Group);
  std::string packing_;
};

class PlainAggregation final : public Aggregation {
 public:
  PlainAggregation(PlanFrame& frame, const AggregateNode& node)
      : Aggregation(frame, node), states_(frame.arena) {}

 private:
  void Restart() override { given_ = false; }

  bool Produce() override {
    if (std::exchange(given_, true)) return false;
    Group& group = OnlyGroup(states_);
    for (input().Start(); input().Next();) {
      scratch().Reset();
      AddRow(group, states_);
    }
    Finish(group, states_);
    return true;
  }

  RowArena states_;
  bool given_ = false;
};

class GroupedAggregation final : public Aggregation {
 public:
  GroupedAggregation(PlanFrame& frame, const AggregateNode& node)
      : Aggregation(frame, node),
        key_(frame, node.keys),
        space_(frame.session.spill_space()),
        groups_(group_bytes()),
        late_rows_(space_) {}

 private:
  static Group& GroupOf(KeyTable::Entry* entry) {
    return *reinterpret_cast<Group*>(entry->payload());
  }

  void Restart() override {
    groups_.Clear();
    late_rows_.Clear();
    ForgetSortedArguments();
    std::string packing;
    for (input().Start(); input().Next();) {
      const std::string_view key = key_.Encode(FreshScratch());
      if (Group* group = FindGroup(key)) {
        AddRow(*group, groups_.arena());
      } else {
        late_rows_.Add(key, frame().Save(input().node().outputs, packing));
      }
    }
    unfinished_ = groups_.first();
    late_rows_.Finish();
    has_late_row_ = late_rows_.Next();
  }

  // Null if the group is new and there is no room for it.
  Group* FindGroup(std::string_view key) {
    if (groups_.memory_bytes() > space_.memory_bytes) {
      KeyTable::Entry* entry = groups_.Find(key);
      return entry != nullptr ? &GroupOf(entry) : nullptr;
    }
    bool inserted = false;
    Group& group = GroupOf(groups_.FindOrInsert(key, inserted));
    if (inserted) group.number = groups_.size();
    return &group;
  }

  bool Produce() override {
    YieldPoint();
    if (unfinished_ != nullptr) {
      Finish(GroupOf(std::exchange(unfinished_, unfinished_->next())), groups_.arena());
      return true;
    }
    if (!has_late_row_) return false;
    Group& group = OnlyGroup(late_states_);
    late_key_ = late_rows_.key();
    for (; has_late_row_ && late_rows_.key() == late_key_; has_late_row_ = late_rows_.Next()) {
      scratch().Reset();
      frame().Restore(input().node().outputs, late_rows_.payload().data());
      AddRow(group, late_states_);
    }
    Finish(group, late_states_);
    return true;
  }

  KeyEncoder key_;
  SpillSpace space_;
  KeyTable groups_;
  KeyTable::Entry* unfinished_ = nullptr;

  Sorter late_rows_;
  Arena late_states_;
  std::string late_key_;
  bool has_late_row_ = false;
};

}  // namespace

Operator* BuildAggregate(PlanFrame& frame, const AggregateNode& node) {
  if (node.keys.empty()) return frame.arena.New<PlainAggregation>(frame, node);
  return frame.arena.New<GroupedAggregation>(frame, node);
}

}  // namespace throngdb::inline executor_layer
