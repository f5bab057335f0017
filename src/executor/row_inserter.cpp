#include "executor/row_inserter.h"

#include <algorithm>
#include <vector>

#include "executor/constraints/checker.h"
#include "executor/expression/evaluate.h"
#include "executor/write/insert_batch.h"
#include "executor/write/row_changer.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {

class RowInserter::State {
 public:
  State(StatementContext& session, const Table& table, std::span<const int> given)
      : given_(given.begin(), given.end()),
        counts_every_row_(table.is_view()),
        plan_(PlanTableWrite(session, table, given)),
        snapshot_(session.transaction().BeginCommand()),
        frame_(session, *plan_, {}, snapshot_, arena_),
        running_(session, plan_.get(), &snapshot_),
        changer_(frame_, plan_->modify->writer),
        scratch_(arena_) {
    const ArenaScope scope(frame_.context);
    RequireAccess(*plan_, session.current_role());
    Assign(frame_, plan_->prelude, arena_);
    changer_.triggers().Fire(TriggerTiming::kBefore, false, {}, scratch_);
  }

  void Insert(std::span<const Value> values, uint64_t label, const Filter* accepts) {
    const ArenaScope scope(frame_.context);
    scratch_.Reset();
    const std::span<Value> row = changer_.new_row();
    std::ranges::fill(row, Value::Null());
    for (size_t i = 0; i < values.size(); ++i) row[given_[i]] = values[i];
    current_label_ = label;
    Assign(frame_, plan_->modify->actions.front().assignments, scratch_);
    if (accepts != nullptr && !(*accepts)(row)) {
      current_label_ = 0;
      return;
    }
    if (RowWriter* writer = changer_.PrepareInsert(scratch_)) {
      const bool waits = changer_.MayBatch(*writer);
      if (!waits || !batch_.HasRoomFor(*writer)) Flush();
      if (waits) {
        batch_.Add(*writer);
        labels_.push_back(label);
      } else {
        changer_.FinishInsert(*writer, writer->NewKeys(scratch_), scratch_);
        ++inserted_;
      }
    } else if (counts_every_row_) {
      ++inserted_;
    }
    current_label_ = 0;
  }

  uint64_t Finish() {
    const ArenaScope scope(frame_.context);
    Flush();
    changer_.triggers().QueueAfter(false, {}, scratch_);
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
  bool counts_every_row_;  // Whatever an INSTEAD OF trigger returns.
  std::unique_ptr<Plan> plan_;
  Snapshot snapshot_;
  Arena arena_;
  PlanFrame frame_;
  StatementContext::Running running_;
  RowChanger changer_;
  InsertBatch batch_;
  RowArena scratch_;
  std::vector<uint64_t> labels_;  // Of the rows in the batch.
  uint64_t current_label_ = 0;
  uint64_t inserted_ = 0;
};

RowInserter::RowInserter(StatementContext& session, const Table& table, std::span<const int> given)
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

}  // namespace throngdb::inline executor_layer
