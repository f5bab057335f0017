#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

#include "base/error.h"

namespace throngdb::inline runtime_layer {

// Reports the errno value `code` as: could not ACTION "PATH": REASON.
[[noreturn]] inline void ThrowDiskError(int code, std::string_view action, std::string_view path) {
  SqlState state = sqlstate::kIoError;
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) state = sqlstate::kDiskFull;
  if (code == ENOENT) state = sqlstate::kUndefinedFile;
  if (code == EMFILE || code == ENFILE) state = sqlstate::kInsufficientResources;
  throw Error(state, "could not {} \"{}\": {}", action, path,
              std::generic_category().message(code));
}

[[noreturn]] inline void ThrowDirectoryLocked(std::string_view directory) {
  throw Error(sqlstate::kLockFileExists, "directory \"{}\" is in use by another server", directory);
}

}  // namespace throngdb::inline runtime_layer
