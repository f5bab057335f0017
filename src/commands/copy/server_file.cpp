#include "commands/copy/server_file.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/fibers/fiber.h"

namespace throngdb::inline commands_layer {
namespace {

constexpr size_t kBufferBytes = size_t{256} << 10;
constexpr int64_t kSmallBufferBytes = 16 << 10;

// Negative if finding the file would take the disk, or for any other reason.
int OpenIfCached(const std::string& path, int flags) {
  open_how how{.flags = static_cast<uint64_t>(flags), .resolve = RESOLVE_CACHED};
  return static_cast<int>(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how));
}

// From errno.
Error FileError(std::string_view what) {
  const int number = errno;
  SqlState state = sqlstate::kIoError;
  if (number == ENOENT) state = sqlstate::kUndefinedFile;
  if (number == EACCES || number == EPERM || number == EROFS)
    state = sqlstate::kInsufficientPrivilege;
  if (number == EISDIR || number == ENOTDIR) state = sqlstate::kWrongObjectType;
  if (number == ENOSPC || number == EDQUOT) state = sqlstate::kDiskFull;
  return Error(state, "could not {}: {}", what, std::generic_category().message(number));
}

}  // namespace

ServerFile::~ServerFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

// A wait for the other end of a pipe could not be cancelled, so pipes are refused.
void ServerFile::Open(int flags, std::string_view purpose, std::string_view hint) {
  flags |= O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
  const auto open_and_check = [&] {
    if (descriptor_ < 0) descriptor_ = open(path_.c_str(), flags, 0644);
    struct stat status{};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
      throw FileError(fmt::format("open file \"{}\" for {}", path_, purpose))
          .Hint(std::string(hint));
    }
    if (S_ISDIR(status.st_mode)) {
      throw Error(sqlstate::kWrongObjectType, "\"{}\" is a directory", path_);
    }
    if (S_ISFIFO(status.st_mode)) throw Unsupported("COPY with a named pipe");
    unread_bytes_ = status.st_size;
  };
  if ((flags & O_CREAT) == 0) descriptor_ = OpenIfCached(path_, flags);
  descriptor_ >= 0 ? open_and_check() : RunBlocking(open_and_check);
}

void ServerFile::BeginCopyIn(bool /*binary*/, size_t /*columns*/) {
  Open(O_RDONLY, "reading",
       "The server reads this file. To load a client's file, use psql's \\copy.");
  const bool is_small = unread_bytes_ > 0 && unread_bytes_ < kSmallBufferBytes;
  buffer_.resize(is_small ? kSmallBufferBytes : kBufferBytes);
}

// What the kernel has cached is read here, which spares two thread switches.
std::string_view ServerFile::ReadCopyData() {
  const iovec whole{.iov_base = buffer_.data(), .iov_len = buffer_.size()};
  ssize_t bytes = preadv2(descriptor_, &whole, 1, /*offset=*/-1, RWF_NOWAIT);
  // Linux 5.9 and 5.10 may report an end of file where they mean that they would have to wait.
  if (bytes < 0 || (bytes == 0 && unread_bytes_ != 0)) {
    RunBlocking([&] {
      while ((bytes = read(descriptor_, buffer_.data(), buffer_.size())) < 0) {
        if (errno != EINTR) throw FileError("read from COPY file");
      }
    });
  }
  unread_bytes_ -= bytes;
  return {buffer_.data(), static_cast<size_t>(bytes)};
}

void ServerFile::BeginCopyOut(bool /*binary*/, size_t /*columns*/) {
  if (!path_.starts_with('/'))
    throw Error(sqlstate::kInvalidName, "relative path not allowed for COPY to file");
  Open(O_WRONLY | O_CREAT | O_TRUNC, "writing",
       "The server writes this file. To write a client's file, use psql's \\copy.");
}

void ServerFile::WriteCopyData(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) Flush();
}

void ServerFile::EndCopyOut() { Flush(); }

void ServerFile::Flush() {
  RunBlocking([&] {
    for (std::string_view rest = buffer_; !rest.empty();) {
      const ssize_t bytes = write(descriptor_, rest.data(), rest.size());
      if (bytes < 0 && errno != EINTR) throw FileError("write to COPY file");
      if (bytes > 0) rest.remove_prefix(bytes);
    }
  });
  buffer_.clear();
}

}  // namespace throngdb::inline commands_layer
