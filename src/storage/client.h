#pragma once

#include <string>
#include <string_view>

#include "base/ids.h"
#include "storage/options.h"

namespace throngdb::inline storage_layer {

// The layer above storage, which keeps state of its own in checkpoints and log notes.
class StorageClient {
 public:
  // Called on any thread, after the checkpoint has chosen where recovery will start.
  virtual std::string SaveState() = 0;
  // Recovery calls the first once, with an empty state for a new folder, and the second for each
  // later note. A note may repeat what the state already holds.
  virtual void RestoreState(std::string_view state) = 0;
  virtual void ReplayNote(std::string_view note, Lsn record_end) = 0;
  // Called on any thread, for each page that is read or that the log has rebuilt. Describes what
  // makes it unsafe to use; empty if nothing does.
  virtual std::string_view FindPageFault(FileKind /*kind*/, const char* /*page*/) const {
    return {};
  }

 protected:
  ~StorageClient() = default;
};

}  // namespace throngdb::inline storage_layer
