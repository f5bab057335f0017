#include "server/socket_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <ctime>
#include <string_view>
#include <system_error>

#include "base/error.h"
#include "base/log.h"

namespace throngdb::inline server_layer {
namespace {

// Follows the lines that PostgreSQL writes.
constexpr std::string_view kLastLockLine = "\nthrongdb\n";

Error LockFileError(std::string_view action, const std::string& path) {
  return Error(sqlstate::kSystemError, "could not {} lock file \"{}\": {}", action, path,
               std::generic_category().message(errno))
      .Hint("Choose another port with --port, or another folder with unix_socket_directories.");
}

bool HasName(const Descriptor& file, const std::string& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file.get(), &opened) == 0 && lstat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool IsHeldByAnother(const Descriptor& file) {
  return flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void RemoveStaleLock(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file.valid() && errno == ENOENT) return;
  if (!file.valid()) throw LockFileError("open", path);
  const bool is_held = IsHeldByAnother(file);
  std::string text(size_t{16} << 10, '\0');
  text.resize(std::max<ssize_t>(read(file.get(), text.data(), text.size()), 0));
  pid_t holder = 0;
  std::from_chars(text.data(), text.data() + text.size(), holder);
  if (is_held || (!text.ends_with(kLastLockLine) && holder > 0 && holder != getpid() &&
                  (kill(holder, 0) == 0 || errno == EPERM))) {
    throw Error(sqlstate::kObjectInUse, "lock file \"{}\" is held by process {}", path, holder)
        .Hint("Another server is using this port. Choose another with --port.");
  }
  // Another server that is starting may have replaced it already.
  if (HasName(file, path) && unlink(path.c_str()) != 0) throw LockFileError("remove", path);
}

Descriptor CreateLock(const std::string& path) {
  constexpr int kAttempts = 10;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    // Another user's PostgreSQL takes a file that it can read for stale.
    Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file.valid() && !IsHeldByAnother(file) && HasName(file, path)) return file;
    if (!file.valid() && errno != EEXIST) break;
    RemoveStaleLock(path);
  }
  throw LockFileError("create", path);
}

}  // namespace

SocketLock::SocketLock(const std::string& directory, uint16_t port,
                       const std::string& data_directory)
    : path_(fmt::format("{}/.s.PGSQL.{}.lock", directory, port)), file_(CreateLock(path_)) {
  const std::string text = fmt::format("{}\n{}\n{}\n{}\n{}{}", getpid(), data_directory,
                                       std::time(nullptr), port, directory, kLastLockLine);
  // Even an empty file keeps other servers away, so a full disk need not stop this one.
  if (write(file_.get(), text.data(), text.size()) != std::ssize(text))
    Log(LogLevel::kWarning, "{}", LockFileError("write", path_).what());
}

SocketLock::~SocketLock() {
  if (file_.valid() && HasName(file_, path_)) unlink(path_.c_str());
}

}  // namespace throngdb::inline server_layer
