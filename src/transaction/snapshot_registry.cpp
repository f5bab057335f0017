#include "transaction/snapshot_registry.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"

namespace throngdb::inline transaction_layer {

bool OpenSnapshots::OldOneSees(Csn begin, Csn end) const {
  const auto first = std::ranges::lower_bound(old, begin);
  return first != old.end() && *first < end;
}

Snapshot::Snapshot(const Snapshot& other)
    : registry_(other.registry_),
      csn_(other.csn_),
      slot_(other.slot_),
      worker_(other.worker_),
      command_(other.command_),
      fixed_(other.fixed_) {
  if (registry_ == nullptr) return;
  CheckOnWorker(worker_);
  ++registry_->workers_[worker_].entries[slot_].references;
}

void Snapshot::Release() {
  CheckOnWorker(worker_);
  SnapshotRegistry::Worker& worker = registry_->workers_[worker_];
  SnapshotRegistry::Entry& entry = worker.entries[slot_];
  if (--entry.references > 0) return;
  const ExclusiveGuard guard(worker.latch, LockClass::kSnapshots);
  worker.entries[entry.previous].next = entry.next;
  worker.entries[entry.next].previous = entry.previous;
  entry.next = std::exchange(worker.unused, slot_);
}

Snapshot SnapshotRegistry::Enter(Csn csn, int32_t pid) {
  Worker& worker = workers_[CurrentWorkerIndex()];
  std::vector<Entry>& entries = worker.entries;
  if (worker.unused == 0) {
    entries.emplace_back();
    worker.unused = entries.size() - 1;
  }
  const uint32_t slot = std::exchange(worker.unused, entries[worker.unused].next);
  uint32_t previous = entries[0].previous;
  while (entries[previous].csn > csn) previous = entries[previous].previous;
  const uint32_t next = std::exchange(entries[previous].next, slot);
  entries[next].previous = slot;
  entries[slot] = {csn, previous, next, pid, 1};

  Snapshot snapshot;
  snapshot.registry_ = this;
  snapshot.csn_ = csn;
  snapshot.slot_ = slot;
  snapshot.worker_ = CurrentWorkerIndex();
  return snapshot;
}

Snapshot SnapshotRegistry::Take(CommandId command, int32_t pid) {
  const ExclusiveGuard guard(workers_[CurrentWorkerIndex()].latch, LockClass::kSnapshots);
  const Csn csn = newest();
  SimulationPoint();
  Snapshot snapshot = Enter(csn, pid);
  snapshot.command_ = command;
  return snapshot;
}

bool SnapshotRegistry::IsOpen(Csn csn) {
  for (Worker& worker : workers_) {
    const SharedGuard guard(worker.latch, LockClass::kSnapshots);
    for (uint32_t slot = worker.entries[0].next; slot != 0; slot = worker.entries[slot].next) {
      if (worker.entries[slot].csn == csn) return true;
    }
  }
  return false;
}

Snapshot SnapshotRegistry::Import(Csn csn, int32_t pid) {
  const ExclusiveGuard no_surveys(import_latch_, LockClass::kSnapshots);
  if (!IsOpen(csn)) return {};
  const ExclusiveGuard guard(workers_[CurrentWorkerIndex()].latch, LockClass::kSnapshots);
  return Enter(csn, pid);
}

void SnapshotRegistry::Survey(Csn old_before, OpenSnapshots& open) {
  const SharedGuard no_imports(import_latch_, LockClass::kSnapshots);
  open.newest = open.first_young = newest();
  open.old.clear();
  open.oldest_pid = 0;
  Csn oldest = Csn::kMax;
  for (Worker& worker : workers_) {
    const SharedGuard guard(worker.latch, LockClass::kSnapshots);
    for (uint32_t slot = worker.entries[0].next; slot != 0; slot = worker.entries[slot].next) {
      const Entry& entry = worker.entries[slot];
      if (entry.csn < oldest) {
        oldest = entry.csn;
        open.oldest_pid = entry.pid;
      }
      if (entry.csn >= old_before) {
        open.first_young = std::min(open.first_young, entry.csn);
        break;
      }
      open.old.push_back(entry.csn);
    }
  }
  std::ranges::sort(open.old);
}

}  // namespace throngdb::inline transaction_layer
