#include "base/log_output.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "base/log.h"

namespace throngdb::inline base_layer {
namespace {

constexpr size_t kMostQueuedBytes = size_t{4} << 20;
// How long the end of the process waits for a reader that takes nothing, and for one that is slow.
constexpr auto kStalledReaderPatience = std::chrono::seconds(1);
constexpr auto kSlowReaderPatience = std::chrono::seconds(5);

// What cannot be written is lost: there is nowhere to report that.
void WriteToStandardError(std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t count = write(STDERR_FILENO, bytes.data(), bytes.size()); count > 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = STDERR_FILENO, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

class LogQueue {
 public:
  // Never destroyed, since its thread may be stuck in a write when the process exits.
  static LogQueue& OfProcess() {
    static auto* const kQueue = new LogQueue;
    return *kQueue;
  }

  void Start() {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(has_thread_, true)) std::thread([this] { WriteLoop(); }).detach();
    is_used_ = true;
  }

  void Stop() {
    std::unique_lock lock(mutex_);
    if (AwaitEmpty(lock)) is_used_ = false;
  }

  void Write(std::string_view line, bool is_last) {
    std::unique_lock lock(mutex_);
    if (!is_used_) return WriteToStandardError(line);
    if (!is_last && (dropped_lines_ != 0 || queued_.size() >= kMostQueuedBytes)) {
      ++dropped_lines_;
      return;
    }
    queued_ += line;
    has_lines_.notify_one();
    if (is_last) AwaitEmpty(lock);
  }

 private:
  bool AwaitEmpty(std::unique_lock<std::mutex>& lock) {
    const auto give_up_at = std::chrono::steady_clock::now() + kSlowReaderPatience;
    while (is_writing_ || !queued_.empty()) {
      if (has_written_.wait_for(lock, kStalledReaderPatience) == std::cv_status::timeout ||
          std::chrono::steady_clock::now() > give_up_at)
        return false;
    }
    return true;
  }

  [[noreturn]] void WriteLoop() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_lines_.wait(lock, [this] { return !queued_.empty(); });
      const std::string lines = std::exchange(queued_, {});
      const uint64_t dropped = std::exchange(dropped_lines_, 0);
      is_writing_ = true;
      lock.unlock();
      if (dropped != 0) {
        Log(LogLevel::kError, "{} lines of the log were dropped: standard error was not read",
            dropped);
      }
      // One at a time, so that others who write to the same pipe do not cut into a line.
      for (std::string_view rest = lines; !rest.empty();) {
        const size_t length = rest.find('\n') + 1;
        WriteToStandardError(rest.substr(0, length));
        rest.remove_prefix(length);
        has_written_.notify_all();
      }
      lock.lock();
      is_writing_ = false;
      has_written_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_lines_;
  std::condition_variable has_written_;
  std::string queued_;  // Whole lines.
  uint64_t dropped_lines_ = 0;
  bool has_thread_ = false;
  bool is_used_ = false;
  bool is_writing_ = false;
};

}  // namespace

BackgroundLogOutput::BackgroundLogOutput() {
  // A file has no reader to wait for, and what is written to it at once survives a SIGKILL.
  struct stat status{};
  if (fstat(STDERR_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) LogQueue::OfProcess().Start();
}

BackgroundLogOutput::~BackgroundLogOutput() { LogQueue::OfProcess().Stop(); }

void WriteLogOutput(std::string_view line, bool is_last) {
  LogQueue::OfProcess().Write(line, is_last);
}

}  // namespace throngdb::inline base_layer
