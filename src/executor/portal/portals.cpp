#include "executor/portal/portals.h"

#include "catalog/partitions.h"
#include "catalog/serialization.h"
#include "executor/statement_context.h"

namespace throngdb::inline executor_layer {

namespace {

// What only refers to the table, such as another's foreign key, does not count.
bool IsUnchanged(const Table& old, const Table* now) {
  return &old == now ||
         (now != nullptr && old.indexes == now->indexes && old.constraints == now->constraints &&
          SerializeObject(old) == SerializeObject(*now));
}

}  // namespace

Portal* Portals::Find(std::string_view name) {
  if (name.empty()) return unnamed_.query != nullptr ? &unnamed_ : nullptr;
  const auto found = named_.find(name);
  return found != named_.end() ? &found->second : nullptr;
}

Portal& Portals::GetCursor(std::string_view name) {
  if (Portal* cursor = Find(name)) return *cursor;
  throw Error(sqlstate::kInvalidCursorName, "cursor \"{}\" does not exist", name);
}

void Portals::CloseCursor(std::string_view name) {
  if (GetCursor(name).active_uses > 0)
    throw Error(sqlstate::kInvalidCursorState, "cannot drop active portal \"{}\"", name);
  Close(name);
}

uint64_t Portals::Fetch(const ast::Fetch& statement, RowSink sink) {
  Portal& cursor = GetCursor(statement.cursor);
  if (cursor.state != Portal::State::kStarted || cursor.query->planned != cursor.query->tree) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "portal \"{}\" cannot be run",
                statement.cursor);
  }
  const Active active(*this, cursor);
  return cursor.Fetch(statement.direction, statement.count, sink);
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
  portal->creation_time = session_.context().statement_time;
  return *portal;
}

void Portals::Close(std::string_view name) {
  if (name.empty()) {
    if (unnamed_.query != nullptr && unnamed_.active_uses == 0) unnamed_.Clear();
  } else if (const auto found = named_.find(name);
             found != named_.end() && found->second.active_uses == 0) {
    named_.erase(found);
  }
}

void Portals::CloseNamed() {
  std::erase_if(named_, [](const auto& entry) { return entry.second.active_uses == 0; });
}

void Portals::StoreActive() {
  for (const Active* use = active_; use != nullptr; use = use->outer) {
    if (use->portal.executing()) use->portal.Materialize(session_);
  }
}

void Portals::RollbackTo(uint64_t savepoint) {
  if (unnamed_.serial > savepoint || unnamed_.state == Portal::State::kRunning) Close({});
  std::erase_if(named_, [&](const auto& entry) {
    return entry.second.serial > savepoint && !entry.second.outlived_transaction &&
           entry.second.active_uses == 0;
  });
  for (auto& [name, portal] : named_) {
    if (portal.state == Portal::State::kRunning && portal.active_uses == 0) portal.Abandon();
  }
}

void Portals::KeepOnlyHeld() {
  std::erase_if(named_, [](const auto& entry) {
    return !entry.second.cursor.hold && entry.second.active_uses == 0;
  });
  for (auto& [name, portal] : named_) {
    const Active active(*this, portal);
    if (portal.executing()) portal.Materialize(session_);
  }
}

void Portals::Committed() {
  for (auto& [name, portal] : named_) portal.outlived_transaction = portal.cursor.hold;
}

void Portals::RequireTablesUnchanged(const CatalogView& before, std::string_view command) const {
  const auto check_plan = [&](const Plan& plan) {
    for (const PlanLock& lock : plan.locks) {
      if (before.FindObject(lock.table->oid) == nullptr) continue;
      for (const Table* table : FamilyOf(before, *lock.table)) {
        if (IsUnchanged(*table, session_.catalog().Find<Table>(table->oid))) continue;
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
  for (const Active* use = active_; use != nullptr; use = use->outer) check(use->portal);
  for (const auto* running = session_.running(); running != nullptr; running = running->outer) {
    if (running->plan != nullptr) check_plan(*running->plan);
  }
}

}  // namespace throngdb::inline executor_layer
