#pragma once

#include "storage/buffer_pool.h"
#include "storage/client.h"
#include "storage/control_file.h"
#include "storage/file_set.h"
#include "storage/log_files.h"
#include "storage/write_ahead_log.h"

namespace throngdb {

// Replays the log from the checkpoint in `control`, whose files must be open as far as they exist.
// Throws if one is missing that the log does not drop.
void Redo(const Control& control, LogFiles& log_files, WriteAheadLog& log, FileSet& files,
          BufferPool& pool, StorageClient& client);

}  // namespace throngdb
