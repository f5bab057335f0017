#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/function_ref.h"
#include "base/ids.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline transaction_layer {

class Locker;

// What became of a transaction, in one word.
class Outcome {
 public:
  enum class Kind : uint8_t { kRetired, kRunning, kCommitting, kCommitted, kAborted };

  static Outcome Retired() { return {Kind::kRetired, 0}; }
  static Outcome Running(Locker* locker) {
    return {Kind::kRunning, reinterpret_cast<uintptr_t>(locker)};
  }
  static Outcome Committing() { return {Kind::kCommitting, 0}; }
  static Outcome Committed(Csn csn) { return {Kind::kCommitted, Raw(csn)}; }
  static Outcome Aborted() { return {Kind::kAborted, 0}; }

  Outcome() = default;

  Kind kind() const { return static_cast<Kind>(word_ >> kKindShift); }
  // kNone for a retired transaction, which thus comes before every snapshot.
  Csn csn() const { return Csn{payload()}; }
  Locker* locker() const {
    return reinterpret_cast<Locker*>(payload());  // NOLINT(performance-no-int-to-ptr)
  }
  bool committed() const { return kind() == Kind::kCommitted || kind() == Kind::kRetired; }

 private:
  static constexpr int kKindShift = 61;

  Outcome(Kind kind, uint64_t payload) : word_(uint64_t{Raw(kind)} << kKindShift | payload) {}
  uint64_t payload() const { return word_ & ((uint64_t{1} << kKindShift) - 1); }

  uint64_t word_ = 0;
};

// Hands out transaction ids, and tells what became of them. It has no files.
//
// Any worker may read, without a lock. Only the worker that issued an id writes its entry. An id
// without an entry is retired: it committed before every snapshot that could still meet it in a
// row, or it was rolled back and is in no row any more.
class CommitLog {
 public:
  explicit CommitLog(int worker_count);
  ~CommitLog();

  // Never kCommitting: that is waited out, so the answer holds for any snapshot already taken.
  // The committer needs no latch to finish, so the caller may hold some.
  Outcome OutcomeOf(Xid xid) const {
    const Outcome outcome = Peek(xid);
    return outcome.kind() == Outcome::Kind::kCommitting ? AwaitCommit(xid) : outcome;
  }

  Xid Issue(Locker& locker);
  void Set(Xid xid, Outcome outcome);
  // The entry goes, but its place is not reused until Release.
  void Retire(Xid xid) { Set(xid, Outcome::Retired()); }
  void Release(Xid xid);

  // For SQL to show. Unlike an Xid, each is above the one before.
  uint64_t DrawShownId() { return next_shown_id_++; }

  // Above every id issued or drawn so far.
  Xid id_limit() const {
    return Xid{std::max(next_batch_.load() * kBatchIds, next_shown_id_.load())};
  }
  void ForEach(FunctionRef<void(Xid, Outcome)> visit) const;

  // For recovery, before any id is issued. The entries belong to the calling worker.
  void StartAt(Xid xid) {
    next_batch_ = Raw(xid) / kBatchIds + 1;
    next_shown_id_ = next_batch_ * kBatchIds;
  }
  void Restore(Xid xid, Outcome outcome);

 private:
  static constexpr uint64_t kBatchIds = 256;
  static constexpr uint64_t kDirectorySize = 1 << 16;

  // Reused but never freed, so a reader may look at one that has moved on.
  struct Segment {
    std::atomic<uint64_t> batch = 0;
    alignas(64) std::array<std::atomic<Outcome>, kBatchIds> outcomes{};
    uint64_t unreleased = 0;
    const int issuer = CurrentWorkerIndex();
  };
  struct alignas(64) Issuer {
    uint64_t next = 0;
    std::vector<Segment*> spare;
    std::vector<std::unique_ptr<Segment>> owned;
  };

  std::atomic<Segment*>& PlaceOf(uint64_t batch) const {
    return directory_[batch % kDirectorySize];
  }
  Outcome Peek(Xid xid) const {
    const uint64_t batch = Raw(xid) / kBatchIds;
    const Segment* segment = PlaceOf(batch).load();
    if (segment == nullptr || segment->batch.load() != batch) return Outcome::Retired();
    const Outcome outcome = segment->outcomes[Raw(xid) % kBatchIds].load();
    return segment->batch.load() == batch ? outcome : Outcome::Retired();
  }
  Outcome AwaitCommit(Xid xid) const;
  Segment* TryInstall(uint64_t batch);

  const std::unique_ptr<std::atomic<Segment*>[]> directory_;
  std::vector<Issuer> issuers_;
  alignas(64) std::atomic<uint64_t> next_batch_ = 1;
  alignas(64) std::atomic<uint64_t> next_shown_id_ = kBatchIds;
};

}  // namespace throngdb::inline transaction_layer
