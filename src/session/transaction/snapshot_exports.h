#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "table/transaction.h"

namespace throngdb {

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

}  // namespace throngdb
