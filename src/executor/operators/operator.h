#pragma once

#include <cstddef>
#include <cstdint>

#include "executor/expression/evaluate.h"
#include "executor/frame.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {

// Runs one node of a plan. It gives a row by writing slots, whose bytes stay valid until it is
// started or advanced again. It lives in the frame's arena.
class Operator {
 public:
  Operator(PlanFrame& frame, const PlanNode& node);
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  // Goes to before the first row. It may be called again at any time.
  void Start();

  // False at the end, and from then on.
  bool Next() { return measurement_ == nullptr ? NextPassing() : NextMeasured(); }

  // Promises, before a start, that no more than this many rows will be read after it.
  virtual void WillRead(uint64_t /*rows*/) {}

  const PlanNode& node() const { return node_; }

 protected:
  virtual void Restart() = 0;
  // The next row, before the node's filter. It is not called again after it returns false.
  virtual bool Produce() = 0;

  PlanFrame& frame() const { return frame_; }
  Operator& BuildInput(size_t index = 0) const;

  // Emptied before each Produce.
  Arena& scratch() { return scratch_; }
  // For a loop over rows within one Restart or Produce.
  Arena& FreshScratch() {
    scratch_.Reset();
    return scratch_;
  }

 private:
  bool NextPassing() {
    CheckStack();
    while (!ended_) {
      scratch_.Reset();
      ended_ = !Produce();
      if (!ended_ && Holds(frame_, node_.filter, scratch_)) return true;
    }
    return false;
  }
  bool NextMeasured();

  PlanFrame& frame_;
  const PlanNode& node_;
  NodeMeasurement* measurement_;
  RowArena scratch_;
  bool ended_ = true;
};

// The operator of a node, with those of its inputs.
Operator& BuildOperator(PlanFrame& frame, const PlanNode& node);

// Makes the assignments of the frame's plan that precede its root, and starts that.
Operator& StartPlan(PlanFrame& frame);

}  // namespace throngdb::inline executor_layer
