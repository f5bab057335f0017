#pragma once

#include <atomic>
#include <cstdint>

#include "base/ids.h"
#include "runtime/sync/latch.h"

namespace throngdb::inline storage_layer {

class PageFile;

constexpr uint64_t FrameKey(FileId file, PageNo page) {
  return uint64_t{Raw(file)} << 32 | Raw(page);
}

// The state of one page's worth of the buffer pool. All zeros is a free frame.
struct alignas(64) Frame {
  Latch latch;
  // These change only under the exclusive latch.
  std::atomic<uint64_t> key;
  PageFile* file;
  Lsn born;    // If nonzero, the log rebuilds the page from nothing, starting with this record.
  bool fresh;  // The page has just been claimed, and nothing has been written to it.

  std::atomic<bool> dirty;
  std::atomic<bool> referenced;
  // A copy is on its way to the file, which is therefore not fit to be read yet.
  std::atomic<bool> writing;

  PageNo page() const { return PageNo{static_cast<uint32_t>(key.load())}; }
};

// A page that is read without a latch. What was read may be torn, and counts only if Valid()
// holds afterwards. Reads up to one page beyond its end stay inside the pool.
struct PageView {
  Frame* frame = nullptr;
  char* data = nullptr;
  uint64_t version = 0;

  bool Valid() const { return frame->latch.Validate(version); }
};

}  // namespace throngdb::inline storage_layer
