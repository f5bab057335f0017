#include "runtime/io/pooled_disk.h"

#include <atomic>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "runtime/io/descriptor_pool.h"

namespace throngdb::inline runtime_layer {
namespace {

class PooledFile : public File {
 public:
  PooledFile(std::shared_ptr<DescriptorPool> pool, const std::string& path, OpenMode mode,
             bool durable)
      : File(path), pool_(std::move(pool)), member_(pool_->Join(path, mode, durable)) {}
  ~PooledFile() override { pool_->Leave(*member_); }

  size_t Read(uint64_t offset, void* buffer, size_t size) override {
    return pool_->Read(*member_)->Read(offset, buffer, size);
  }
  bool TryRead(uint64_t offset, void* buffer, size_t size) override {
    const DescriptorPool::Lease file = DescriptorPool::TryUse(*member_);
    return file && file->TryRead(offset, buffer, size);
  }
  void Write(uint64_t offset, const void* data, size_t size) override {
    pool_->Write(*member_)->Write(offset, data, size);
  }
  void WriteGathered(uint64_t offset, std::span<const std::string_view> pieces) override {
    pool_->Write(*member_)->WriteGathered(offset, pieces);
  }
  void Sync() override { pool_->Sync(*member_); }
  void DropFromCache() override {
    if (const DescriptorPool::Lease file = DescriptorPool::TryUse(*member_)) file->DropFromCache();
  }
  uint64_t Size() override { return pool_->Read(*member_)->Size(); }
  void Allocate(uint64_t offset, uint64_t size) override {
    pool_->Write(*member_)->Allocate(offset, size);
  }
  void Truncate(uint64_t size) override { pool_->Write(*member_)->Truncate(size); }

 private:
  const std::shared_ptr<DescriptorPool> pool_;
  const std::shared_ptr<DescriptorPool::Member> member_;
};

class PooledTemporaryFile final : public PooledFile {
 public:
  PooledTemporaryFile(Disk& disk, std::shared_ptr<DescriptorPool> pool, const std::string& path)
      : PooledFile(std::move(pool), path, OpenMode::kReplace, /*durable=*/false), disk_(disk) {}
  ~PooledTemporaryFile() override {
    try {
      disk_.Remove(path());
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "{}", error.what());
    }
  }

 private:
  Disk& disk_;
};

class PooledDisk final : public Disk {
 public:
  PooledDisk(Disk& disk, uint64_t descriptors)
      : disk_(disk), pool_(std::make_shared<DescriptorPool>(disk, descriptors)) {}

  std::unique_ptr<File> Open(const std::string& path, OpenMode mode) override {
    return std::make_unique<PooledFile>(pool_, path, mode, /*durable=*/true);
  }
  std::unique_ptr<File> OpenTemporary(const std::string& directory) override {
    return std::make_unique<PooledTemporaryFile>(
        disk_, pool_, fmt::format("{}/{}", directory, ++temporary_files_));
  }

  bool Exists(const std::string& path) override { return disk_.Exists(path); }
  void Remove(const std::string& path) override {
    pool_->KeepOpen(path);
    disk_.Remove(path);
  }
  void Rename(const std::string& from, const std::string& to) override {
    pool_->KeepOpen(from);
    pool_->KeepOpen(to);
    disk_.Rename(from, to);
  }

  std::vector<std::string> List(const std::string& directory) override {
    std::vector<std::string> names;
    pool_->WithDescriptor([&] { names = disk_.List(directory); });
    return names;
  }
  void MakeDirectory(const std::string& directory) override {
    pool_->WithDescriptor([&] { disk_.MakeDirectory(directory); });
  }
  void SyncDirectory(const std::string& directory) override {
    pool_->WithDescriptor([&] { disk_.SyncDirectory(directory); });
  }
  std::unique_ptr<DirectoryLock> LockDirectory(const std::string& directory) override {
    std::unique_ptr<DirectoryLock> lock;
    pool_->WithDescriptor([&] { lock = disk_.LockDirectory(directory); });
    return lock;
  }

 private:
  Disk& disk_;
  const std::shared_ptr<DescriptorPool> pool_;
  std::atomic<uint64_t> temporary_files_ = 0;
};

}  // namespace

std::unique_ptr<Disk> MakePooledDisk(Disk& disk, uint64_t descriptors) {
  return std::make_unique<PooledDisk>(disk, descriptors);
}

}  // namespace throngdb::inline runtime_layer
