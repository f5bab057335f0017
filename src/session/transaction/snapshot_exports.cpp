#include "session/transaction/snapshot_exports.h"

#include <fmt/core.h>

namespace throngdb {

std::string SnapshotExports::Add(int32_t pid, const Export& snapshot) {
  const std::lock_guard lock(mutex_);
  std::string id = fmt::format("{:08X}-{:08X}-1", pid, ++last_number_);
  by_id_.emplace(id, snapshot);
  return id;
}

void SnapshotExports::Remove(const std::string& id) {
  const std::lock_guard lock(mutex_);
  by_id_.erase(id);
}

std::optional<SnapshotExports::Export> SnapshotExports::Find(std::string_view id) {
  const std::lock_guard lock(mutex_);
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return std::nullopt;
  return found->second;
}

}  // namespace throngdb
