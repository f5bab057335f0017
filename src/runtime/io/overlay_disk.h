#pragma once

#include <memory>

#include "runtime/io/disk.h"

namespace throngdb::inline runtime_layer {

// A view of `base` that only reads it, and takes its directories' locks. Changes are seen through
// the view alone: what is written goes to `scratch`, and nothing is durable. It must outlive its
// files.
std::unique_ptr<Disk> MakeOverlayDisk(Disk& base, std::unique_ptr<File> scratch);

}  // namespace throngdb::inline runtime_layer
