#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "runtime/fibers/fiber.h"
#include "runtime/io/descriptor.h"
#include "runtime/io/disk.h"
#include "runtime/io/disk_error.h"

namespace throngdb::inline runtime_layer {
namespace {

constexpr mode_t kFileMode = 0600;
constexpr mode_t kDirectoryMode = 0700;

// Repeats a system call that a signal cuts short, and throws if it fails.
template <typename Call>
auto Checked(std::string_view action, const std::string& path, Call call) {
  CheckNoLatchHeld();
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) ThrowDiskError(errno, action, path);
  }
}

Descriptor OpenDirectory(const std::string& directory) {
  return Descriptor(Checked("open directory", directory, [&] {
    return open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  }));
}

class PosixFile final : public File {
 public:
  PosixFile(std::string path, Descriptor descriptor)
      : File(std::move(path)), descriptor_(std::move(descriptor)) {}

  size_t Read(uint64_t offset, void* buffer, size_t size) override {
    size_t done = 0;
    while (done < size) {
      const ssize_t count = Checked("read file", path(), [&] {
        return pread(descriptor_.get(), static_cast<char*>(buffer) + done, size - done,
                     offset + done);
      });
      if (count == 0) break;
      done += count;
    }
    return done;
  }

  bool TryRead(uint64_t offset, void* buffer, size_t size) override {
    CheckNoLatchHeld();
    const iovec piece{.iov_base = buffer, .iov_len = size};
    return preadv2(descriptor_.get(), &piece, 1, offset, RWF_NOWAIT) == static_cast<ssize_t>(size);
  }

  void Write(uint64_t offset, const void* data, size_t size) override {
    for (size_t done = 0; done < size;) {
      done += Checked("write to file", path(), [&] {
        return pwrite(descriptor_.get(), static_cast<const char*>(data) + done, size - done,
                      offset + done);
      });
    }
  }

  void WriteGathered(uint64_t offset, std::span<const std::string_view> pieces) override {
    constexpr size_t kPiecesPerCall = 256;
    std::array<iovec, kPiecesPerCall> vectors;
    while (!pieces.empty()) {
      const auto batch = pieces.first(std::min(pieces.size(), kPiecesPerCall));
      pieces = pieces.subspan(batch.size());
      std::ranges::transform(batch, vectors.begin(), [](std::string_view piece) {
        return iovec{.iov_base = const_cast<char*>(piece.data()), .iov_len = piece.size()};
      });
      size_t written = Checked("write to file", path(), [&] {
        return pwritev(descriptor_.get(), vectors.data(), batch.size(), offset);
      });
      for (const std::string_view piece : batch) {  // Finishes a short write.
        const size_t done = std::min(written, piece.size());
        written -= done;
        Write(offset + done, piece.data() + done, piece.size() - done);
        offset += piece.size();
      }
    }
  }

  void Sync() override {
    Checked("sync file", path(), [&] { return fdatasync(descriptor_.get()); });
  }

  void DropFromCache() override { posix_fadvise(descriptor_.get(), 0, 0, POSIX_FADV_DONTNEED); }

  uint64_t Size() override {
    struct stat status{};
    Checked("stat file", path(), [&] { return fstat(descriptor_.get(), &status); });
    return status.st_size;
  }

  void Allocate(uint64_t offset, uint64_t size) override {
    if (size == 0) return;
    Checked("extend file", path(), [&] {
      errno = posix_fallocate(descriptor_.get(), offset, size);
      return errno == 0 ? 0 : -1;
    });
  }

  void Truncate(uint64_t size) override {
    Checked("truncate file", path(), [&] { return ftruncate(descriptor_.get(), size); });
  }

 private:
  Descriptor descriptor_;
};

class PosixDirectoryLock final : public DirectoryLock {
 public:
  explicit PosixDirectoryLock(const std::string& directory)
      : descriptor_(OpenDirectory(directory)) {
    if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) == 0) return;
    if (errno == EWOULDBLOCK) ThrowDirectoryLocked(directory);
    ThrowDiskError(errno, "lock directory", directory);
  }

 private:
  Descriptor descriptor_;
};

struct FileOwner {
  uid_t user;
  gid_t group;
};

class PosixDisk final : public Disk {
 public:
  explicit PosixDisk(std::optional<FileOwner> owner) : owner_(owner) {}

