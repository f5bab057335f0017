#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/function_ref.h"
#include "base/ids.h"
#include "runtime/clock.h"
#include "runtime/sync/lock_statistics.h"
#include "transaction/locks/lock_tag.h"
#include "transaction/locks/modes.h"

namespace throngdb::inline transaction_layer {

class Locker;
struct LockOwner;
struct LockTables;

enum class LockScope : uint8_t {
  kTransaction,
  kSession,  // Counted, and untouched by rollbacks. Not for the three weakest modes.
};

// The running transaction whose id is in a row's header, which is a lock that only the row knows
// of.
struct ImplicitHolder {
  Locker* locker = nullptr;  // Null if there is none. It may be the caller itself.
  Xid xid = Xid::kNone;
  RowLockMode mode = RowLockMode::kNoKeyUpdate;
};

struct RowLockRequest {
  FileId file = FileId::kNone;
  RowId row = RowId::kNone;
  RowLockMode mode = RowLockMode::kUpdate;
  ImplicitHolder holder;
  // True takes an explicit lock. False is a writer's check: once granted, the caller puts its id in
  // the row before it unlatches the page, or else calls WakeRowWaiters.
  bool record = false;
  bool enqueue = true;  // False for NOWAIT and SKIP LOCKED.
};

enum class RowLockResult : uint8_t {
  kGranted,
  kMustWait,
  kRetry,  // The implicit holder has just ended: look at the row again. WaitForRow is harmless.
};

// The locks of one session, through one transaction after another.
//
// Use it from one fiber at a time. Waits are interruptible, and throw 55P03 after `lock_timeout`
// and 40P01 on a deadlock. Releasing never yields or throws.
class Locker {
 public:
  Locker(const Locker&) = delete;
  Locker& operator=(const Locker&) = delete;
  ~Locker();

  void Lock(const LockTag& tag, TableLockMode mode, LockScope scope = LockScope::kTransaction);
  bool TryLock(const LockTag& tag, TableLockMode mode, LockScope scope = LockScope::kTransaction);
  // Waits until those who now hold a mode that conflicts with `mode` have released it. It takes no
  // lock and holds nobody up.
  void WaitForHolders(const LockTag& tag, TableLockMode mode);

  // Undoes one session-level Lock. False if there is none.
  bool UnlockSession(const LockTag& tag, TableLockMode mode);
  void UnlockAllSession();

  // Call with the heap page latched: exclusively, or at least shared for an explicit lock. It never
  // parks. After kMustWait with `enqueue`: unlatch, WaitForRow, and try again, which keeps the
  // place in the row's queue. A grant gives the place up; to stop trying, call LeaveRowQueue.
  RowLockResult TryLockRow(const RowLockRequest& request);
  // Makes the next WaitForRow wait until `holder`, another transaction, ends or rolls back to a
  // savepoint. For key conflicts. Call with the heap page latched in either mode.
  void WatchWriter(FileId file, RowId row, const ImplicitHolder& holder);
  // Returns at once if there is nothing to wait for. If it throws, it has left the queue.
  void WaitForRow();
  // Passes the turn on. Free if not queued.
  void LeaveRowQueue();
  // Makes those who wait for this transaction's implicit locks look at their rows again.
  void WakeRowWaiters();

  size_t Mark();
  // Releases the transaction's locks taken since `mark`. Includes WakeRowWaiters, so undo first.
  void ReleaseTo(size_t mark);
  // Ends the transaction, whose outcome must be published already. Clears `running_xid`.
  void ReleaseAll();

  // Any thread may call these.
  int32_t pid() const;
  // What it is waiting for: kRowLock, kTableLock, kAdvisoryLock, or nothing.
  std::optional<LockClass> awaited_class() const;

  // Set it before the transaction's id appears in any row.
  std::atomic<Xid> running_xid = Xid::kNone;
  Duration lock_timeout{};  // Zero waits for ever.
  Duration deadlock_timeout{};

 private:
  friend class LockManager;

  explicit Locker(LockTables& tables);

  bool Acquire(const LockTag& tag, TableLockMode mode, LockScope scope, bool wait);
  bool AcquireInTable(const LockTag& tag, TableLockMode mode, LockScope scope, bool wait);
  // Parks until woken. Before it throws, it calls `withdraw` to leave the queue.
  void Await(LockClass lock_class, FunctionRef<void()> withdraw);

  friend LockOwner& OwnerOf(const Locker& locker) { return *locker.owner_; }

  LockTables& tables_;
  std::unique_ptr<LockOwner> owner_;
};

}  // namespace throngdb::inline transaction_layer
