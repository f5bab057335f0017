#include "executor/execution_context.h"

#include <algorithm>

#include "executor/constraints/deferred_checks.h"
#include "executor/constraints/domain_checker.h"
#include "executor/constraints/foreign_key_plans.h"
#include "executor/functions/lock_functions.h"
#include "executor/functions/sequence_functions.h"
#include "runtime/clock.h"
#include "table/store.h"

namespace throngdb {
namespace {

TableLockMode ModeOf(PlanLockMode mode) {
  if (mode == PlanLockMode::kAccessShare) return TableLockMode::kAccessShare;
  return mode == PlanLockMode::kRowShare ? TableLockMode::kRowShare : TableLockMode::kRowExclusive;
}

}  // namespace

ExecutionContext::ExecutionContext(Transaction& transaction, CatalogSession& catalog_session,
                                   const Registry& registry)
    : transaction_(transaction), catalog_session_(catalog_session) {
  context_.types = &catalog_session.view();
  context_.registry = &registry;
  context_.host = this;
}

ExecutionContext::~ExecutionContext() = default;

SpillSpace ExecutionContext::spill_space() {
  const Store& store = transaction_.store();
  return {&store.disk(), store.temporary_directory(), work_memory_bytes(), &spill_quota_};
}

void ExecutionContext::LockTable(const Table& table, PlanLockMode mode) {
  catalog_session_.LockRelation(table.oid, ModeOf(mode));
  catalog_session_.Refresh();
}

const Access& ExecutionContext::access() {
  if (!access_ || access_->role() != current_role() || access_version_ != catalog().version()) {
    access_.emplace(catalog(), current_role());
    access_version_ = catalog().version();
  }
  return *access_;
}

Csn ExecutionContext::snapshot_csn() {
  // A routine that is not volatile runs its statements on a snapshot from before their locks.
  const bool is_inherited =
      running_ != nullptr && running_->plan == nullptr && running_->snapshot != nullptr;
  const Csn pinned = transaction_.pinned_csn();
  return is_inherited ? std::min(pinned, transaction_.IndexHorizon(*running_->snapshot)) : pinned;
}

void ExecutionContext::CheckDomain(const Type& domain, Value value) {
  if (domain_checker_ == nullptr) domain_checker_ = std::make_unique<DomainChecker>(*this);
  domain_checker_->Check(domain, value);
}

int64_t ExecutionContext::ClockTime() { return UnixMicrosNow() - kUnixMicrosAtEpoch; }

size_t ExecutionContext::MarkDeferredChecks() {
  return deferred_checks_ != nullptr ? deferred_checks_->Mark() : 0;
}

void ExecutionContext::RollBackDeferredChecks(size_t mark) {
  if (deferred_checks_ != nullptr) deferred_checks_->RollBack(mark);
}

void ExecutionContext::RunDeferredChecks() {
  if (deferred_checks_ != nullptr) deferred_checks_->SetMode({}, /*deferred=*/false);
}

void ExecutionContext::ForgetDeferredChecks() { deferred_checks_.reset(); }

void ExecutionContext::SetConstraints(std::span<const Oid> constraints, bool deferred) {
  deferred_checks().SetMode(constraints, deferred);
}

void ExecutionContext::RequireNoDeferredChecks(const Table& table, std::string_view command) {
  if (deferred_checks_ != nullptr && deferred_checks_->IsWaitingOn(table.oid)) {
    throw Error(sqlstate::kObjectInUse, "cannot {} \"{}\" because it has pending trigger events",
                command, table.name);
  }
}

void ExecutionContext::RequireUnrestricted(std::string_view deed) const {
  if (is_restricted_)
    throw Error(sqlstate::kInsufficientPrivilege, "cannot {} within security-restricted operation",
                deed);
}

void ExecutionContext::DiscardSequences() { sequence_memory_.reset(); }

DeferredChecks& ExecutionContext::deferred_checks() {
  if (deferred_checks_ == nullptr) deferred_checks_ = std::make_unique<DeferredChecks>(*this);
  return *deferred_checks_;
}

ForeignKeyPlans& ExecutionContext::foreign_key_plans() {
  if (foreign_key_plans_ == nullptr) foreign_key_plans_ = std::make_unique<ForeignKeyPlans>(*this);
  return *foreign_key_plans_;
}

SequenceMemory& ExecutionContext::sequence_memory() {
  if (sequence_memory_ == nullptr) sequence_memory_ = std::make_unique<SequenceMemory>();
  return *sequence_memory_;
}

void RegisterExecutorFunctions(Registry& registry) {
  RegisterSequenceFunctions(registry);
  RegisterLockFunctions(registry);
}

}  // namespace throngdb
