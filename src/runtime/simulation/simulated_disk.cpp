#include "runtime/simulation/simulated_disk.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "runtime/fibers/fiber.h"
#include "runtime/io/disk_error.h"
#include "runtime/simulation/simulated_contents.h"
#include "runtime/simulation/simulation.h"

namespace throngdb::inline runtime_layer {
namespace {

constexpr Duration kLongestTransfer = std::chrono::microseconds(100);
constexpr Duration kLongestSync = std::chrono::milliseconds(2);

using Inode = std::shared_ptr<SimulatedContents>;
using Names = std::map<std::string, Inode>;

std::string ParentOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

// One atomic change of names: a creation, a removal, or both for a rename.
struct NameChange {
  std::string removed;
  std::string added;
  Inode inode;

  const std::string& path() const { return added.empty() ? removed : added; }

  void ApplyTo(Names& names) const {
    const auto old = names.find(removed);
    if (old != names.end() && old->second == inode) names.erase(old);
    if (!added.empty()) names[added] = inode;
  }
};

// Everything on the disk. Open files and locks share it, so they may outlive the disk.
struct Platter {
  explicit Platter(uint64_t seed) : random(seed) {}

  // Takes the operation's time and asks the hook whether it fails. The mutex must not be held.
  bool Fails(DiskOperation operation, const std::string& path) const {
    CheckNoLatchHeld();
    SimulateDelay(operation == DiskOperation::kSync ? kLongestSync : kLongestTransfer);
    return hook && hook(operation, path);
  }

  std::unique_lock<std::mutex> Begin(DiskOperation operation, std::string_view action,
                                     const std::string& path) {
    if (Fails(operation, path)) ThrowDiskError(EIO, action, path);
    return std::unique_lock(mutex);
  }

  uint64_t UsedBytes() const {
    uint64_t total = 0;
    for (const auto& [path, inode] : names) total += inode->size();
    for (const auto& temporary : temporaries) {
      if (const Inode inode = temporary.lock()) total += inode->size();
    }
    return total;
  }

  void RequireRoom(const SimulatedContents& contents, uint64_t end, const std::string& path) const {
    if (end > contents.size() && capacity != UINT64_MAX &&
        UsedBytes() + (end - contents.size()) > capacity) {
      ThrowDiskError(ENOSPC, "extend file", path);
    }
  }

  void RequireDirectory(const std::string& directory) const {
    if (!directories.contains(directory)) ThrowDiskError(ENOENT, "open directory", directory);
  }

  void Change(NameChange change) {
    change.ApplyTo(names);
    unsynced_names.push_back(std::move(change));
  }

  std::mutex mutex;
  SeededRandom random;
  SimulatedDisk::FaultHook hook;
  uint64_t capacity = UINT64_MAX;
  std::set<std::string> directories = {""};
  std::set<std::string> locked_directories;
  Names names;
  Names synced_names;
  std::vector<NameChange> unsynced_names;
  std::vector<std::weak_ptr<SimulatedContents>> temporaries;
};

class SimulatedFile final : public File {
 public:
  SimulatedFile(std::string path, std::shared_ptr<Platter> platter, Inode inode)
      : File(std::move(path)), platter_(std::move(platter)), inode_(std::move(inode)) {}

  size_t Read(uint64_t offset, void* buffer, size_t size) override {
    const auto lock = platter_->Begin(DiskOperation::kRead, "read file", path());
    return inode_->Read(offset, static_cast<char*>(buffer), size);
  }

  bool TryRead(uint64_t offset, void* buffer, size_t size) override {
    CheckNoLatchHeld();
    SimulationPoint();
    if (platter_->hook && platter_->hook(DiskOperation::kRead, path())) return false;
    const std::lock_guard lock(platter_->mutex);
    const bool cached = platter_->random.OneIn(2);
    return cached && inode_->Read(offset, static_cast<char*>(buffer), size) == size;
  }

  void Write(uint64_t offset, const void* data, size_t size) override {
    const std::string_view bytes(static_cast<const char*>(data), size);
    const bool fails = platter_->Fails(DiskOperation::kWrite, path());
    const std::lock_guard lock(platter_->mutex);
    platter_->RequireRoom(*inode_, offset + size, path());
    if (fails) {
      constexpr size_t kSector = SimulatedDisk::kSectorBytes;
      inode_->Write(offset, bytes.substr(0, platter_->random.Below(size / kSector + 1) * kSector));
      ThrowDiskError(EIO, "write to file", path());
    }
    inode_->Write(offset, bytes);
  }

