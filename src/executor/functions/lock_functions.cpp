#include "executor/functions/lock_functions.h"

#include <algorithm>
#include <vector>

#include "executor/statement_context.h"
#include "table/table_store.h"
#include "transaction/locks/lock_manager.h"
#include "transaction/ssi/serializable.h"
#include "types/arrays/array.h"
#include "types/core/registry.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr TableLockMode kExclusive = TableLockMode::kExclusive;
constexpr TableLockMode kShare = TableLockMode::kShare;
constexpr LockScope kSession = LockScope::kSession;
constexpr LockScope kTransaction = LockScope::kTransaction;

StatementContext& SessionOf(const Call& call) { return call.context.Attached<StatementContext>(); }
Locker& LockerOf(const Call& call) { return SessionOf(call).transaction().locker(); }
TableStore& StoreOf(const Call& call) { return SessionOf(call).transaction().store(); }

LockTag AdvisoryTag(const Call& call) {
  const Oid database = SessionOf(call).catalog().database();
  const auto first = static_cast<uint64_t>(call.Int(0));
  if (call.size() == 1) return {LockKind::kAdvisory, database, first};
  return {LockKind::kAdvisoryPair, database, first << 32 | static_cast<uint32_t>(call.Int(1))};
}

template <TableLockMode kMode, LockScope kScope>
Value Lock(const Call& call) {
  LockerOf(call).Lock(AdvisoryTag(call), kMode, kScope);
  return Value::Int(0);
}

template <TableLockMode kMode, LockScope kScope>
Value TryLock(const Call& call) {
  return Value::Bool(LockerOf(call).TryLock(AdvisoryTag(call), kMode, kScope));
}

template <TableLockMode kMode>
Value Unlock(const Call& call) {
  if (LockerOf(call).UnlockSession(AdvisoryTag(call), kMode)) return Value::Bool(true);
  SessionOf(call).notices().SendNotice(
      NoticeLevel::kWarning,
      {.sqlstate = sqlstate::kWarning.code,
       .message = fmt::format("you don't own a lock of type {}", LockModeName(kMode))});
  return Value::Bool(false);
}

Value UnlockAll(const Call& call) {
  LockerOf(call).UnlockAllSession();
  return Value::Int(0);
}

std::vector<int32_t> LockBlockers(const Call& call) {
  return StoreOf(call).locks().BlockingPids(static_cast<int32_t>(call.Int(0)));
}

std::vector<int32_t> SnapshotBlockers(const Call& call) {
  return StoreOf(call).conflicts().SafeSnapshotBlockers(static_cast<int32_t>(call.Int(0)));
}

Value PidArray(const Call& call, const std::vector<int32_t>& pids) {
  std::vector<Value> elements(pids.size());
  std::ranges::transform(pids, elements.begin(), &Value::Int);
  return MakeArray(BuiltinType(oid::kInt4), elements, call.arena());
}

Value BlockingPids(const Call& call) { return PidArray(call, LockBlockers(call)); }

Value SnapshotBlockingPids(const Call& call) { return PidArray(call, SnapshotBlockers(call)); }

Value IsBlockedByAnyOf(const Call& call) {
  const std::span<const Value> suspects = ArrayView(call[1]).Elements(call.arena());
  const auto is_suspect = [suspects](int32_t pid) {
    return std::ranges::count(suspects, pid, &Value::AsInt) > 0;
  };
  return Value::Bool(std::ranges::any_of(LockBlockers(call), is_suspect) ||
                     !SnapshotBlockers(call).empty());
}

constexpr FunctionEntry kLockFunctions[] = {
    {"pg_advisory_lock(int8) void volatile", Lock<kExclusive, kSession>},
    {"pg_advisory_lock(int4, int4) void volatile", Lock<kExclusive, kSession>},
    {"pg_advisory_lock_shared(int8) void volatile", Lock<kShare, kSession>},
    {"pg_advisory_lock_shared(int4, int4) void volatile", Lock<kShare, kSession>},
    {"pg_advisory_xact_lock(int8) void volatile", Lock<kExclusive, kTransaction>},
    {"pg_advisory_xact_lock(int4, int4) void volatile", Lock<kExclusive, kTransaction>},
    {"pg_advisory_xact_lock_shared(int8) void volatile", Lock<kShare, kTransaction>},
    {"pg_advisory_xact_lock_shared(int4, int4) void volatile", Lock<kShare, kTransaction>},
    {"pg_try_advisory_lock(int8) bool volatile", TryLock<kExclusive, kSession>},
    {"pg_try_advisory_lock(int4, int4) bool volatile", TryLock<kExclusive, kSession>},
    {"pg_try_advisory_lock_shared(int8) bool volatile", TryLock<kShare, kSession>},
    {"pg_try_advisory_lock_shared(int4, int4) bool volatile", TryLock<kShare, kSession>},
    {"pg_try_advisory_xact_lock(int8) bool volatile", TryLock<kExclusive, kTransaction>},
    {"pg_try_advisory_xact_lock(int4, int4) bool volatile", TryLock<kExclusive, kTransaction>},
    {"pg_try_advisory_xact_lock_shared(int8) bool volatile", TryLock<kShare, kTransaction>},
    {"pg_try_advisory_xact_lock_shared(int4, int4) bool volatile", TryLock<kShare, kTransaction>},
    {"pg_advisory_unlock(int8) bool volatile", Unlock<kExclusive>},
    {"pg_advisory_unlock(int4, int4) bool volatile", Unlock<kExclusive>},
    {"pg_advisory_unlock_shared(int8) bool volatile", Unlock<kShare>},
    {"pg_advisory_unlock_shared(int4, int4) bool volatile", Unlock<kShare>},
    {"pg_advisory_unlock_all() void volatile", UnlockAll},
    {"pg_blocking_pids(int4) _int4 volatile", BlockingPids},
    {"pg_safe_snapshot_blocking_pids(int4) _int4 volatile", SnapshotBlockingPids},
    {"pg_isolation_test_session_is_blocked(int4, _int4) bool volatile", IsBlockedByAnyOf},
};

}  // namespace

void RegisterLockFunctions(Registry& registry) { registry.Add(kLockFunctions); }

}  // namespace throngdb::inline executor_layer
