#include "runtime/io/overlay_disk.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "runtime/io/disk_error.h"
#include "runtime/sync/waiter.h"

namespace throngdb::inline runtime_layer {
namespace {

constexpr uint64_t kOverlayBlockBytes = 8192;

// A file is its written blocks, over the start of a file of the base, over zeros.
struct OverlaidContents {
  std::string base_path;
  uint64_t base_bytes = 0;
  uint64_t size = 0;
  std::map<uint64_t, uint64_t> scratch_offsets;  // By block number.
};

struct OverlayScratch {
  FiberMutex mutex;  // Guards the whole overlay.
  std::unique_ptr<File> file;
  uint64_t used_bytes = 0;
};

class OverlayFile final : public File {
 public:
  OverlayFile(std::string path, OverlayScratch& scratch, std::shared_ptr<OverlaidContents> contents,
              std::unique_ptr<File> base)
      : File(std::move(path)),
        scratch_(scratch),
        contents_(std::move(contents)),
        base_(std::move(base)) {}

  size_t Read(uint64_t offset, void* buffer, size_t size) override {
    const std::lock_guard lock(scratch_.mutex);
    size = std::min<uint64_t>(size, contents_->size - std::min(offset, contents_->size));
    ReadLocked(offset, static_cast<char*>(buffer), size);
    return size;
  }

  bool TryRead(uint64_t offset, void* buffer, size_t size) override {
    const std::unique_lock lock(scratch_.mutex, std::try_to_lock);
    return lock && offset + size <= std::min(contents_->base_bytes, NextWritten(offset)) &&
           base_->TryRead(offset, buffer, size);
  }

  void Write(uint64_t offset, const void* data, size_t size) override {
    const std::lock_guard lock(scratch_.mutex);
    for (std::string_view bytes(static_cast<const char*>(data), size); !bytes.empty();) {
      const std::string_view piece =
          bytes.substr(0, kOverlayBlockBytes - offset % kOverlayBlockBytes);
      WriteInBlock(offset, piece);
      offset += piece.size();
      bytes.remove_prefix(piece.size());
      contents_->size = std::max(contents_->size, offset);
    }
  }

  void WriteGathered(uint64_t offset, std::span<const std::string_view> pieces) override {
    for (const std::string_view piece : pieces) {
      Write(offset, piece.data(), piece.size());
      offset += piece.size();
    }
  }

  void Sync() override {}

  uint64_t Size() override {
    const std::lock_guard lock(scratch_.mutex);
    return contents_->size;
  }

  void Allocate(uint64_t offset, uint64_t size) override {
    const std::lock_guard lock(scratch_.mutex);
    if (size > 0) contents_->size = std::max(contents_->size, offset + size);
  }

  void Truncate(uint64_t size) override {
    const std::lock_guard lock(scratch_.mutex);
    const std::string tail(-size % kOverlayBlockBytes, '\0');
    if (!tail.empty()) WriteInBlock(size, tail);
    auto& written = contents_->scratch_offsets;
    written.erase(written.lower_bound((size + tail.size()) / kOverlayBlockBytes), written.end());
    contents_->base_bytes = std::min(contents_->base_bytes, size);
    contents_->size = size;
  }

 private:
  // The first byte from `offset` on that is in the scratch file.
  uint64_t NextWritten(uint64_t offset) const {
    const auto next = contents_->scratch_offsets.lower_bound(offset / kOverlayBlockBytes);
    return next == contents_->scratch_offsets.end()
               ? UINT64_MAX
               : std::max(offset, next->first * kOverlayBlockBytes);
  }

  void ReadLocked(uint64_t offset, char* to, size_t size) {
    std::memset(to, 0, size);
    for (const uint64_t end = offset + size; offset < end;) {
      const uint64_t within = offset % kOverlayBlockBytes;
      uint64_t count = std::min(end, NextWritten(offset)) - offset;
      if (count == 0) {
        count = std::min(end - offset, kOverlayBlockBytes - within);
        scratch_.file->Read(contents_->scratch_offsets.at(offset / kOverlayBlockBytes) + within, to,
                            count);
      } else if (offset < contents_->base_bytes) {
        base_->Read(offset, to, std::min(count, contents_->base_bytes - offset));
      }
      offset += count;
      to += count;
    }
  }

  void WriteInBlock(uint64_t offset, std::string_view bytes) {
    const uint64_t number = offset / kOverlayBlockBytes;
    std::array<char, kOverlayBlockBytes> block;
    ReadLocked(number * kOverlayBlockBytes, block.data(), block.size());
    char* place = &block[offset % kOverlayBlockBytes];
    if (bytes == std::string_view(place, bytes.size())) return;  // Zeros take no space.
    std::ranges::copy(bytes, place);
    const auto known = contents_->scratch_offsets.find(number);
    const bool is_new = known == contents_->scratch_offsets.end();
    scratch_.file->Write(is_new ? scratch_.used_bytes : known->second, block.data(), block.size());
    if (!is_new) return;
    contents_->scratch_offsets[number] = scratch_.used_bytes;
    scratch_.used_bytes += block.size();
  }

