#pragma once

#include "transaction/locks/deadlock.h"
#include "transaction/locks/object_lock_table.h"
#include "transaction/locks/row_lock_table.h"

namespace throngdb::inline transaction_layer {

// What the lockers of one LockManager share.
struct LockTables {
  OwnerRegistry owners;
  ObjectLockTable objects{owners};
  RowLockTable rows;
  DeadlockDetector detector{owners};
};

}  // namespace throngdb::inline transaction_layer
