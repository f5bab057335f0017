// Window functions, over one stored partition at a time.

#include <algorithm>
#include <string>

#include "executor/expression/key_encoder.h"
#include "executor/operators/builders.h"
#include "executor/operators/window_frame.h"
#include "executor/spill/row_store.h"

namespace throngdb::inline executor_layer {
namespace {

// One call, with its arguments at every row of the partition.
class WindowCall final : private WindowPartition {
 public:
  WindowCall(PlanFrame& frame, const AggregateCall& call, const FrameFinder& finder)
      : frame_(frame),
        call_(call),
        function_(*call.call->function),
        finder_(finder),
        stored_(frame.session.spill_space()),
        reader_(stored_),
        row_(frame.arena.NewArray<Value>(call.call->args.size() + 1)),
        arguments_(row_.subspan(1)) {}

  void BeginPartition() {
    stored_.Clear();
    state_ = nullptr;
  }

  // A stored row starts with whether an aggregate takes it in.
  void AddRow(Arena& arena) {
    if (!is_aggregate() && arguments_.empty()) return;
    std::ranges::fill(arguments_, Value::Null());
    row_[0] = Value::Bool(
        Holds(frame_, call_.filter, arena) &&
        (EvaluateAll(frame_, call_.call->args, arguments_.data(), arena) || !function_.strict));
    stored_.Append(row_);
  }

  void Compute(const WindowPlace& place, Arena& arena) {
    frame_.slots[call_.result] = is_aggregate() ? Aggregate(arena) : Invoke(place, arena);
  }

 private:
  bool is_aggregate() const { return function_.aggregate != nullptr; }

  Value Invoke(const WindowPlace& place, Arena& arena) {
    rows = place.rows;
    current = place.current;
    peers_begin = place.peers_begin;
    peers_end = place.peers_end;
    peer_group = place.peer_group;
    frame_.context.arena = &arena;
    const std::span<Value> arguments = arena.NewArray<Value>(arguments_.size());
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = Argument(i, current);
    return function_.window(*this, {frame_.context, *call_.call->site, arguments});
  }

  Value Argument(size_t index, int64_t row) override {
    reader_.Read(row, row_);
    return frame_.context.arena->Copy(arguments_[index]);
  }

  int64_t FrameRow(int64_t distance, bool from_end) override {
    const std::span<const RowRange> ranges = finder_.ranges();
    for (size_t i = 0; i < ranges.size(); ++i) {
      const RowRange range = ranges[from_end ? ranges.size() - 1 - i : i];
      if (distance < range.end - range.begin) {
        return from_end ? range.end - 1 - distance : range.begin + distance;
      }
      distance -= range.end - range.begin;
    }
    return -1;
  }

  // A frame that has only grown at its end continues from the state of the one before.
  Value Aggregate(Arena& arena) {
    const std::span<const RowRange> ranges = finder_.ranges();
    const bool continues = state_ != nullptr && ranges.size() == 1 &&
                           ranges[0].begin == aggregated_.begin && ranges[0].end >= aggregated_.end;
    if (continues) {
      Step({aggregated_.end, ranges[0].end});
    } else {
      state_arena_.Reset();
      state_ = state_arena_.NewArray<char>(function_.aggregate->state_bytes).data();
      for (const RowRange range : ranges) Step(range);
    }
    aggregated_ = ranges.size() == 1 ? ranges[0] : RowRange{-1, -1};
    frame_.context.arena = &arena;
    return function_.aggregate->finish(state_, {frame_.context, *call_.call->site, {}});
  }

  void Step(RowRange range) {
    frame_.context.arena = &step_arena_;
    for (int64_t row = range.begin; row < range.end; ++row) {
      YieldPoint();
      reader_.Read(row, row_);
      if (!row_[0].AsBool()) continue;
      step_arena_.Reset();
      function_.aggregate->step(state_, state_arena_,
                                {frame_.context, *call_.call->site, arguments_});
      RequireMemory(state_arena_.reserved_bytes(), "the state of an aggregate");
    }
  }

  PlanFrame& frame_;
  const AggregateCall& call_;
  const Function& function_;
  const FrameFinder& finder_;
  RowStore stored_;
  RowStore::Reader reader_;
  std::span<Value> row_;
  std::span<Value> arguments_;

  Arena state_arena_;
  Arena step_arena_;
  char* state_ = nullptr;
  RowRange aggregated_;
};

class Window final : public Operator {
 public:
  Window(PlanFrame& frame, const WindowNode& node)
      : Operator(frame, node),
        input_(BuildInput()),
        partition_key_(frame, node.partition),
        order_key_(frame, node.order),
        finder_(frame, node),
        calls_(frame.arena.NewArray<WindowCall*>(node.calls.size())),
        rows_(frame.session.spill_space()),
        reader_(rows_),
        next_partitions_row_(frame.arena.NewArray<Value>(input_.node().outputs.size())) {
    for (size_t i = 0; i < calls_.size(); ++i) {
      calls_[i] = frame.arena.New<WindowCall>(frame, node.calls[i], finder_);
    }
  }

 private:
  void Restart() override {
    finder_.Start();
    place_ = {};
    input_.Start();
    PullRow();
    SetRowAside();
  }

  bool Produce() override {
    if (++place_.current >= place_.rows) {
      if (!has_row_) return false;
      LoadPartition();
    }
    YieldPoint();
    frame().Restore(input_.node().outputs, reader_.ReadPacked(place_.current));
    finder_.Advance(place_, scratch());
    for (WindowCall* call : calls_) call->Compute(place_, scratch());
    return true;
  }

  bool PullRow() { return has_row_ = input_.Next(); }

  // The input must find its slots as it left them.
  void SetRowAside() {
    const std::vector<Slot>& outputs = input_.node().outputs;
    for (size_t i = 0; i < outputs.size(); ++i) next_partitions_row_[i] = frame().slots[outputs[i]];
  }

  void LoadPartition() {
    const std::vector<Slot>& outputs = input_.node().outputs;
    for (size_t i = 0; i < outputs.size(); ++i) frame().slots[outputs[i]] = next_partitions_row_[i];
    rows_.Clear();
    finder_.BeginPartition();
    for (WindowCall* call : calls_) call->BeginPartition();

    partition_ = partition_key_.Encode(scratch());
    AddRow();
    while (PullRow() && partition_key_.Encode(FreshScratch()) == partition_) AddRow();
    SetRowAside();
    place_ = {.rows = static_cast<int64_t>(rows_.size())};
  }

  void AddRow() {
    const std::string_view order = order_key_.Encode(scratch());
    const bool starts_peer_group = rows_.size() == 0 || order != peer_group_;
    if (starts_peer_group) peer_group_ = order;
    finder_.AddRow(starts_peer_group, scratch());
    for (WindowCall* call : calls_) call->AddRow(scratch());
    rows_.AppendPacked(frame().Save(input_.node().outputs, packing_));
  }

  Operator& input_;
  KeyEncoder partition_key_;
  KeyEncoder order_key_;
  FrameFinder finder_;
  std::span<WindowCall*> calls_;

  RowStore rows_;
  RowStore::Reader reader_;
  WindowPlace place_;
  std::string partition_;
  std::string peer_group_;
  std::string packing_;

  std::span<Value> next_partitions_row_;
  bool has_row_ = false;
};

}  // namespace

Operator* BuildWindow(PlanFrame& frame, const WindowNode& node) {
  return frame.arena.New<Window>(frame, node);
}

}  // namespace throngdb::inline executor_layer
