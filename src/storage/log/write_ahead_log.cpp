#include "storage/log/write_ahead_log.h"

#include <algorithm>
#include <bit>

#include "base/log.h"
#include "storage/format.h"
#include "storage/log/log_operation.h"

namespace throngdb::inline storage_layer {
namespace {

using std::chrono::seconds;

Lsn Before(Lsn lsn, uint64_t bytes) { return Lsn{Raw(lsn) - std::min(Raw(lsn), bytes)}; }

// The worker that we wait for may have lost its core to this very thread.
void BackOff() { SleepFor(std::chrono::microseconds(5)); }

}  // namespace

struct WriteAheadLog::Sleeper {
  Lsn lsn;
  Sleeper* next;
  Waiter waiter;
};

WriteAheadLog::WriteAheadLog(Runtime& runtime, LogFiles& files, FailureSwitch& failure,
                             const StorageOptions& options)
    : runtime_(runtime),
      files_(files),
      failure_(failure),
      flush_interval_(options.log_flush_interval),
      margin_bytes_(kMaxLogRecordBytes * (runtime.worker_count() + 1)),
      ring_bytes_(std::bit_ceil(std::max(options.log_buffer_bytes, 2 * margin_bytes_))),
      ring_(std::make_unique_for_overwrite<char[]>(ring_bytes_)),
      slots_(runtime.slot_count()) {
  for (Slot& slot : slots_)
    slot.scratch = std::make_unique_for_overwrite<char[]>(kMaxLogRecordBytes);
}

void WriteAheadLog::SetReplayed(Lsn end) {
  end_ = Raw(end);
  flushed_ = witnessed_ = end;
}

void WriteAheadLog::PrepareSegments() {
  try {
    while (WantsSegment()) files_.Extend(/*write_zeros=*/false);
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kDiskFull) || files_.limit() <= end()) throw;
  }
}

void WriteAheadLog::Start(uint64_t epoch_seed) {
  epoch_seed_ = epoch_seed;
  UpdateAdmission();
  flusher_ = runtime_.StartThread("log-writer", [this] { FlushLoop(); });
  segment_maker_ = runtime_.StartThread("log-segments", [this] { SegmentLoop(); });
}

void WriteAheadLog::Stop() {
  stopping_ = true;
  flush_wanted_.Notify();
  segments_wanted_.Notify();
  flusher_.reset();
  segment_maker_.reset();
}

Lsn WriteAheadLog::DiskLimit(LogPriority priority) const {
  const uint64_t held_back =
      priority == LogPriority::kNewWork ? std::max(files_.segment_bytes(), margin_bytes_) : 0;
  return Before(files_.limit(), margin_bytes_ + held_back);
}

bool WriteAheadLog::WantsSegment() const {
  return DiskLimit(LogPriority::kNewWork) < end() + files_.segment_bytes();
}

void WriteAheadLog::UpdateAdmission() {
  {
    const ExclusiveGuard guard(admission_latch_, LockClass::kLogBuffer);
    const Lsn ring_limit =
        failure_.tripped() ? Lsn::kNone : flushed() + (ring_bytes_ - margin_bytes_);
    for (const LogPriority priority : {LogPriority::kNewWork, LogPriority::kFinishing}) {
      admit_until_[Raw(priority)] = std::min(ring_limit, DiskLimit(priority));
    }
  }
  room_.NotifyAll();
}

void WriteAheadLog::WaitForRoom(LogPriority priority) {
  const BlockedScope blocked(LockClass::kLogBuffer);
  const auto admitted = [&] { return end() <= admit_until_[Raw(priority)].load(); };
  // Only an attempt that began after this call proves that the disk is full.
  const uint64_t fresh_attempt = segment_attempts_ + 2;
  while (!admitted()) {
    failure_.Check();
    const uint64_t attempts = segment_attempts_;
    if (attempts >= fresh_attempt && out_of_space() && end() > DiskLimit(priority)) {
      throw Error(sqlstate::kDiskFull,
                  "could not extend the write-ahead log: no space left on device");
    }
    flush_wanted_.Notify();
    if (end() > DiskLimit(priority)) segments_wanted_.Notify();
    room_.Await([&] { return admitted() || segment_attempts_ != attempts || failure_.tripped(); },
                MonotonicNow() + flush_interval_);
  }
}

void WriteAheadLog::CopyIn(Lsn at, std::string_view bytes) {
  const uint64_t offset = Raw(at) & (ring_bytes_ - 1);
  const size_t first = std::min(bytes.size(), ring_bytes_ - offset);
  std::memcpy(&ring_[offset], bytes.data(), first);
  if (first < bytes.size()) std::memcpy(&ring_[0], bytes.data() + first, bytes.size() - first);
}

