#include "runtime/io/disk.h"

#include "base/error.h"

namespace throngdb::inline runtime_layer {

std::string ReadWholeFile(Disk& disk, const std::string& path) {
  const auto file = disk.Open(path, OpenMode::kReadOnly);
  std::string bytes(file->Size(), '\0');
  bytes.resize(file->Read(0, bytes.data(), bytes.size()));
  return bytes;
}

void WriteWholeFile(Disk& disk, const std::string& path, std::string_view bytes) {
  const auto file = disk.Open(path, OpenMode::kReplace);
  file->Write(0, bytes.data(), bytes.size());
  file->Sync();
}

std::unique_ptr<DirectoryLock> TryLockDirectory(Disk& disk, const std::string& directory) {
  try {
    return disk.LockDirectory(directory);
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kLockFileExists)) throw;
    return nullptr;
  }
}

}  // namespace throngdb::inline runtime_layer
