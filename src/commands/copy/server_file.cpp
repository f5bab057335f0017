#include "commands/copy/server_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/fiber.h"

namespace throngdb {
namespace {

constexpr size_t kBufferBytes = size_t{256} << 10;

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
  const std::string what = fmt::format("open file \"{}\" for {}", path_, purpose);
  RunBlocking([&] {
    descriptor_ = open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0644);
    struct stat status{};
    if (descriptor_ < 0 || fstat(descriptor_, &status) != 0)
      throw FileError(what).Hint(std::string(hint));
    if (S_ISDIR(status.st_mode))
      throw Error(sqlstate::kWrongObjectType, "\"{}\" is a directory", path_);
    if (S_ISFIFO(status.st_mode)) throw Unsupported("COPY with a named pipe");
  });
}

void ServerFile::BeginCopyIn(bool /*binary*/, size_t /*columns*/) {
  Open(O_RDONLY, "reading",
       "The server reads this file. To load a client's file, use psql's \\copy.");
  buffer_.resize(kBufferBytes);
}

std::string_view ServerFile::ReadCopyData() {
  ssize_t bytes = 0;
  RunBlocking([&] {
    while ((bytes = read(descriptor_, buffer_.data(), buffer_.size())) < 0) {
      if (errno != EINTR) throw FileError("read from COPY file");
    }
  });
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

}  // namespace throngdb
