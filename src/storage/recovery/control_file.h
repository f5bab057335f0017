#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "runtime/io/disk.h"
#include "storage/file_description.h"

namespace throngdb::inline storage_layer {

// The part of the folder's log that its archive may still lack.
struct ArchiveBacklog {
  // The log of one epoch.
  struct Run {
    uint64_t epoch = 0;
    uint64_t parent = 0;
    Lsn start = Lsn::kNone;  // kNone if it is not known.
    Lsn end = Lsn::kNone;    // Set by the next start.
  };

  bool is_kept() const { return kept_from != Lsn::kMax; }

  Lsn kept_from = Lsn::kMax;  // The log from here on is not recycled.
  std::vector<Run> runs;      // Oldest first.
};

// What the last checkpoint left for recovery to start from.
struct Control {
  uint64_t folder_id = 0;
  uint64_t sequence = 0;
  // When the server started, in microseconds from 1970. The log from `redo` on is all of this
  // epoch.
  uint64_t epoch = 0;
  Lsn redo = Lsn::kNone;
  uint64_t log_segment_bytes = 0;
  uint32_t next_file_id = 0;
  bool stopped_cleanly = false;
  // In a copy that has yet to be served: how far its log must reach for its pages to agree.
  Lsn copy_end = Lsn::kNone;
  std::string log_directory;  // Empty: inside the data folder.
  std::vector<FileDescription> files;
  std::string client_state;
  ArchiveBacklog backlog;

  std::string LogDirectory(const std::string& data_directory) const {
    return log_directory.empty() ? data_directory + "/log" : log_directory;
  }
  // Covered by the checksum of each record from `redo` on.
  uint64_t epoch_seed = 0;
};

// There are two copies, overwritten one after the other and acted on only once both are synced.
// Either may therefore be torn or damaged. Both calls block.
void WriteControl(Disk& disk, const std::string& data_directory, const Control& control);
// Nothing if the folder is empty, or its creation was cut short. Throws if it holds other files.
// Afterwards both copies are good and durable.
std::optional<Control> ReadControl(Disk& disk, const std::string& data_directory);

// Only reads, so a server may be running. Throws unless it is a data folder.
Control PeekControl(Disk& disk, const std::string& data_directory);

}  // namespace throngdb::inline storage_layer
