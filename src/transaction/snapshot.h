#pragma once

#include <cstdint>
#include <utility>

#include "base/ids.h"

namespace throngdb::inline transaction_layer {

class SnapshotRegistry;

// Numbers the commands of one transaction. It never rewinds, not even to a savepoint.
using CommandId = uint32_t;

// Sees the commits up to a CSN, and its own transaction's commands before a given one.
//
// While it exists, the row versions that it needs are kept. Make, copy and destroy it on one
// worker. Copying is cheap and takes no lock.
class Snapshot {
 public:
  Snapshot() = default;
  Snapshot(const Snapshot& other);
  Snapshot(Snapshot&& other) noexcept { Swap(other); }
  Snapshot& operator=(Snapshot other) noexcept {
    Swap(other);
    return *this;
  }
  ~Snapshot() {
    if (registry_ != nullptr) Release();
  }

  explicit operator bool() const { return registry_ != nullptr; }
  Csn csn() const { return csn_; }
  CommandId command() const { return command_; }
  // Whether it serves a whole transaction, which then may not act on any later commit.
  bool is_fixed() const { return fixed_; }
  void Fix() { fixed_ = true; }

  // The same commits, seen from another command.
  Snapshot At(CommandId command) const {
    Snapshot copy = *this;
    copy.command_ = command;
    return copy;
  }

 private:
  friend class SnapshotRegistry;

  void Release();
  void Swap(Snapshot& other) noexcept {
    std::swap(registry_, other.registry_);
    std::swap(csn_, other.csn_);
    std::swap(slot_, other.slot_);
    std::swap(worker_, other.worker_);
    std::swap(command_, other.command_);
    std::swap(fixed_, other.fixed_);
  }

  SnapshotRegistry* registry_ = nullptr;
  Csn csn_ = Csn::kNone;
  uint32_t slot_ = 0;
  uint32_t worker_ = 0;
  CommandId command_ = 0;
  bool fixed_ = false;
};

}  // namespace throngdb::inline transaction_layer
