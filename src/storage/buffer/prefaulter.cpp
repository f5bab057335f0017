#include "storage/buffer/prefaulter.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/atomic_max.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr size_t kPrefaultStepBytes = size_t{2} << 20;
constexpr size_t kMostLeadBytes = size_t{32} << 20;

}  // namespace

Prefaulter::Prefaulter(Runtime& runtime, std::span<char> memory)
    : memory_(memory), thread_(runtime.StartThread("prefaulter", [this] { Loop(); })) {}

Prefaulter::~Prefaulter() {
  stopping_ = true;
  wake_.Notify();
}

void Prefaulter::NoteUsed(size_t bytes) {
  // A server that uses little stays small.
  const size_t ahead = std::min(bytes + std::min(bytes, kMostLeadBytes), memory_.size());
  const size_t wanted = ahead / kPrefaultStepBytes * kPrefaultStepBytes;
  if (wanted <= wanted_bytes_) return;
  RaiseTo(wanted_bytes_, wanted);
  wake_.Notify();
}

void Prefaulter::Loop() {
  for (size_t done = 0; !stopping_;) {
    if (done == wanted_bytes_) {
      wake_.Wait();
    } else if (madvise(&memory_[done], kPrefaultStepBytes, MADV_POPULATE_WRITE) == 0) {
      done += kPrefaultStepBytes;
    } else {
      return;  // Linux has it since 5.14. Without it, first use faults the memory in.
    }
  }
}

}  // namespace throngdb::inline storage_layer
