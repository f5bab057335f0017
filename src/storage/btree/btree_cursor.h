#pragma once

#include <optional>
#include <string_view>

#include "base/arena_string.h"
#include "storage/btree/btree.h"

namespace throngdb::inline storage_layer {

// From `low` up to but not including `high`.
struct CursorRange {
  std::string_view low;
  std::optional<std::string_view> high;
};

// Turns `key` into the lowest string above all that start with it. False if there is none.
bool SkipPrefix(ArenaString& key);

// Reads a range of a B+tree, in batches that are each copied from one leaf at one instant.
// It holds nothing between calls.
class BTreeCursor {
 public:
  BTreeCursor(BTree tree, Arena& arena)
      : tree_(tree), resume_(arena), started_at_(arena), stop_(arena), batch_(arena) {}

  // The bounds are copied.
  void Seek(const CursorRange& range, bool backward = false);
  void SeekPrefix(std::string_view prefix, bool backward = false);

  // False at the end. An entry is valid until the next batch.
  bool Next(std::string_view& entry) {
    while (!NextInBatch(entry)) {
      if (!NextBatch()) return false;
    }
    return true;
  }

  // A batch may be empty.
  bool NextBatch();
  bool NextInBatch(std::string_view& entry) {
    if (batch_offset_ == batch_.size()) return false;
    const char* next = batch_.data() + batch_offset_;
    entry = {next + sizeof(uint16_t), Load<uint16_t>(next)};
    batch_offset_ += sizeof(uint16_t) + entry.size();
    return true;
  }
  // The part of the range that the batch covers.
  CursorRange batch_range() const;

 private:
  void Start(bool bounded, bool backward);
  bool TryReadLeaf(const BTree::Path& path);
  bool IsBeyondStop(std::string_view key) const;

  BTree tree_;
  ArenaString resume_;      // Where the next batch starts.
  ArenaString started_at_;  // Where this one did.
  ArenaString stop_;
  ArenaString batch_;
  size_t batch_offset_ = 0;
  size_t batch_limit_ = 0;
  // Only the high end can be open: `stop_` going forward, the first start going backward.
  bool open_ended_ = false;
  bool started_open_ = false;
  bool backward_ = false;
  bool done_ = true;
};

}  // namespace throngdb::inline storage_layer
