#include "executor/operators/window_frame.h"

#include <algorithm>

#include "executor/expression/evaluate.h"
#include "runtime/fibers/fiber.h"
#include "types/time/interval.h"

namespace throngdb::inline executor_layer {
namespace {

// Beyond any partition, and small enough to add to a row's number.
constexpr int64_t kLargestOffset = INT64_MAX / 4;

Error InvalidFrameOffset() {
  return Error(sqlstate::kInvalidPrecedingOrFollowingSize,
               "invalid preceding or following size in window function");
}

}  // namespace

FrameFinder::FrameFinder(PlanFrame& frame, const WindowNode& node)
    : frame_(frame), node_(node), positions_(frame.session.spill_space()) {
  edges_[0].bound = &node.frame.start;
  edges_[1].bound = &node.frame.end;
  edges_[1].is_end = true;
  for (Edge& edge : edges_) {
    if (edge.bound->position == nullptr) continue;
    edge.ordering = &OrderingOf(frame.context, edge.bound->position->type);
    edge.positions = RowStore::Reader(positions_);
    const Oid type = edge.bound->position->type;
    if (type != oid::kFloat8 && type != oid::kNumeric) continue;
    const ArenaScope scope(frame.context, frame.arena);
    edge.not_a_number = BuiltinType(type).Parse("NaN", frame.context);
  }
}

void FrameFinder::Start() {
  offset_bytes_.Reset();
  for (Edge& edge : edges_) {
    if (edge.bound->offset != nullptr) EvaluateOffset(edge);
  }
}

void FrameFinder::EvaluateOffset(Edge& edge) {
  const char* const which = edge.is_end ? "ending" : "starting";
  const Value offset = Evaluate(frame_, *edge.bound->offset, offset_bytes_);
  if (offset.is_null()) {
    throw Error(sqlstate::kNullValueNotAllowed, "frame {} offset must not be null", which);
  }
  edge.range_offset = offset;
  if (node_.frame.unit == WindowFrame::Unit::kRange) {
    edge.is_endless =
        edge.bound->offset->type == oid::kInterval && !builtin::Interval::From(offset).is_finite();
    return;
  }
  if (offset.AsInt() < 0) {
    throw Error(sqlstate::kInvalidPrecedingOrFollowingSize, "frame {} offset must not be negative",
                which);
  }
  const int64_t distance = std::min(offset.AsInt(), kLargestOffset);
  edge.offset = edge.bound->kind == FrameBound::Kind::kPreceding ? -distance : distance;
}

void FrameFinder::BeginPartition() {
  rows_ = 0;
  group_begins_.clear();
  positions_.Clear();
  for (Edge& edge : edges_) edge.passed = 0;
}

void FrameFinder::AddRow(bool starts_peer_group, Arena& arena) {
  if (starts_peer_group) {
    group_begins_.push_back(rows_);
    RequireMemory(group_begins_.size() * sizeof(int64_t), "a window's partition");
  }
  ++rows_;
  if (edges_[0].ordering == nullptr && edges_[1].ordering == nullptr) return;
  std::array<Value, 2> positions;
  for (size_t i = 0; i < edges_.size(); ++i) {
    const Expr* position = edges_[i].bound->position;
    if (position != nullptr) positions[i] = Evaluate(frame_, *position, arena);
  }
  positions_.Append(positions);
}

int64_t FrameFinder::GroupBegin(int64_t group) const {
  return group < std::ssize(group_begins_) ? group_begins_[std::max<int64_t>(group, 0)] : rows_;
}

void FrameFinder::Advance(WindowPlace& place, Arena& arena) {
  if (place.current == 0 || place.current == place.peers_end) {
    place.peer_group = place.current == 0 ? 0 : place.peer_group + 1;
    place.peers_begin = place.current;
    place.peers_end = GroupBegin(place.peer_group + 1);
  }
  const int64_t begin = Locate(edges_[0], place, arena);
  Exclude({begin, Locate(edges_[1], place, arena)}, place);
}

int64_t FrameFinder::Locate(Edge& edge, const WindowPlace& place, Arena& arena) {
  if (edge.bound->kind == FrameBound::Kind::kUnboundedPreceding) return 0;
  if (edge.bound->kind == FrameBound::Kind::kUnboundedFollowing) return rows_;
  if (edge.ordering != nullptr) return LocateByValue(edge, place, arena);
  const int64_t distance = edge.offset + (edge.is_end ? 1 : 0);
  if (node_.frame.unit != WindowFrame::Unit::kRows) return GroupBegin(place.peer_group + distance);
  return std::clamp<int64_t>(place.current + distance, 0, rows_);
}

Value FrameFinder::LimitOf(const Edge& edge, Arena& arena) {
  const FrameBound& bound = *edge.bound;
  const auto is_nan = [&](Value value) {
    return !edge.not_a_number.is_null() && edge.ordering->compare(value, edge.not_a_number) == 0;
  };
  const bool descending = node_.order.front().descending;
  const auto infinity = [&](bool positive) {
    const ArenaScope scope(frame_.context, arena);
    return BuiltinType(bound.position->type)
        .Parse(positive ? "Infinity" : "-Infinity", frame_.context);
  };
  // Infinitely far from infinity, the edge leaves out nothing.
  const auto open_end = [&] { return infinity(edge.is_end != descending); };
  // Times have no NaN to stand for that sum.
  if (edge.is_endless) {
    if (Holds(frame_, bound.negative, arena)) throw InvalidFrameOffset();
    const Value position = Evaluate(frame_, *bound.position, arena);
    const bool subtracts = (bound.kind == FrameBound::Kind::kPreceding) != descending;
    if (!position.is_null() && edge.ordering->compare(position, infinity(subtracts)) == 0)
      return open_end();
  }
  const Value limit = Evaluate(frame_, *bound.edge, arena);
  if (limit.is_null()) return limit;
  const bool undefined = is_nan(limit);
  if (Holds(frame_, bound.negative, arena) ||
      (undefined && bound.offset->type == bound.position->type && is_nan(edge.range_offset))) {
    throw InvalidFrameOffset();
  }
  if (!undefined || is_nan(Evaluate(frame_, *bound.position))) return limit;
  return open_end();
}

int64_t FrameFinder::LocateByValue(Edge& edge, const WindowPlace& place, Arena& arena) {
  const Value limit = LimitOf(edge, arena);
  if (limit.is_null()) return edge.is_end ? place.peers_end : place.peers_begin;
  const SortKey& key = node_.order.front();
  const auto comes_before = [&](Value position) {
    if (position.is_null()) return key.nulls_first;
    const int order = edge.ordering->compare(position, limit);
    return order == 0 ? edge.is_end : (order < 0) != key.descending;
  };
  for (std::array<Value, 2> positions; edge.passed < rows_; ++edge.passed) {
    YieldPoint();
    edge.positions.Read(edge.passed, positions);
    if (!comes_before(positions[edge.is_end ? 1 : 0])) break;
  }
  return edge.passed;
}

void FrameFinder::Exclude(RowRange whole, const WindowPlace& place) {
  range_count_ = 0;
  const auto keep = [&](int64_t begin, int64_t end) {
    const RowRange range{std::max(begin, whole.begin), std::min(end, whole.end)};
    if (range.begin < range.end) ranges_[range_count_++] = range;
  };
  const WindowFrame::Exclusion exclusion = node_.frame.exclusion;
  if (exclusion == WindowFrame::Exclusion::kNone) {
    keep(0, rows_);
  } else if (exclusion == WindowFrame::Exclusion::kCurrentRow) {
    keep(0, place.current);
    keep(place.current + 1, rows_);
  } else {
    keep(0, place.peers_begin);
    if (exclusion == WindowFrame::Exclusion::kTies) keep(place.current, place.current + 1);
    keep(place.peers_end, rows_);
  }
}

}  // namespace throngdb::inline executor_layer
