#include "transaction/commit_log.h"

#include <thread>

#include "base/check.h"
#include "base/error.h"
#include "runtime/fibers/fiber.h"
#include "runtime/sync/lock_statistics.h"

namespace throngdb::inline transaction_layer {

CommitLog::CommitLog(int worker_count)
    : directory_(std::make_unique<std::atomic<Segment*>[]>(kDirectorySize)),
      issuers_(worker_count) {}

CommitLog::~CommitLog() = default;

Outcome CommitLog::AwaitCommit(Xid xid) const {
  constexpr int kSpinsBeforeGivingWay = 200;
  CountSpinDelay(LockClass::kCommitLog);
  for (int spins = 0;; ++spins) {
    const Outcome outcome = Peek(xid);
    if (outcome.kind() != Outcome::Kind::kCommitting) return outcome;
    SpinPause();
    if (spins > kSpinsBeforeGivingWay) std::this_thread::yield();  // It may have lost its core.
  }
}

CommitLog::Segment* CommitLog::TryInstall(uint64_t batch) {
  Issuer& issuer = issuers_[CurrentWorkerIndex()];
  if (issuer.spare.empty()) {
    issuer.spare.push_back(issuer.owned.emplace_back(std::make_unique<Segment>()).get());
  }
  Segment* segment = issuer.spare.back();
  Segment* vacant = nullptr;
  if (!PlaceOf(batch).compare_exchange_strong(vacant, segment)) return nullptr;
  segment->batch = batch;
  issuer.spare.pop_back();
  return segment;
}

Xid CommitLog::Issue(Locker& locker) {
  Issuer& issuer = issuers_[CurrentWorkerIndex()];
  // Ids are plentiful, so a batch whose place a long transaction still holds is simply skipped.
  for (uint64_t tries = 0; issuer.next % kBatchIds == 0; ++tries) {
    if (tries == kDirectorySize) {
      throw Error(sqlstate::kOutOfMemory, "too many transactions are waiting to be retired");
    }
    const uint64_t batch = next_batch_++;
    if (Segment* segment = TryInstall(batch)) {
      segment->unreleased = kBatchIds;
      issuer.next = batch * kBatchIds;
      break;
    }
  }
  const Xid xid{issuer.next++};
  Set(xid, Outcome::Running(&locker));
  return xid;
}

void CommitLog::Set(Xid xid, Outcome outcome) {
  Segment& segment = *PlaceOf(Raw(xid) / kBatchIds).load();
  CheckOnWorker(segment.issuer);
  // Release suffices: "committing" is published by the log's atomic add, which every later
  // snapshot is ordered after, and "running" by the page latch.
  segment.outcomes[Raw(xid) % kBatchIds].store(outcome, std::memory_order_release);
  SimulationPoint();
}

void CommitLog::Release(Xid xid) {
  std::atomic<Segment*>& place = PlaceOf(Raw(xid) / kBatchIds);
  Segment* segment = place;
  CheckOnWorker(segment->issuer);
  if (--segment->unreleased > 0) return;
  segment->batch = 0;
  place = nullptr;
  issuers_[CurrentWorkerIndex()].spare.push_back(segment);
}

void CommitLog::Restore(Xid xid, Outcome outcome) {
  const uint64_t batch = Raw(xid) / kBatchIds;
  Segment* segment = PlaceOf(batch);
  if (segment == nullptr) segment = TryInstall(batch);
  if (batch == 0 || Raw(xid) > INT64_MAX || segment->batch != batch)
    throw Error(sqlstate::kDataCorrupted,
                "the log names transaction {}, which cannot have been running", Raw(xid));
  ++segment->unreleased;
  Set(xid, outcome);
}

void CommitLog::ForEach(FunctionRef<void(Xid, Outcome)> visit) const {
  for (uint64_t place = 0; place < kDirectorySize; ++place) {
    const Segment* segment = directory_[place];
    const uint64_t batch = segment == nullptr ? 0 : segment->batch.load();
    if (batch == 0 || batch % kDirectorySize != place) continue;
    for (uint64_t id = batch * kBatchIds; id < (batch + 1) * kBatchIds; ++id) {
      const Outcome outcome = OutcomeOf(Xid{id});
      if (outcome.kind() != Outcome::Kind::kRetired) visit(Xid{id}, outcome);
    }
  }
}

}  // namespace throngdb::inline transaction_layer
