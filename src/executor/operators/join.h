#pragma once

#include <cstdint>

#include "executor/operators/operator.h"

namespace throngdb::inline executor_layer {

// Finds the inner rows that may match each outer row. Its methods load rows into the slots.
class JoinMethod {
 public:
  virtual ~JoinMethod() = default;

  virtual bool NextOuter() = 0;
  // For the current outer row.
  virtual bool NextCandidate() = 0;

  // For right and full joins: notes that the current candidate matched, and once the outer rows
  // have ended, gives the inner rows that never did.
  virtual void MarkMatched() {}
  virtual bool NextUnmatched() { return false; }
};

// What each kind of join makes of the matches, however they are found.
class Join : public Operator {
 public:
  Join(PlanFrame& frame, const JoinNode& node)
      : Operator(frame, node), join_(node), outer_(BuildInput(0)), inner_(BuildInput(1)) {}

 protected:
  // Starts the inputs. Null if there can be no rows.
  virtual JoinMethod* Prepare() = 0;

  const JoinNode& join() const { return join_; }
  Operator& outer() const { return outer_; }
  Operator& inner() const { return inner_; }
  bool keeps_outer_rows() const {
    return join_.join == JoinKind::kLeft || join_.join == JoinKind::kFull ||
           join_.join == JoinKind::kAnti;
  }
  bool keeps_inner_rows() const {
    return join_.join == JoinKind::kRight || join_.join == JoinKind::kFull;
  }

 private:
  enum class Phase : uint8_t { kNeedsOuter, kMatching, kUnmatchedInner };

  void Restart() final;
  bool Produce() final;
  bool ProduceForOuterRow();
  bool NextMatch();

  const JoinNode& join_;
  Operator& outer_;
  Operator& inner_;
  JoinMethod* method_ = nullptr;
  Phase phase_ = Phase::kNeedsOuter;
  bool outer_matched_ = false;
};

}  // namespace throngdb::inline executor_layer
