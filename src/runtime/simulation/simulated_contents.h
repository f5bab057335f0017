#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/simulation/seeded_random.h"

namespace throngdb::inline runtime_layer {

// How one power loss treats what was not synced.
class CrashDice {
 public:
  explicit CrashDice(SeededRandom& random) : random_(random), eighths_kept_(random.Below(9)) {}

  bool Keeps() { return random_.Below(8) < eighths_kept_; }

 private:
  SeededRandom& random_;
  uint64_t eighths_kept_;  // From none to all.
};

// The bytes of a simulated file, with the history that a crash chooses from. Blocks are immutable
// and shared, so a copy is cheap.
class SimulatedContents {
 public:
  uint64_t size() const { return size_; }

  size_t Read(uint64_t offset, char* buffer, size_t size) const;
  void Write(uint64_t offset, std::string_view bytes);
  void Resize(uint64_t size);
  void Sync();

  SimulatedContents AfterCrash(CrashDice& dice) const;

 private:
  static constexpr size_t kBlockBytes = 4096;
  using Bytes = std::array<char, kBlockBytes>;
  using Block = std::shared_ptr<const Bytes>;  // Null is all zeros.

  static std::shared_ptr<Bytes> CopyOf(const Block& block);
  static Block Tear(const std::vector<Block>& versions, CrashDice& dice);

  void Replace(size_t index, Block block);

  std::vector<Block> blocks_;  // Zero beyond size_.
  uint64_t size_ = 0;
  // Every version since the last sync, starting with the synced one.
  std::map<size_t, std::vector<Block>> unsynced_blocks_;
  std::vector<uint64_t> sizes_ = {0};
};

}  // namespace throngdb::inline runtime_layer
