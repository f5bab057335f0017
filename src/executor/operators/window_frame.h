#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "executor/frame.h"
#include "executor/spill/row_store.h"
#include "types/core/function.h"

namespace throngdb::inline executor_layer {

struct RowRange {
  int64_t begin = 0;
  int64_t end = 0;
};

// Where the current row stands in its partition.
struct WindowPlace {
  int64_t rows = 0;
  int64_t current = 0;
  int64_t peers_begin = 0;
  int64_t peers_end = 0;
  int64_t peer_group = 0;
};

// Works out which rows of a partition are in the frame of each of them.
class FrameFinder {
 public:
  FrameFinder(PlanFrame& frame, const WindowNode& node);

  // Evaluates and checks the offsets.
  void Start();

  // Describe a partition, row by row, while each is in the slots.
  void BeginPartition();
  void AddRow(bool starts_peer_group, Arena& arena);

  // Finds the peers and the frame of each row in turn, once it is `current` and in the slots.
  void Advance(WindowPlace& place, Arena& arena);

  // The current frame: in order, and not overlapping. There are several only under EXCLUDE.
  std::span<const RowRange> ranges() const { return {ranges_.data(), range_count_}; }

 private:
  struct Edge {
    const FrameBound* bound = nullptr;
    bool is_end = false;
    Value range_offset;
    bool is_endless = false;             // That offset is an infinite interval.
    int64_t offset = 0;                  // Negative for PRECEDING.
    const Ordering* ordering = nullptr;  // For RANGE with an offset, as is `passed`.
    int64_t passed = 0;                  // The rows known to come before the edge.
    RowStore::Reader positions;
    Value not_a_number;  // Null unless the positions' type has one.
  };

  void EvaluateOffset(Edge& edge);
  // The first row after the edge.
  int64_t Locate(Edge& edge, const WindowPlace& place, Arena& arena);
  int64_t LocateByValue(Edge& edge, const WindowPlace& place, Arena& arena);
  // What the edge's positions are compared with, for the current row.
  Value LimitOf(const Edge& edge, Arena& arena);
  int64_t GroupBegin(int64_t group) const;
  void Exclude(RowRange whole, const WindowPlace& place);

  PlanFrame& frame_;
  const WindowNode& node_;
  std::array<Edge, 2> edges_;
  Arena offset_bytes_;
  int64_t rows_ = 0;
  std::vector<int64_t> group_begins_;
  RowStore positions_;  // For each row, what the two edges compare with.
  std::array<RowRange, 3> ranges_;
  size_t range_count_ = 0;
};

}  // namespace throngdb::inline executor_layer
