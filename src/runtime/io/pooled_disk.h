#pragma once

#include <cstdint>
#include <memory>

#include "runtime/io/disk.h"

namespace throngdb::inline runtime_layer {

// A view of `disk` on which any number of files can be open with about `descriptors` descriptors.
// Files must be removed and renamed only through it. A temporary file has a name, which a process
// that dies leaves behind, so its directory must be this disk's alone and start out empty.
std::unique_ptr<Disk> MakePooledDisk(Disk& disk, uint64_t descriptors);

}  // namespace throngdb::inline runtime_layer
