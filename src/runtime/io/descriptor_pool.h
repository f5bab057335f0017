#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/function_ref.h"
#include "runtime/io/disk.h"

namespace throngdb::inline runtime_layer {

// Lets any number of files share a few descriptors: one that has not been used lately is closed,
// and opened again by name when it is needed. Any thread may call, and calls block.
//
// The kernel may forget a failed write-back once nobody has the file open. So a file that has been
// written is synced before it is closed, and if that fails, so does every later use of it.
class DescriptorPool {
 public:
  struct Member;

  // Keeps a member's file open while it lives.
  class Lease {
   public:
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    // False if TryUse found the file closed.
    explicit operator bool() const { return member_ != nullptr; }
    File* operator->() const;

   private:
    friend class DescriptorPool;
    Lease(Member* member, bool writes) : member_(member), writes_(writes) {}

    Member* member_;
    bool writes_;
  };

  // `capacity` is exceeded only while more files than that are in use at the same moment.
  DescriptorPool(Disk& disk, uint64_t capacity) : disk_(disk), capacity_(capacity) {}

  // Opens the file. One that is not `durable` is closed without a sync.
  std::shared_ptr<Member> Join(const std::string& path, OpenMode mode, bool durable);
  // No lease of the caller's may be left.
  void Leave(Member& member);

  Lease Read(Member& member) { return Use(member, /*writes=*/false); }
  Lease Write(Member& member) { return Use(member, /*writes=*/true); }
  // Neither blocks nor throws.
  static Lease TryUse(Member& member);
  void Sync(Member& member);

  // Call it before `path` loses its file, which its members could then no longer open.
  void KeepOpen(const std::string& path);

  // Calls `open`, and again whenever the process has no descriptor free and one can be freed.
  void WithDescriptor(FunctionRef<void()> open);

 private:
  Lease Use(Member& member, bool writes);
  void Open(Member& member, OpenMode mode);
  // False if every open file is in use.
  bool MakeRoom();
  std::shared_ptr<Member> ChooseIdle();
  static void SyncLeased(Member& member, const Lease& lease);

  Disk& disk_;
  const uint64_t capacity_;
  std::atomic<uint64_t> held_ = 0;  // Files that are open, or being opened.

  std::mutex mutex_;                         // Taken before a member's.
  std::list<std::shared_ptr<Member>> open_;  // The next to be considered for closing is first.
  std::unordered_multimap<std::string, std::shared_ptr<Member>> by_path_;
};

}  // namespace throngdb::inline runtime_layer
