#pragma once

#include <map>

#include "storage/buffer/buffer_pool.h"
#include "storage/buffer/file_set.h"
#include "storage/client.h"
#include "storage/log/log_files.h"
#include "storage/log/write_ahead_log.h"
#include "storage/recovery/control_file.h"

namespace throngdb::inline storage_layer {

// A dropped file is never synced again, so a crash may leave it missing, short or torn. A fault
// therefore counts only if the log does not go on to drop the file.
using FileFaults = std::map<FileId, Error>;

// Replays the log from the checkpoint in `control`, whose files are either open or in `faults`.
void Redo(const Control& control, LogFiles& log_files, WriteAheadLog& log, FileSet& files,
          BufferPool& pool, StorageClient& client, FileFaults faults);

}  // namespace throngdb::inline storage_layer
