#include "base/arena.h"

#include <algorithm>
#include <new>

#include "base/error.h"

namespace throngdb::inline base_layer {
namespace {

constexpr size_t kLargestKeptBytes = size_t{64} << 10;
constexpr size_t kLargestGrowthBytes = size_t{1} << 20;

}  // namespace

char* Arena::AllocateInNewBlock(size_t bytes) {
  if (bytes > kMaxValueBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "requested length too large");
  }
  const size_t growth = std::clamp(reserved_bytes_, kFirstBlockBytes, kLargestGrowthBytes);
  const size_t block_bytes = std::max(growth, sizeof(Block) + RoundUp(bytes));
  char* memory = static_cast<char*>(::operator new(block_bytes));
  newest_ = new (memory) Block{newest_, block_bytes};
  reserved_bytes_ += block_bytes;
  next_ = memory + sizeof(Block) + RoundUp(bytes);
  end_ = memory + block_bytes;
  return memory + sizeof(Block);
}

void Arena::RunCleanups() {
  while (cleanups_ != nullptr) {
    const Cleanup* cleanup = std::exchange(cleanups_, cleanups_->previous);
    cleanup->destroy(cleanup->object);
  }
}

void Arena::FreeBlocksFrom(Block* block) {
  while (block != nullptr) {
    reserved_bytes_ -= block->bytes;
    ::operator delete(std::exchange(block, block->previous));
  }
}

void Arena::ResetKeepingOneBlock() {
  if (newest_ == nullptr || newest_->bytes > kLargestKeptBytes) {
    Release();
    return;
  }
  RunCleanups();
  FreeBlocksFrom(std::exchange(newest_->previous, nullptr));
  next_ = reinterpret_cast<char*>(newest_) + sizeof(Block);
}

void Arena::Release() {
  RunCleanups();
  FreeBlocksFrom(std::exchange(newest_, nullptr));
  Rewind();
}

}  // namespace throngdb::inline base_layer
