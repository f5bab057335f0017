#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/sync/latch.h"
#include "transaction/locks/locker.h"

namespace throngdb::inline transaction_layer {

// As pg_locks spells it: "AccessShareLock".
std::string_view LockModeName(TableLockMode mode);

// A line of pg_locks. Row locks appear only while they are waited for.
struct LockInfo {
  LockTag tag;
  TableLockMode mode = TableLockMode::kAccessShare;
  int32_t pid = 0;
  bool granted = false;
  bool fast_path = false;
};

// All the locks of one data folder. Any thread may call.
class LockManager {
 public:
  LockManager();
  LockManager(const LockManager&) = delete;
  LockManager& operator=(const LockManager&) = delete;
  ~LockManager();

  // Lockers are pooled and live as long as the manager, so a stale pointer to one is safe.
  Locker& TakeLocker(int32_t pid);
  // Releases whatever it still holds, session locks too.
  void ReturnLocker(Locker& locker);

  // Those who hold, or are queued ahead for, a lock that conflicts with the one `pid` waits for.
  std::vector<int32_t> BlockingPids(int32_t pid) const;
  std::vector<LockInfo> ListLocks() const;

 private:
  std::unique_ptr<LockTables> tables_;
  Latch pool_latch_;
  std::vector<std::unique_ptr<Locker>> lockers_;
  std::vector<Locker*> unused_lockers_;
};

}  // namespace throngdb::inline transaction_layer
