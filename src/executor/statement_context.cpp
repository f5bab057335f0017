#include "executor/statement_context.h"

#include <algorithm>

#include "executor/constraints/deferred_checks.h"
#include "executor/constraints/domain_checker.h"
#include "executor/constraints/foreign_key_plans.h"
#include "executor/functions/lock_functions.h"
#include "executor/functions/sequence_functions.h"
#include "table/table_store.h"
#include "transaction/locks/locker.h"

namespace throngdb::inline executor_layer {
namespace {

TableLockMode ModeOf(PlanLockMode mode) {
  if (mode == PlanLockMode::kAccessShare) return TableLockMode::kAccessShare;
  return mode == PlanLockMode::kRowShare ? TableLockMode::kRowShare : TableLockMode::kRowExclusive;
}

}  // namespace

StatementContext::StatementContext(const Parts& parts)
    : transaction_(parts.catalog_session.transaction()),
      catalog_session_(parts.catalog_session),
      statistics_(parts.statistics),
      settings_(parts.settings),
      notices_(parts.notices) {
  context_.types = &catalog_session_.view();
  context_.registry = &parts.registry;
  context_.domains = this;
  context_.routines = &parts.routines;
  context_.attachments.Add(*this);
}

StatementContext::~StatementContext() = default;

int32_t StatementContext::pid() const { return transaction_.locker().pid(); }

SpillSpace StatementContext::spill_space() {
  const TableStore& store = transaction_.store();
  return {&store.disk(), store.temporary_directory(),
          static_cast<size_t>(settings_.work_memory_bytes), &spill_quota_};
}

void StatementContext::LockTable(const Table& table, PlanLockMode mode) {
  catalog_session_.LockRelation(table.oid, ModeOf(mode));
  catalog_session_.Refresh();
}

const Access& StatementContext::access() {
  if (!access_ || access_->role() != current_role() || access_version_ != catalog().version()) {
    access_.emplace(catalog(), current_role());
    access_version_ = catalog().version();
  }
  return *access_;
}

Csn StatementContext::snapshot_csn() {
  // A routine that is not volatile runs its statements on a snapshot from before their locks.
  const bool is_inherited =
      running_ != nullptr && running_->plan == nullptr && running_->snapshot != nullptr;
  const Csn kept = transaction_.fixed_csn();
  return is_inherited ? std::min(kept, transaction_.IndexHorizon(*running_->snapshot)) : kept;
}

void StatementContext::CheckDomain(const Type& domain, Value value) {
  if (domain_checker_ == nullptr) domain_checker_ = std::make_unique<DomainChecker>(*this);
  domain_checker_->Check(domain, value);
}

void StatementContext::ResolveSearchPath() {
  path_ = catalog().MakeSearchPath(settings_.search_path, current_role(),
                                   catalog_session_.temporary_schema());
  path_version_ = catalog().version();
  ++naming_serial_;
}

void StatementContext::SetRoles(Oid session, Oid chosen) {
  session_role_ = session;
  chosen_role_ = chosen;
  ForgetSearchPath();
}

Oid StatementContext::ActAs(Oid role) {
  if ((role != 0 ? role : chosen_role_) != current_role()) ForgetSearchPath();
  return std::exchange(acting_role_, role);
}

void StatementContext::RequireUnrestricted(std::string_view deed) const {
  if (is_restricted_)
    throw Error(sqlstate::kInsufficientPrivilege, "cannot {} within security-restricted operation",
                deed);
}

void StatementContext::ForgetDeferredChecks() { deferred_checks_.reset(); }

void StatementContext::ForgetSequences() { sequence_memory_.reset(); }

DeferredChecks& StatementContext::deferred_checks() {
  if (deferred_checks_ == nullptr) deferred_checks_ = std::make_unique<DeferredChecks>(*this);
  return *deferred_checks_;
}

ForeignKeyPlans& StatementContext::foreign_key_plans() {
  if (foreign_key_plans_ == nullptr) foreign_key_plans_ = std::make_unique<ForeignKeyPlans>(*this);
  return *foreign_key_plans_;
}

SequenceMemory& StatementContext::sequence_memory() {
  if (sequence_memory_ == nullptr) sequence_memory_ = std::make_unique<SequenceMemory>();
  return *sequence_memory_;
}

void RegisterExecutorFunctions(Registry& registry) {
  RegisterSequenceFunctions(registry);
  RegisterLockFunctions(registry);
}

}  // namespace throngdb::inline executor_layer