  OverlayScratch& scratch_;
  const std::shared_ptr<OverlaidContents> contents_;
  const std::unique_ptr<File> base_;  // Null if none of it shows.
};

class OverlayDisk final : public Disk {
 public:
  OverlayDisk(Disk& base, std::unique_ptr<File> scratch)
      : base_(base), scratch_{.file = std::move(scratch)} {}

  std::unique_ptr<File> Open(const std::string& path, OpenMode mode) override {
    const std::lock_guard lock(scratch_.mutex);
    std::shared_ptr<OverlaidContents> contents = Find(path);
    if (contents == nullptr) {
      if (mode < OpenMode::kCreate) ThrowDiskError(ENOENT, "open file", path);
      contents = files_[path] = std::make_shared<OverlaidContents>();
    }
    if (mode == OpenMode::kReplace) *contents = {};
    auto base =
        contents->base_bytes == 0 ? nullptr : base_.Open(contents->base_path, OpenMode::kReadOnly);
    return std::make_unique<OverlayFile>(path, scratch_, std::move(contents), std::move(base));
  }

  std::unique_ptr<File> OpenTemporary(const std::string& directory) override {
    return std::make_unique<OverlayFile>(directory + "/(temporary)", scratch_,
                                         std::make_shared<OverlaidContents>(), nullptr);
  }

  bool Exists(const std::string& path) override {
    const std::lock_guard lock(scratch_.mutex);
    if (new_directories_.contains(path)) return true;
    const auto known = files_.find(path);
    return known == files_.end() ? base_.Exists(path) : known->second != nullptr;
  }

  void Remove(const std::string& path) override {
    const std::lock_guard lock(scratch_.mutex);
    new_directories_.erase(path);
    files_[path] = nullptr;
  }

  void Rename(const std::string& from, const std::string& to) override {
    const std::lock_guard lock(scratch_.mutex);
    std::shared_ptr<OverlaidContents> contents = Find(from);
    if (contents == nullptr) ThrowDiskError(ENOENT, "rename file", from);
    files_[from] = nullptr;
    files_[to] = std::move(contents);
  }

  std::vector<std::string> List(const std::string& directory) override {
    const std::lock_guard lock(scratch_.mutex);
    std::set<std::string> names;
    if (!new_directories_.contains(directory)) {
      for (std::string& name : base_.List(directory)) names.insert(std::move(name));
    }
    const std::string prefix = directory + "/";
    const auto note = [&](const std::string& path, bool exists) {
      if (!path.starts_with(prefix) || path.find('/', prefix.size()) != std::string::npos) return;
      if (exists) {
        names.insert(path.substr(prefix.size()));
      } else {
        names.erase(path.substr(prefix.size()));
      }
    };
    for (const auto& [path, contents] : files_) note(path, contents != nullptr);
    for (const std::string& path : new_directories_) note(path, true);
    return {names.begin(), names.end()};
  }

  void MakeDirectory(const std::string& directory) override {
    if (directory.empty() || Exists(directory)) return;
    MakeDirectory(std::filesystem::path(directory).parent_path());
    const std::lock_guard lock(scratch_.mutex);
    new_directories_.insert(directory);
  }

  void SyncDirectory(const std::string& /*directory*/) override {}

  std::unique_ptr<DirectoryLock> LockDirectory(const std::string& directory) override {
    const std::lock_guard lock(scratch_.mutex);
    return new_directories_.contains(directory) ? std::make_unique<DirectoryLock>()
                                                : base_.LockDirectory(directory);
  }

 private:
  // Null if there is no such file.
  std::shared_ptr<OverlaidContents> Find(const std::string& path) {
    if (const auto known = files_.find(path); known != files_.end()) return known->second;
    if (!base_.Exists(path)) return nullptr;
    const uint64_t size = base_.Open(path, OpenMode::kReadOnly)->Size();
    return files_[path] = std::make_shared<OverlaidContents>(OverlaidContents{path, size, size});
  }

  Disk& base_;
  OverlayScratch scratch_;
  std::map<std::string, std::shared_ptr<OverlaidContents>> files_;  // Null if it was removed.
  std::set<std::string> new_directories_;
};

}  // namespace

std::unique_ptr<Disk> MakeOverlayDisk(Disk& base, std::unique_ptr<File> scratch) {
  return std::make_unique<OverlayDisk>(base, std::move(scratch));
}

}  // namespace throngdb::inline runtime_layer
