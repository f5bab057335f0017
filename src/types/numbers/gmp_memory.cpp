#include "types/numbers/gmp_memory.h"

#include <gmp.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

#include "base/error.h"
#include "runtime/fibers/fiber.h"
#include "runtime/memory_account.h"
#include "types/core/pace.h"

namespace throngdb::builtin {
namespace {

// About 10,000 digits, from where one operation takes a good part of a time slice.
constexpr size_t kWideBlockBytes = 4096;

struct alignas(std::max_align_t) GmpBlock {
  GmpBlock* newer;
  GmpBlock* older;
};

// The numbers of the fiber that is running.
struct GmpBlocks {
  GmpBlock* newest = nullptr;
  bool any_wide = false;
};

constinit thread_local GmpBlocks live_gmp_blocks;

void FreeGmpBlock(void* memory, size_t /*bytes*/) {
  GmpBlock*& newest = live_gmp_blocks.newest;
  if (newest == nullptr) return;  // A failure has freed it.
  GmpBlock* block = static_cast<GmpBlock*>(memory) - 1;
  (block->newer != nullptr ? block->newer->older : newest) = block->older;
  if (block->older != nullptr) block->older->newer = block->newer;
  ::operator delete(block);
}

void* AllocateGmpBlock(size_t bytes) {
  GmpBlocks& live = live_gmp_blocks;
  const bool wide = bytes >= kWideBlockBytes;
  const bool over_limit = wide && std::cmp_greater(bytes, MemoryRoom());
  void* memory = over_limit ? nullptr : ::operator new(sizeof(GmpBlock) + bytes, std::nothrow);
  if (memory == nullptr) {
    while (live.newest != nullptr) FreeGmpBlock(live.newest + 1, 0);
    throw over_limit ? MemoryLimitExceeded() : Error(sqlstate::kOutOfMemory, "out of memory");
  }
  if (wide) NoteLongWork();
  live.any_wide = wide || (live.any_wide && live.newest != nullptr);
  auto* block = new (memory) GmpBlock{nullptr, live.newest};
  if (live.newest != nullptr) live.newest->newer = block;
  live.newest = block;
  return block + 1;
}

void* ResizeGmpBlock(void* memory, size_t old_bytes, size_t new_bytes) {
  void* resized = AllocateGmpBlock(new_bytes);
  std::memcpy(resized, memory, std::min(old_bytes, new_bytes));
  FreeGmpBlock(memory, old_bytes);
  return resized;
}

// Before main, and so before the first number.
[[gnu::constructor]] void InstallGmpAllocator() {
  mp_set_memory_functions(AllocateGmpBlock, ResizeGmpBlock, FreeGmpBlock);
}

class GmpBlocksSetAside {
 public:
  GmpBlocksSetAside() : blocks_(std::exchange(live_gmp_blocks, {})) {}
  GmpBlocksSetAside(const GmpBlocksSetAside&) = delete;
  GmpBlocksSetAside& operator=(const GmpBlocksSetAside&) = delete;
  ~GmpBlocksSetAside() { live_gmp_blocks = blocks_; }

 private:
  GmpBlocks blocks_;
};

}  // namespace

void GiveWayInArithmetic() {
  const GmpBlocksSetAside aside;
  NoteLongWork();
  YieldPoint();
}

void GiveWayAfterWideArithmetic() {
  if (live_gmp_blocks.any_wide) GiveWayInArithmetic();
}

}  // namespace throngdb::builtin
