// Files, behind an interface that a simulation can replace.
//
// Any thread may call. Calls block, so a fiber wraps them in RunBlocking. A failure throws Error:
// 53100 if the disk is full, 53000 if no descriptor is free, 58P01 if a path does not exist, and
// otherwise 58030.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throngdb::inline runtime_layer {

class File {
 public:
  virtual ~File() = default;

  // Returns fewer than `size` bytes only at the end of the file.
  virtual size_t Read(uint64_t offset, void* buffer, size_t size) = 0;
  // Reads all `size` bytes if that needs no wait for the device. Never throws; a fiber may call it.
  virtual bool TryRead(uint64_t offset, void* buffer, size_t size) = 0;

  // A write that fails may have been done in part.
  virtual void Write(uint64_t offset, const void* data, size_t size) = 0;
  virtual void WriteGathered(uint64_t offset, std::span<const std::string_view> pieces) = 0;

  // Makes the contents and size durable, though not the name: see Disk::SyncDirectory.
  virtual void Sync() = 0;

  // Tells the kernel that what has been synced will not be read soon.
  virtual void DropFromCache() {}
  virtual uint64_t Size() = 0;
  // Reserves space, so that writes to the range cannot find the disk full. Grows the file with
  // zeros.
  virtual void Allocate(uint64_t offset, uint64_t size) = 0;
  virtual void Truncate(uint64_t size) = 0;

  const std::string& path() const { return path_; }

 protected:
  explicit File(std::string path) : path_(std::move(path)) {}

 private:
  std::string path_;
};

enum class OpenMode : uint8_t {
  kReadOnly,
  kExisting,
  kCreate,   // If it is missing.
  kReplace,  // Creates it, or empties it.
};

// Keeps other servers out of a directory for as long as it lives.
class DirectoryLock {
 public:
  virtual ~DirectoryLock() = default;
};

class Disk {
 public:
  virtual ~Disk() = default;

  virtual std::unique_ptr<File> Open(const std::string& path, OpenMode mode) = 0;
  // A file without a name, which vanishes when it is closed or the process dies.
  virtual std::unique_ptr<File> OpenTemporary(const std::string& directory) = 0;

  virtual bool Exists(const std::string& path) = 0;
  // Removes a file or an empty directory, if it exists. Open handles stay usable.
  virtual void Remove(const std::string& path) = 0;
  // Atomically replaces the file `to`, if it exists.
  virtual void Rename(const std::string& from, const std::string& to) = 0;

  // Names without the directory, sorted.
  virtual std::vector<std::string> List(const std::string& directory) = 0;
  // Makes the directory and any missing parents, durably.
  virtual void MakeDirectory(const std::string& directory) = 0;
  // Makes creations, removals and renames in the directory durable.
  virtual void SyncDirectory(const std::string& directory) = 0;
  // Throws F0001 if the directory is already locked.
  virtual std::unique_ptr<DirectoryLock> LockDirectory(const std::string& directory) = 0;
};

std::unique_ptr<Disk> MakePosixDisk();
// For work on a data folder. If root runs it, whatever it creates is given to the owner of
// `folder`, who could not open it otherwise.
std::unique_ptr<Disk> MakePosixDiskFor(const std::string& folder);

std::string ReadWholeFile(Disk& disk, const std::string& path);
// The contents are durable afterwards, though not the name.
void WriteWholeFile(Disk& disk, const std::string& path, std::string_view bytes);
// Null if another holds the lock.
std::unique_ptr<DirectoryLock> TryLockDirectory(Disk& disk, const std::string& directory);

}  // namespace throngdb::inline runtime_layer
