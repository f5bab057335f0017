// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline transaction_layer {

class ConflictTracker;
class LockManager;
class Locker;
class Snapshot;

}  // namespace throngdb::inline transaction_layer
