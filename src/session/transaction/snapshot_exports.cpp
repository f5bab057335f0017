#include "session/transaction/snapshot_exports.h"

#include <fmt/core.h>

namespace throngdb::inline session_layer {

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

std::string SharedSnapshots::Export() {
  Transaction& transaction = statement_.transaction();
  Snapshot snapshot = transaction.BeginCommand();
  std::string id = exports_.Add(
      statement_.pid(), {snapshot.csn(), statement_.catalog().database(), transaction.options()});
  exported_.emplace_back(id, std::move(snapshot));
  return id;
}

void SharedSnapshots::Import(std::string_view id) {
  Transaction& transaction = statement_.transaction();
  const auto refuse_if = [](bool unfit, std::string_view message) {
    if (unfit) throw Error(sqlstate::kFeatureNotSupported, "{}", message);
  };
  const TransactionOptions& own = transaction.options();
  refuse_if(own.isolation == Isolation::kReadCommitted,
            "a snapshot-importing transaction must have isolation level SERIALIZABLE or "
            "REPEATABLE READ");
  const std::optional<SnapshotExports::Export> source = exports_.Find(id);
  if (source && own.isolation == Isolation::kSerializable) {
    refuse_if(source->options.isolation != Isolation::kSerializable,
              "a serializable transaction cannot import a snapshot from a non-serializable "
              "transaction");
    refuse_if(source->options.read_only && !own.read_only,
              "a non-read-only serializable transaction cannot import a snapshot from a read-only "
              "transaction");
  }
  refuse_if(source && source->database != statement_.catalog().database(),
            "cannot import a snapshot from a different database");
  if (!source || !transaction.ImportSnapshot(source->csn)) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid snapshot identifier: \"{}\"", id);
  }
}

}  // namespace throngdb::inline session_layer
