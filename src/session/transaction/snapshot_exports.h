#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ids.h"
#include "executor/statement_context.h"
#include "session/transaction/transaction_part.h"
#include "table/transaction.h"

namespace throngdb::inline session_layer {

// The snapshots that open transactions have exported. Any worker may call.
class SnapshotExports {
 public:
  struct Export {
    Csn csn;
    Oid database;
    TransactionOptions options;
  };

  // Returns the id by which others can import it.
  std::string Add(int32_t pid, const Export& snapshot);
  void Remove(const std::string& id);
  std::optional<Export> Find(std::string_view id);

 private:
  std::mutex mutex_;
  std::map<std::string, Export, std::less<>> by_id_;
  uint32_t last_number_ = 0;
};

// One session's side of them. What its transaction exports lasts until that ends.
class SharedSnapshots : public IgnoresSavepoints {
 public:
  SharedSnapshots(SnapshotExports& exports, StatementContext& statement)
      : exports_(exports), statement_(statement) {}

  std::string Export();
  // The transaction must have read nothing.
  void Import(std::string_view id);

  void BeforeCommit() {}
  void Committed() { RolledBack(); }
  void RolledBack() {
    for (const auto& [id, snapshot] : exported_) exports_.Remove(id);
    exported_.clear();
  }

 private:
  SnapshotExports& exports_;
  StatementContext& statement_;
  std::vector<std::pair<std::string, Snapshot>> exported_;
};

}  // namespace throngdb::inline session_layer
