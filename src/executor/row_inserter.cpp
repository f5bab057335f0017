#include "executor/row_inserter.h"

#include <algorithm>
#include <vector>

#include "executor/constraints/checker.h"
#include "executor/expression/evaluate.h"
#include "executor/write/insert_batch.h"
#include "runtime/fiber.h"

namespace throngdb {

class RowInserter::State {
 public:
  State(ExecutionContext& session, const Table& table, std::span<const int> given)
      : given_(given.begin(), given.end()),
        plan_(PlanTableWrite(session, table, given)),
        snapshot_(session.transaction().BeginCommand()),
        frame_(session, *plan_, {}, snapshot_, arena_),
        writer_(frame_, plan_->modify->writer),
        batch_(writer_),
        scratch_(arena_) {
    const ArenaScope scope(frame_.context);
    Assign(frame_, plan_->prelude, arena_);
  }

  void Insert(std::span<const Value> values, uint64_t label, const Filter* accepts) {
    const ArenaScope scope(frame_.context);
    scratch_.Reset();
    const std::span<Value> row = writer_.new_row();
    std::ranges::fill(row, Value::Null());
    for (size_t i = 0; i < values.size(); ++i) row[given_[i]] = values[i];
    current_label_ = label;
    Assign(frame_, plan_->modify->actions.front().assignments, scratch_);
    if (accepts != nullptr && !(*accepts)(row)) {
      current_label_ = 0;
      return;
    }
    writer_.CompleteNewRow({}, scratch_);
    batch_.Add();
    current_label_ = 0;
    labels_.push_back(label);
    if (batch_.is_full()) Flush();
  }

  uint64_t Finish() {
    const ArenaScope scope(frame_.context);
    Flush();
    if (frame_.checks != nullptr) Checker(frame_.session).Drain(*frame_.checks);
    return inserted_;
  }

  uint64_t failed_label() const {
    return batch_.failed_row() < labels_.size() ? labels_[batch_.failed_row()] : current_label_;
  }

 private:
  void Flush() {
    batch_.Flush();
    inserted_ += labels_.size();
    labels_.clear();
    YieldPoint();
  }

  std::vector<int> given_;
  std::unique_ptr<Plan> plan_;
  Snapshot snapshot_;
  Arena arena_;
  PlanFrame frame_;
  RowWriter writer_;
  InsertBatch batch_;
  RowArena scratch_;
  std::vector<uint64_t> labels_;  // Of the rows in the batch.
  uint64_t current_label_ = 0;
  uint64_t inserted_ = 0;
};

RowInserter::RowInserter(ExecutionContext& session, const Table& table, std::span<const int> given)
    : state_(std::make_unique<State>(session, table, given)) {}

RowInserter::~RowInserter() = default;

void RowInserter::Insert(std::span<const Value> values, uint64_t label) {
  state_->Insert(values, label, nullptr);
}

void RowInserter::InsertIf(Filter accepts, std::span<const Value> values, uint64_t label) {
  state_->Insert(values, label, &accepts);
}

uint64_t RowInserter::Finish() { return state_->Finish(); }

uint64_t RowInserter::failed_label() const { return state_->failed_label(); }

}  // namespace throngdb
