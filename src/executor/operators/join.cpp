#include "executor/operators/join.h"

#include "executor/operators/builders.h"

namespace throngdb::inline executor_layer {

void Join::Restart() {
  phase_ = Phase::kNeedsOuter;
  method_ = Prepare();
}

bool Join::Produce() {
  if (method_ == nullptr) return false;
  while (phase_ != Phase::kUnmatchedInner) {
    if (phase_ == Phase::kMatching) {
      if (ProduceForOuterRow()) return true;
    } else {
      phase_ = method_->NextOuter() ? Phase::kMatching : Phase::kUnmatchedInner;
      outer_matched_ = false;
    }
  }
  if (!keeps_inner_rows()) return false;
  frame().SetNull(outer_.node().outputs);
  return method_->NextUnmatched();
}

bool Join::ProduceForOuterRow() {
  if (NextMatch()) {
    outer_matched_ = true;
    if (keeps_inner_rows()) method_->MarkMatched();
    if (join_.join == JoinKind::kSemi || join_.join == JoinKind::kAnti) phase_ = Phase::kNeedsOuter;
    return join_.join != JoinKind::kAnti;
  }
  phase_ = Phase::kNeedsOuter;
  if (outer_matched_ || !keeps_outer_rows()) return false;
  frame().SetNull(inner_.node().outputs);
  return true;
}

bool Join::NextMatch() {
  while (method_->NextCandidate()) {
    if (Holds(frame(), join_.condition, FreshScratch())) return true;
  }
  return false;
}

namespace {

class NestedLoop final : public Join, private JoinMethod {
 public:
  using Join::Join;

 private:
  JoinMethod* Prepare() override {
    outer().Start();
    return this;
  }

  bool NextOuter() override {
    if (!outer().Next()) return false;
    inner().Start();
    return true;
  }

  bool NextCandidate() override { return inner().Next(); }
};

}  // namespace

Operator* BuildNestedLoop(PlanFrame& frame, const JoinNode& node) {
  return frame.arena.New<NestedLoop>(frame, node);
}

}  // namespace throngdb::inline executor_layer