  std::unique_ptr<File> Open(const std::string& path, OpenMode mode) override {
    int flags = (mode == OpenMode::kReadOnly ? O_RDONLY : O_RDWR) | O_CLOEXEC;
    if (mode >= OpenMode::kCreate) {
      flags |= O_CREAT;
      if (owner_) CreateForOwner(path);
    }
    if (mode == OpenMode::kReplace) flags |= O_TRUNC;
    Descriptor descriptor(
        Checked("open file", path, [&] { return open(path.c_str(), flags, kFileMode); }));
    return std::make_unique<PosixFile>(path, std::move(descriptor));
  }

  std::unique_ptr<File> OpenTemporary(const std::string& directory) override {
    Descriptor nameless(open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kFileMode));
    if (nameless.valid()) {
      return std::make_unique<PosixFile>(directory + "/(temporary)", std::move(nameless));
    }
    // Not every file system has O_TMPFILE.
    std::string path = directory + "/temporary-XXXXXX";
    Descriptor named(mkostemp(path.data(), O_CLOEXEC));
    if (!named.valid()) ThrowDiskError(errno, "create a temporary file in", directory);
    Remove(path);
    return std::make_unique<PosixFile>(path, std::move(named));
  }

  bool Exists(const std::string& path) override {
    CheckNoLatchHeld();
    struct stat status{};
    if (stat(path.c_str(), &status) == 0) return true;
    if (errno != ENOENT) ThrowDiskError(errno, "stat file", path);
    return false;
  }

  void Remove(const std::string& path) override {
    CheckNoLatchHeld();
    if (std::remove(path.c_str()) != 0 && errno != ENOENT) ThrowDiskError(errno, "remove", path);
  }

  void Rename(const std::string& from, const std::string& to) override {
    Checked("rename file", from, [&] { return std::rename(from.c_str(), to.c_str()); });
  }

  std::vector<std::string> List(const std::string& directory) override {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error)) {
      names.push_back(entry->path().filename());
    }
    if (error) ThrowDiskError(error.value(), "read directory", directory);
    std::ranges::sort(names);
    return names;
  }

  void MakeDirectory(const std::string& directory) override {
    if (Exists(directory)) return;
    std::string parent = std::filesystem::path(directory).parent_path();
    if (parent.empty()) parent = ".";
    MakeDirectory(parent);
    // First, so that a call that finds no descriptor free can be repeated.
    const Descriptor above = OpenDirectory(parent);
    if (mkdir(directory.c_str(), kDirectoryMode) != 0) {
      if (errno != EEXIST) ThrowDiskError(errno, "create directory", directory);
    } else if (owner_) {
      CheckGiven(lchown(directory.c_str(), owner_->user, owner_->group), directory);
    }
    Checked("sync directory", parent, [&] { return fsync(above.get()); });
  }

  void SyncDirectory(const std::string& directory) override {
    const Descriptor descriptor = OpenDirectory(directory);
    Checked("sync directory", directory, [&] { return fsync(descriptor.get()); });
  }

  std::unique_ptr<DirectoryLock> LockDirectory(const std::string& directory) override {
    return std::make_unique<PosixDirectoryLock>(directory);
  }

 private:
  // Only a file that is new is given away, and never one that a symbolic link leads to.
  void CreateForOwner(const std::string& path) const {
    const Descriptor created(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kFileMode));
    if (created.valid()) {
      CheckGiven(fchown(created.get(), owner_->user, owner_->group), path);
    } else if (errno != EEXIST) {
      ThrowDiskError(errno, "open file", path);
    }
  }

  // Some file systems have no owners to set, or do not let root set them.
  static void CheckGiven(int result, const std::string& path) {
    if (result != 0 && errno != EPERM && errno != EINVAL && errno != ENOTSUP)
      ThrowDiskError(errno, "set the owner of", path);
  }

  const std::optional<FileOwner> owner_;
};

}  // namespace

std::unique_ptr<Disk> MakePosixDisk() { return std::make_unique<PosixDisk>(std::nullopt); }

std::unique_ptr<Disk> MakePosixDiskFor(const std::string& folder) {
  struct stat status{};
  if (geteuid() != 0 || stat(folder.c_str(), &status) != 0 || status.st_uid == 0)
    return MakePosixDisk();
  return std::make_unique<PosixDisk>(FileOwner{status.st_uid, status.st_gid});
}

}  // namespace throngdb::inline runtime_layer
