#pragma once

#include <atomic>

#include "base/error.h"
#include "runtime/fibers/thread_state.h"

namespace throngdb::inline runtime_layer {

// The heap memory that one session's fiber has taken and not given back.
//
// A statement that goes over its limit, or grows while the process is over its own, is interrupted.
// Engine code is thus never surprised by a small allocation that fails; only a huge one throws.
class MemoryAccount {
 public:
  void BeginStatement(int64_t limit_bytes) {
    statement_start_ = bytes_;
    next_check_ = bytes_ + kStepBytes;
    limit_ = limit_bytes;
  }
  // Whether the process is over its limit, and this session holds much from earlier statements.
  bool IsHoarding() const { return bytes_ > kHoardBytes && ProcessRoom() < 0; }
  // How much more the statement may take.
  int64_t Room() const;

  // For the allocator. Expect comes before the allocation, and may throw 53200.
  static void Expect(size_t bytes) {
    MemoryAccount* account = internal::thread_state.memory;
    if (account != nullptr && std::cmp_greater(bytes, account->next_check_ - account->bytes_))
        [[unlikely]] {
      account->Check(bytes);
    }
  }
  // Negative for memory given back.
  static void Count(int64_t bytes) {
    if (MemoryAccount* account = internal::thread_state.memory) account->bytes_ += bytes;
    unreported_ += bytes;
    if (unreported_ > kStepBytes || unreported_ < -kStepBytes) [[unlikely]] {
      process_bytes_ += std::exchange(unreported_, 0);
    }
  }

  static int64_t process_bytes() { return process_bytes_; }
  static void SetProcessLimit(int64_t bytes) { process_limit_ = bytes; }

 private:
  static constexpr int64_t kStepBytes = int64_t{1} << 20;
  static constexpr int64_t kHoardBytes = int64_t{16} << 20;

  static int64_t ProcessRoom() { return process_limit_ - process_bytes_; }
  void Check(size_t wanted);

  // NOLINTBEGIN(readability-identifier-naming): they are private members all the same.
  static inline constinit thread_local int64_t unreported_ = 0;
  static inline constinit std::atomic<int64_t> process_bytes_ = 0;
  static inline constinit std::atomic<int64_t> process_limit_ = INT64_MAX / 2;
  // NOLINTEND(readability-identifier-naming)

  int64_t bytes_ = 0;
  int64_t statement_start_ = 0;
  int64_t next_check_ = kStepBytes;
  int64_t limit_ = INT64_MAX / 2;
};

// Charges what the current fiber allocates to an account.
class MemoryScope {
 public:
  explicit MemoryScope(MemoryAccount& account)
      : outer_(std::exchange(internal::thread_state.memory, &account)) {}
  MemoryScope(const MemoryScope&) = delete;
  MemoryScope& operator=(const MemoryScope&) = delete;
  ~MemoryScope() { internal::thread_state.memory = outer_; }

 private:
  MemoryAccount* outer_;
};

// How much more the current fiber may allocate. For libraries whose memory is not counted.
int64_t MemoryRoom();
Error MemoryLimitExceeded();

}  // namespace throngdb::inline runtime_layer
