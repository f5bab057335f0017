#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "runtime/runtime.h"
#include "runtime/sync/waiter.h"
#include "storage/client.h"
#include "storage/recovery/control_file.h"

namespace throngdb::inline storage_layer {

class Storage;

// Moves the start of recovery forward, so that the log can be recycled, and removes dropped files.
// It never stops writers. Any fiber may call.
class Checkpointer {
 public:
  enum class Kind : uint8_t { kPaced, kImmediate, kFinal };

  Checkpointer(Storage& storage, StorageClient& client, Control control);
  ~Checkpointer() { Stop(); }

  void Start();
  void Stop();
  // Returns once a checkpoint that began after the call is complete.
  void Run(Kind kind);
  // From the next checkpoint on, the folder is a copy no more.
  void ForgetCopy();
  // There is a dropped file to remove.
  void Notify() { wake_.Notify(); }

  uint64_t count() const { return count_.Read(); }

 private:
  void Loop();
  bool IsDue();
  void WriteDirtyPages(Kind kind, Lsn redo);
  void Pace(double progress, Lsn redo, Instant started);
  void RemoveDroppedFiles();
  // Null while a backup runs.
  std::unique_ptr<DirectoryLock> TryExcludeBackups();

  Storage& storage_;
  StorageClient& client_;

  FiberMutex running_;
  Control control_;
  Counter count_;
  std::atomic<Lsn> last_redo_;
  std::atomic<Instant> last_finished_;
  std::atomic<int> impatient_callers_ = 0;
  std::atomic<bool> stopping_ = false;
  Event wake_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace throngdb::inline storage_layer