  void WriteGathered(uint64_t offset, std::span<const std::string_view> pieces) override {
    std::string bytes;
    for (const std::string_view piece : pieces) bytes += piece;
    Write(offset, bytes.data(), bytes.size());
  }

  void Sync() override {
    const auto lock = platter_->Begin(DiskOperation::kSync, "sync file", path());
    inode_->Sync();
  }

  uint64_t Size() override {
    const std::lock_guard lock(platter_->mutex);
    return inode_->size();
  }

  void Allocate(uint64_t offset, uint64_t size) override {
    const auto lock = platter_->Begin(DiskOperation::kWrite, "extend file", path());
    platter_->RequireRoom(*inode_, offset + size, path());
    if (offset + size > inode_->size()) inode_->Resize(offset + size);
  }

  void Truncate(uint64_t size) override {
    const auto lock = platter_->Begin(DiskOperation::kWrite, "truncate file", path());
    platter_->RequireRoom(*inode_, size, path());
    inode_->Resize(size);
  }

 private:
  std::shared_ptr<Platter> platter_;
  Inode inode_;
};

class SimulatedDirectoryLock final : public DirectoryLock {
 public:
  SimulatedDirectoryLock(std::shared_ptr<Platter> platter, std::string directory)
      : platter_(std::move(platter)), directory_(std::move(directory)) {
    const std::lock_guard lock(platter_->mutex);
    platter_->RequireDirectory(directory_);
    if (!platter_->locked_directories.insert(directory_).second) ThrowDirectoryLocked(directory_);
  }
  ~SimulatedDirectoryLock() override {
    const std::lock_guard lock(platter_->mutex);
    platter_->locked_directories.erase(directory_);
  }

 private:
  std::shared_ptr<Platter> platter_;
  std::string directory_;
};

class MemoryDisk final : public SimulatedDisk {
 public:
  explicit MemoryDisk(uint64_t seed) : platter_(std::make_shared<Platter>(seed)) {}

  std::unique_ptr<File> Open(const std::string& path, OpenMode mode) override {
    const auto lock = platter_->Begin(
        mode < OpenMode::kCreate ? DiskOperation::kRead : DiskOperation::kChangeDirectory,
        "open file", path);
    if (!platter_->names.contains(path)) {
      if (mode < OpenMode::kCreate) ThrowDiskError(ENOENT, "open file", path);
      platter_->RequireDirectory(ParentOf(path));
      platter_->Change({.added = path, .inode = std::make_shared<SimulatedContents>()});
    }
    const Inode& inode = platter_->names.at(path);
    if (mode == OpenMode::kReplace) inode->Resize(0);
    return std::make_unique<SimulatedFile>(path, platter_, inode);
  }

  std::unique_ptr<File> OpenTemporary(const std::string& directory) override {
    const auto lock = platter_->Begin(DiskOperation::kChangeDirectory, "open file", directory);
    platter_->RequireDirectory(directory);
    const Inode inode = std::make_shared<SimulatedContents>();
    std::erase_if(platter_->temporaries, [](const auto& file) { return file.expired(); });
    platter_->temporaries.push_back(inode);
    return std::make_unique<SimulatedFile>(directory + "/(temporary)", platter_, inode);
  }

  bool Exists(const std::string& path) override {
    const std::lock_guard lock(platter_->mutex);
    return platter_->names.contains(path) || platter_->directories.contains(path);
  }

  void Remove(const std::string& path) override {
    const auto lock = platter_->Begin(DiskOperation::kChangeDirectory, "remove", path);
    if (platter_->names.contains(path)) {
      platter_->Change({.removed = path, .inode = platter_->names.at(path)});
    } else if (platter_->directories.contains(path)) {
      if (!NamesIn(path).empty()) ThrowDiskError(ENOTEMPTY, "remove", path);
      MakeNamesDurable(path);
      platter_->directories.erase(path);
    }
  }

