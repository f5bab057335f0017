#include "session/statements/portal.h"

#include "catalog/partitions.h"
#include "catalog/serialization.h"
#include "executor/spill/row_store.h"
#include "runtime/fibers/fiber.h"

namespace throngdb {
namespace {

constexpr uint64_t kEveryRow = UINT64_MAX;

uint64_t Magnitude(int64_t count) {
  return count < 0 ? 0 - static_cast<uint64_t>(count) : static_cast<uint64_t>(count);
}

// What only refers to the table, such as another's foreign key, does not count.
bool IsUnchanged(const Table& old, const Table* now) {
  return &old == now ||
         (now != nullptr && old.indexes == now->indexes && old.constraints == now->constraints &&
          SerializeObject(old) == SerializeObject(*now));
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

Portal* Portals::Find(std::string_view name) {
  if (name.empty()) return unnamed_.query != nullptr ? &unnamed_ : nullptr;
  const auto found = named_.find(name);
  return found != named_.end() ? &found->second : nullptr;
}

std::string Portals::UnusedName() {
  std::string name;
  while (name.empty() || named_.contains(name))
    name = fmt::format("<unnamed portal {}>", ++made_up_names_);
  return name;
}

Portal& Portals::Create(std::string_view name, std::shared_ptr<Query> query) {
  Portal* portal = &unnamed_;
  if (name.empty()) {
    Close(name);
  } else {
    const auto [entry, added] = named_.try_emplace(std::string(name));
    if (!added) throw Error(sqlstate::kDuplicateCursor, "cursor \"{}\" already exists", name);
    portal = &entry->second;
  }
  portal->query = std::move(query);
  portal->serial = ++last_serial_;
  return *portal;
}

void Portals::Close(std::string_view name) {
  if (name.empty()) {
    if (unnamed_.query != nullptr && unnamed_.pins == 0) unnamed_.Clear();
  } else if (const auto found = named_.find(name);
             found != named_.end() && found->second.pins == 0) {
    named_.erase(found);
  }
}

void Portals::CloseNamed() {
  std::erase_if(named_, [](const auto& entry) { return entry.second.pins == 0; });
}

void Portals::StorePinned(StatementContext& session) {
  for (const Pin* pin = pinned_; pin != nullptr; pin = pin->outer_) {
    if (pin->portal_.executing()) pin->portal_.Materialize(session);
  }
}

void Portals::RollbackTo(uint64_t savepoint) {
  if (unnamed_.serial > savepoint || unnamed_.state == Portal::State::kRunning) Close({});
  std::erase_if(named_, [&](const auto& entry) {
    return entry.second.serial > savepoint && !entry.second.outlived_transaction &&
           entry.second.pins == 0;
  });
  for (auto& [name, portal] : named_) {
    if (portal.state == Portal::State::kRunning && portal.pins == 0) portal.Abandon();
  }
}

void Portals::KeepOnlyHeld(StatementContext& session) {
  std::erase_if(named_, [](const auto& entry) {
    return !entry.second.cursor.hold && entry.second.pins == 0;
  });
  for (auto& [name, portal] : named_) {
    const Pin pin(*this, portal);
    if (portal.executing()) portal.Materialize(session);
  }
}

void Portals::Committed() {
  for (auto& [name, portal] : named_) portal.outlived_transaction = portal.cursor.hold;
}

void Portals::RequireTablesUnchanged(StatementContext& session, const CatalogView& before,
                                     std::string_view command) const {
  const auto check_plan = [&](const Plan& plan) {
    for (const PlanLock& lock : plan.locks) {
      if (before.FindObject(lock.table->oid) == nullptr) continue;
      for (const Table* table : FamilyOf(before, *lock.table)) {
        if (IsUnchanged(*table, session.catalog().Find<Table>(table->oid))) continue;
        throw Error(sqlstate::kObjectInUse,
                    "cannot {} \"{}\" because it is being used by active queries in this session",
                    command, table->name);
      }
    }
  };
  const auto check = [&](const Portal& portal) {
    if (portal.workspace != nullptr && portal.plan != nullptr) check_plan(*portal.plan->plan);
  };
  check(unnamed_);
  for (const auto& [name, portal] : named_) check(portal);
  for (const Pin* pin = pinned_; pin != nullptr; pin = pin->outer_) check(pin->portal_);
  for (const auto* running = session.running(); running != nullptr; running = running->outer) {
    if (running->plan != nullptr) check_plan(*running->plan);
  }
}

}  // namespace throngdb
