#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"
#include "storage/failure.h"
#include "storage/log/log_files.h"
#include "storage/log/log_record.h"
#include "storage/options.h"

namespace throngdb::inline storage_layer {

// On a full disk, new work is refused while there is still room to finish or undo the old.
enum class LogPriority : uint8_t { kNewWork, kFinishing };

// The write-ahead log. Workers reserve space with one atomic add and copy their records into a ring
// in parallel; one thread writes and syncs whatever is complete.
//
// A worker calls Secure before it latches anything, and may then Append one record before it next
// yields. Secure leaves room for a record from every worker, so Append can neither wait nor fail.
class WriteAheadLog {
 public:
  WriteAheadLog(Runtime& runtime, LogFiles& files, FailureSwitch& failure,
                const StorageOptions& options);
  ~WriteAheadLog() { Stop(); }

  // During recovery: the log is durable up to here.
  void SetReplayed(Lsn end);
  // Blocks until there are segments to go on with, if the disk has room for them.
  void PrepareSegments();
  void Start(uint64_t epoch_seed);
  void Stop();

  // May yield. Throws 53100 if the disk is full.
  void Secure(LogPriority priority) {
    NotePossibleYield();
    if (end() > admit_until_[Raw(priority)].load()) [[unlikely]] {
      WaitForRoom(priority);
    }
    AllowOneRecord();
  }

  // This worker's space to compose a record in. It holds kMaxLogRecordBytes.
  char* scratch() { return slots_[CurrentWorkerIndex()].scratch.get(); }
  // Returns the end of the record.
  Lsn Append(std::string_view operations);

  Lsn end() const { return Lsn{end_.load()}; }
  Lsn flushed() const { return flushed_.load(); }
  uint64_t flush_count() const { return flush_count_.Read(); }

  void WaitDurable(Lsn lsn) {
    NotePossibleYield();
    if (lsn > flushed()) Park(lsn);
  }

  // Wakes `event` whenever the log has been flushed beyond `lsn`, or cannot grow.
  void SetAlarm(Event& event, Lsn lsn) {
    alarm_lsn_ = lsn;
    alarm_ = &event;
  }
  bool out_of_space() const { return out_of_space_.load(); }
  // After segments were recycled.
  void SpaceChanged() { segments_wanted_.Notify(); }

 private:
  struct Sleeper;

  struct alignas(64) Slot {
    std::atomic<uint64_t> copies = 0;  // Odd while a record is being reserved and copied.
    std::unique_ptr<char[]> scratch;
    std::optional<uint32_t> secured_at;  // The YieldCount of whoever may append.
    Latch sleepers_latch;
    std::atomic<Sleeper*> sleepers = nullptr;
  };

  void AllowOneRecord() { slots_[CurrentWorkerIndex()].secured_at = YieldCount(); }
  void WaitForRoom(LogPriority priority);
  void Park(Lsn lsn);
  void CopyIn(Lsn at, std::string_view bytes);
  void UpdateAdmission();
  Lsn DiskLimit(LogPriority priority) const;
  bool WantsSegment() const;
  void RingAlarm();

  void FlushLoop();
  void AppendWitness();
  void Flush();
  void WakeSleepers(Lsn through);
  void SegmentLoop();

  Runtime& runtime_;
  LogFiles& files_;
  FailureSwitch& failure_;
  const Duration flush_interval_;
  const uint64_t margin_bytes_;  // What may be appended by those who have passed Secure.
  const uint64_t ring_bytes_;
  const std::unique_ptr<char[]> ring_;
  std::vector<Slot> slots_;
  uint64_t epoch_seed_ = 0;

  alignas(64) std::atomic<uint64_t> end_ = 0;

  alignas(64) std::array<std::atomic<Lsn>, 2> admit_until_{};
  std::atomic<Lsn> flushed_ = Lsn::kNone;

  alignas(64) Event flush_wanted_;
  Event segments_wanted_;
  Condition room_;
  Latch admission_latch_;
  Lsn witnessed_ = Lsn::kNone;
  Counter flush_count_;
  std::atomic<Event*> alarm_ = nullptr;
  std::atomic<Lsn> alarm_lsn_ = Lsn::kMax;
  std::atomic<bool> out_of_space_ = false;
  std::atomic<uint64_t> segment_attempts_ = 0;
  std::atomic<bool> stopping_ = false;
  std::unique_ptr<Thread> flusher_;
  std::unique_ptr<Thread> segment_maker_;
};

}  // namespace throngdb::inline storage_layer
