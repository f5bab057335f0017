#include "executor/portal/portal.h"

#include <algorithm>
#include <array>

#include "executor/spill/row_store.h"
#include "executor/statement_context.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr uint64_t kEveryRow = UINT64_MAX;

uint64_t Magnitude(int64_t count) {
  return count < 0 ? 0 - static_cast<uint64_t>(count) : static_cast<uint64_t>(count);
}

// By CommandKind.
constexpr std::array<std::string_view, 5> kCommandNames = {"SELECT", "INSERT", "UPDATE", "DELETE",
                                                           "MERGE"};

void RequireOnlyTemporaryWrites(const Plan& plan) {
  for (const PlanLock& lock : plan.locks) {
    if (lock.mode == PlanLockMode::kAccessShare ||
        lock.table->persistence == Persistence::kTemporary) {
      continue;
    }
    const bool only_locks = plan.command == CommandKind::kSelect && plan.writing_ctes.empty();
    throw Error(sqlstate::kReadOnlySqlTransaction, "cannot execute {} in a read-only transaction",
                only_locks ? "SELECT FOR UPDATE" : kCommandNames[Raw(plan.command)]);
  }
}

}  // namespace

struct Portal::StoredRows {
  StoredRows(const SpillSpace& space, uint64_t rows_before) : store(space), skipped(rows_before) {}

  void Append(std::span<const Value> values) {
    row.resize(values.size());
    store.Append(values);
  }

  RowStore store;
  RowStore::Reader reader{store};
  uint64_t skipped;  // The rows that went by before storing began.
  std::vector<Value> row;
};

Portal::Portal() = default;
Portal::~Portal() = default;

void Portal::Start(StatementContext& session, std::span<NodeMeasurement> measurements,
                   const Snapshot* snapshot) {
  if (plan->plan->writes && session.transaction().options().read_only)
    RequireOnlyTemporaryWrites(*plan->plan);
  state = State::kRunning;
  workspace->execution.emplace(
      session, *plan->plan, workspace->parameters,
      snapshot != nullptr ? *snapshot : session.transaction().BeginCommand(), workspace->arena,
      measurements);
  if (cursor.scroll) KeepRows(session);
  state = State::kStarted;
}

void Portal::Fill(StatementContext& session, FunctionRef<void(RowSink)> produce) {
  state = State::kRunning;
  KeepRows(session);
  produce([&](std::span<const Value> row) { stored_->Append(row); });
  Abandon();
  produced_ = stored_->store.size();
  state = State::kStarted;
}

void Portal::KeepRows(StatementContext& session) {
  if (stored_ == nullptr) stored_ = std::make_unique<StoredRows>(session.spill_space(), produced_);
}

uint64_t Portal::RunToEnd() {
  state = State::kRunning;
  Execution& execution = *workspace->execution;
  while (execution.Next()) YieldPoint();
  const uint64_t count = execution.row_count();
  Abandon();
  state = State::kDone;
  return count;
}

void Portal::Materialize(StatementContext& session) {
  state = State::kRunning;
  KeepRows(session);
  Load(kEveryRow);
  state = State::kStarted;
}

// Nothing if there are fewer rows, in which case `produced_` is their number.
std::optional<std::span<const Value>> Portal::Load(uint64_t number) {
  if (number <= produced_) {
    stored_->reader.Read(number - 1 - stored_->skipped, stored_->row);
    return stored_->row;
  }
  while (executing() && workspace->execution->Next()) {
    const std::span<const Value> row = workspace->execution->row();
    if (stored_ != nullptr) stored_->Append(row);
    if (++produced_ == number) return row;
    YieldPoint();
  }
  Abandon();
  return std::nullopt;
}

uint64_t Portal::Forward(uint64_t count, RowSink sink) {
  state = State::kRunning;
  uint64_t given = 0;
  for (; given < count; ++given) {
    const std::optional<std::span<const Value>> row = Load(position_ + 1);
    if (!row) {
      position_ = produced_ + 1;
      break;
    }
    ++position_;
    sink(*row);
    YieldPoint();
  }
  state = State::kStarted;
  return given;
}

uint64_t Portal::Backward(uint64_t count, RowSink sink) {
  RequireScroll();
  uint64_t given = 0;
  for (; given < count && position_ > 0 && --position_ > 0; ++given) {
    sink(*Load(position_));
    YieldPoint();
  }
  return given;
}

uint64_t Portal::Jump(int64_t number, RowSink sink) {
  const auto target = static_cast<uint64_t>(std::max<int64_t>(number, 0));
  if (target <= position_ && position_ > 0) RequireScroll();
  position_ = target == 0 ? 0 : target - 1;
  return target == 0 ? 0 : Forward(1, sink);
}

uint64_t Portal::Fetch(ast::Fetch::Direction direction, int64_t count, RowSink sink) {
  using enum ast::Fetch::Direction;
  state = State::kRunning;
  const auto here = static_cast<int64_t>(position_);
  uint64_t given = 0;
  if (direction == kAbsolute) {
    if (count < 0) {
      RequireScroll();
      Load(kEveryRow);
      count += static_cast<int64_t>(produced_) + 1;
    }
    given = Jump(count, sink);
  } else if (direction == kRelative || count == 0) {
    if (count < 0) RequireScroll();
    const bool stays_off_rows = count == 0 && position_ > produced_;
    if (!stays_off_rows) given = Jump(here + std::min(count, INT64_MAX - here), sink);
  } else if ((direction == kForward) == (count > 0)) {
    given = Forward(Magnitude(count), sink);
  } else {
    given = Backward(Magnitude(count), sink);
  }
  state = State::kStarted;
  return given;
}

void Portal::RequireScroll() const {
  if (cursor.scroll) return;
  throw Error(sqlstate::kObjectNotInPrerequisiteState, "cursor can only scan forward")
      .Hint("Declare it with SCROLL option to enable backward scan.");
}

void Portal::Abandon() { workspace.reset(); }

void Portal::Clear() {
  Abandon();
  stored_.reset();
  plan.reset();
  query.reset();
  result_formats.clear();
  state = State::kBound;
  position_ = produced_ = 0;
}

std::string_view CompletionTag(const Plan& plan) {
  // The zero once stood for the new row's OID.
  return plan.command == CommandKind::kInsert ? "INSERT 0" : kCommandNames[Raw(plan.command)];
}

}  // namespace throngdb::inline executor_layer
