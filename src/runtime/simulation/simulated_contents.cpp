#include "runtime/simulation/simulated_contents.h"

#include <algorithm>
#include <cstring>

#include "runtime/simulation/simulated_disk.h"

namespace throngdb::inline runtime_layer {

std::shared_ptr<SimulatedContents::Bytes> SimulatedContents::CopyOf(const Block& block) {
  return block ? std::make_shared<Bytes>(*block) : std::make_shared<Bytes>();
}

size_t SimulatedContents::Read(uint64_t offset, char* buffer, size_t size) const {
  size = std::min<uint64_t>(size, size_ - std::min(offset, size_));
  for (size_t done = 0; done < size;) {
    const size_t start = (offset + done) % kBlockBytes;
    const size_t count = std::min(size - done, kBlockBytes - start);
    if (const Block& block = blocks_[(offset + done) / kBlockBytes]) {
      std::memcpy(buffer + done, block->data() + start, count);
    } else {
      std::memset(buffer + done, 0, count);
    }
    done += count;
  }
  return size;
}

void SimulatedContents::Write(uint64_t offset, std::string_view bytes) {
  if (!bytes.empty() && offset + bytes.size() > size_) Resize(offset + bytes.size());
  while (!bytes.empty()) {
    const size_t start = offset % kBlockBytes;
    const size_t count = std::min(bytes.size(), kBlockBytes - start);
    auto block = CopyOf(blocks_[offset / kBlockBytes]);
    std::memcpy(block->data() + start, bytes.data(), count);
    Replace(offset / kBlockBytes, std::move(block));
    offset += count;
    bytes.remove_prefix(count);
  }
}

void SimulatedContents::Replace(size_t index, Block block) {
  std::vector<Block>& versions = unsynced_blocks_[index];
  if (versions.empty()) versions.push_back(blocks_[index]);
  versions.push_back(block);
  blocks_[index] = std::move(block);
}

void SimulatedContents::Resize(uint64_t size) {
  const size_t block_count = (size + kBlockBytes - 1) / kBlockBytes;
  if (size < size_ && size % kBlockBytes != 0) {
    auto last = CopyOf(blocks_[block_count - 1]);
    std::fill(last->begin() + size % kBlockBytes, last->end(), 0);
    Replace(block_count - 1, std::move(last));
  }
  for (size_t index = block_count; index < blocks_.size(); ++index) Replace(index, nullptr);
  blocks_.resize(block_count);
  size_ = size;
  sizes_.push_back(size);
}

void SimulatedContents::Sync() {
  unsynced_blocks_.clear();
  sizes_ = {size_};
}

SimulatedContents::Block SimulatedContents::Tear(const std::vector<Block>& versions,
                                                 CrashDice& dice) {
  constexpr size_t kSector = SimulatedDisk::kSectorBytes;
  auto torn = std::make_shared<Bytes>();
  for (size_t start = 0; start < kBlockBytes; start += kSector) {
    size_t version = versions.size() - 1;
    while (version > 0 && !dice.Keeps()) --version;
    if (versions[version]) {
      std::memcpy(torn->data() + start, versions[version]->data() + start, kSector);
    }
  }
  return torn;
}

SimulatedContents SimulatedContents::AfterCrash(CrashDice& dice) const {
  SimulatedContents left;
  left.blocks_ = blocks_;
  left.size_ = size_;
  left.Resize(std::ranges::max(sizes_));
  for (const auto& [index, versions] : unsynced_blocks_) left.blocks_[index] = Tear(versions, dice);
  size_t version = sizes_.size() - 1;
  while (version > 0 && !dice.Keeps()) --version;
  left.Resize(sizes_[version]);
  left.Sync();
  return left;
}

}  // namespace throngdb::inline runtime_layer