  void Rename(const std::string& from, const std::string& to) override {
    const auto lock = platter_->Begin(DiskOperation::kChangeDirectory, "rename file", from);
    if (!platter_->names.contains(from)) ThrowDiskError(ENOENT, "rename file", from);
    platter_->RequireDirectory(ParentOf(to));
    platter_->Change({.removed = from, .added = to, .inode = platter_->names.at(from)});
  }

  std::vector<std::string> List(const std::string& directory) override {
    const std::lock_guard lock(platter_->mutex);
    platter_->RequireDirectory(directory);
    return NamesIn(directory);
  }

  void MakeDirectory(const std::string& directory) override {
    const auto lock =
        platter_->Begin(DiskOperation::kChangeDirectory, "create directory", directory);
    for (std::string path = directory; !path.empty(); path = ParentOf(path)) {
      platter_->directories.insert(path);
    }
  }

  void SyncDirectory(const std::string& directory) override {
    const auto lock = platter_->Begin(DiskOperation::kSync, "sync directory", directory);
    platter_->RequireDirectory(directory);
    MakeNamesDurable(directory);
  }

  std::unique_ptr<DirectoryLock> LockDirectory(const std::string& directory) override {
    return std::make_unique<SimulatedDirectoryLock>(platter_, directory);
  }

  std::unique_ptr<SimulatedDisk> Crash() override {
    const std::lock_guard lock(platter_->mutex);
    auto disk = EmptyCopy();
    Names names = platter_->synced_names;
    CrashDice dice(platter_->random);
    for (const NameChange& change : platter_->unsynced_names) {
      if (dice.Keeps()) change.ApplyTo(names);
    }
    for (auto& [path, inode] : names) {
      CrashDice file_dice(platter_->random);
      inode = std::make_shared<SimulatedContents>(inode->AfterCrash(file_dice));
    }
    disk->platter_->names = disk->platter_->synced_names = names;
    return disk;
  }

  std::unique_ptr<SimulatedDisk> Clone() override {
    const std::lock_guard lock(platter_->mutex);
    auto disk = EmptyCopy();
    Platter& copy = *disk->platter_;
    copy.names = platter_->names;
    copy.synced_names = platter_->synced_names;
    copy.unsynced_names = platter_->unsynced_names;

    std::map<Inode, Inode> copies;
    const auto detach = [&](Inode& inode) {
      Inode& own = copies[inode];
      if (!own) own = std::make_shared<SimulatedContents>(*inode);
      inode = own;
    };
    for (auto& [path, inode] : copy.names) detach(inode);
    for (auto& [path, inode] : copy.synced_names) detach(inode);
    for (NameChange& change : copy.unsynced_names) detach(change.inode);
    return disk;
  }

  void SetFaultHook(FaultHook hook) override { platter_->hook = std::move(hook); }

  void SetCapacity(uint64_t bytes) override {
    const std::lock_guard lock(platter_->mutex);
    platter_->capacity = bytes;
  }

  uint64_t UsedBytes() override {
    const std::lock_guard lock(platter_->mutex);
    return platter_->UsedBytes();
  }

 private:
  std::unique_ptr<MemoryDisk> EmptyCopy() {
    auto disk = std::make_unique<MemoryDisk>(platter_->random.Next());
    disk->platter_->directories = platter_->directories;
    return disk;
  }

  std::vector<std::string> NamesIn(const std::string& directory) const {
    std::vector<std::string> names;
    const auto add = [&](const std::string& path) {
      if (!path.empty() && ParentOf(path) == directory) {
        names.push_back(path.substr(path.rfind('/') + 1));
      }
    };
    for (const auto& [path, inode] : platter_->names) add(path);
    for (const std::string& path : platter_->directories) add(path);
    std::ranges::sort(names);
    return names;
  }

  void MakeNamesDurable(const std::string& directory) {
    std::vector<NameChange> others;
    for (NameChange& change : platter_->unsynced_names) {
      if (ParentOf(change.path()) == directory) {
        change.ApplyTo(platter_->synced_names);
      } else {
        others.push_back(std::move(change));
      }
    }
    platter_->unsynced_names = std::move(others);
  }

  std::shared_ptr<Platter> platter_;
};

}  // namespace

std::unique_ptr<SimulatedDisk> SimulatedDisk::Make(uint64_t seed) {
  return std::make_unique<MemoryDisk>(seed);
}

}  // namespace throngdb::inline runtime_layer
