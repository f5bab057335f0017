#pragma once

#include <atomic>
#include <map>
#include <string>
#include <string_view>

#include "storage/client.h"
#include "transaction/commit_log.h"

namespace throngdb::inline table_layer {

struct SharedState;

// Carries the list of unretired transactions across a restart, in checkpoints and log notes.
class Recovery final : public StorageClient {
 public:
  explicit Recovery(CommitLog& commit_log) : commit_log_(commit_log) {}

  std::string SaveState() override;
  void RestoreState(std::string_view state) override;
  void ReplayNote(std::string_view bytes, Lsn record_end) override;
  std::string_view FindPageFault(FileKind kind, const char* page) const override;

  // After the replay, and before any new transaction: enters the unretired ones in the commit log,
  // those that were interrupted as aborted, and hands them to the calling worker's retirer.
  void Resume(SharedState& shared);

 private:
  void StartBeyond(Xid xid);

  CommitLog& commit_log_;
  std::map<Xid, Csn> unretired_;  // With kNone for one that has not committed.
  std::atomic<bool> resumed_ = false;
};

}  // namespace throngdb::inline table_layer