Lsn WriteAheadLog::Append(std::string_view operations) {
  const auto size = static_cast<uint32_t>(sizeof(LogRecordHeader) + operations.size());
  const uint32_t operations_crc = Crc32c(operations);
  Slot& slot = slots_[CurrentWorkerIndex()];
  THRONG_CHECK(slot.secured_at == YieldCount());
  slot.secured_at.reset();
  std::atomic<uint64_t>& copies = slot.copies;
  const uint64_t copies_before = copies.load(std::memory_order_relaxed);  // Only we write it.

  // The add publishes this store to Flush, which reads `end_` first.
  copies.store(copies_before + 1, std::memory_order_release);
  const Lsn start{end_.fetch_add(size)};
  SimulationPoint();
  CopyIn(start,
         BytesOf(LogRecordHeader{size, LogRecordChecksum(operations_crc, start, epoch_seed_)}));
  CopyIn(start + sizeof(LogRecordHeader), operations);
  copies.store(copies_before + 2, std::memory_order_release);  // Pairs with the load in Flush.

  const Lsn end = start + size;
  const bool filled_a_quarter = (Raw(start) ^ Raw(end)) >= ring_bytes_ / 4;
  if (filled_a_quarter) flush_wanted_.Notify();
  return end;
}

void WriteAheadLog::Park(Lsn lsn) {
  const BlockedScope blocked(LockClass::kLogFlush);
  Slot& slot = slots_[CurrentWorkerIndex()];
  Sleeper sleeper{lsn};
  {
    const ExclusiveGuard guard(slot.sleepers_latch, LockClass::kLogFlush);
    // WakeSleepers publishes its news and then looks at the list, so join the list first.
    sleeper.next = slot.sleepers.exchange(&sleeper);
    if (lsn <= flushed() || failure_.tripped()) {
      slot.sleepers = sleeper.next;
      sleeper.waiter.Wake();
    }
  }
  flush_wanted_.Notify();
  sleeper.waiter.Park();
  if (lsn > flushed()) failure_.Check();
}

void WriteAheadLog::WakeSleepers(Lsn through) {
  const WakeBatch batch;
  for (Slot& slot : slots_) {
    if (slot.sleepers.load() == nullptr) continue;
    const ExclusiveGuard guard(slot.sleepers_latch, LockClass::kLogFlush);
    Sleeper* waiting = nullptr;
    Sleeper* oldest_first = nullptr;
    for (Sleeper* sleeper = slot.sleepers; sleeper != nullptr;) {
      Sleeper*& list = sleeper->lsn <= through ? oldest_first : waiting;
      sleeper = std::exchange(sleeper->next, std::exchange(list, sleeper));
    }
    slot.sleepers = waiting;
    while (oldest_first != nullptr) std::exchange(oldest_first, oldest_first->next)->waiter.Wake();
  }
}

void WriteAheadLog::FlushLoop() {
  for (bool last_round = false; !last_round;) {
    flush_wanted_.WaitFor(flush_interval_);
    last_round = stopping_;
    try {
      failure_.Check();
      AppendWitness();
      Flush();
    } catch (const Error& error) {
      failure_.Trip(error);
      UpdateAdmission();
      WakeSleepers(Lsn::kMax);
    }
  }
}

void WriteAheadLog::AppendWitness() {
  const Lsn durable = flushed();
  if (durable == witnessed_ || end() > admit_until_[Raw(LogPriority::kFinishing)].load()) return;
  AllowOneRecord();
  const Lsn witness_end = Append(logged::Encode(logged::Witness{durable}));
  // A witness needs no witness of its own, so an idle log comes to rest.
  const bool is_alone = witness_end - durable == sizeof(LogRecordHeader) + logged::kWitnessBytes;
  witnessed_ = is_alone ? witness_end : durable;
}

void WriteAheadLog::Flush() {
  const Lsn from = flushed();
  const Lsn to = end();
  if (from == to) return;
  for (const Slot& slot : slots_) {
    const uint64_t copies = slot.copies.load();
    while (copies % 2 == 1 && slot.copies.load() == copies) BackOff();
  }
  const uint64_t offset = Raw(from) & (ring_bytes_ - 1);
  const uint64_t first = std::min(to - from, ring_bytes_ - offset);
  files_.WriteEnd(from, {&ring_[offset], first});
  files_.WriteEnd(from + first, {&ring_[0], to - from - first});
  files_.Sync();

  flushed_ = to;
  flush_count_.Add(1);
  UpdateAdmission();
  WakeSleepers(to);
  if (WantsSegment() && !out_of_space()) segments_wanted_.Notify();
  if (to > alarm_lsn_.load()) RingAlarm();
}

void WriteAheadLog::RingAlarm() {
  if (Event* alarm = alarm_.load()) alarm->Notify();
}

void WriteAheadLog::SegmentLoop() {
  Instant last_made = MonotonicNow();
  while (!stopping_) {
    try {
      while (WantsSegment() && !stopping_ && !failure_.tripped()) {
        const bool has_time = MonotonicNow() - last_made > seconds(1) && !out_of_space();
        files_.Extend(/*write_zeros=*/has_time);
        last_made = MonotonicNow();
        UpdateAdmission();
      }
      out_of_space_ = false;
    } catch (const Error& error) {
      if (!out_of_space_.exchange(true)) {
        Log(LogLevel::kWarning, "could not extend the write-ahead log: {}", error.what());
      }
      RingAlarm();
    }
    ++segment_attempts_;
    UpdateAdmission();
    segments_wanted_.WaitFor(seconds(1));
  }
}

}  // namespace throngdb::inline storage_layer
