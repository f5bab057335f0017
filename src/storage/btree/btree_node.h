#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "base/prefetch.h"
#include "storage/buffer/page_edit.h"
#include "storage/format.h"

namespace throngdb::inline storage_layer {

// A B+tree page: a header, slots in key order, and cells that grow down from the end. A cell is a
// key and 32 bits: in a leaf the entry's count, and otherwise the child with the keys from that one
// on. A page of zeros is an empty leaf.
//
// Reading a torn page gives nonsense, but stays within PageView's allowance.
class Node {
 public:
  struct Header {
    uint16_t count;
    uint16_t level;        // Zero for a leaf.
    uint16_t cell_bytes;   // From the lowest cell to the end of the page.
    uint16_t dead_bytes;   // Of removed cells.
    uint32_t first_child;  // For the keys below the first. In a free page, the next free page.
    uint8_t prefix_bytes;
    std::array<char, 19> prefix;  // What all keys start with, as far as it fits.
  };
  struct Slot {
    uint16_t offset;
    uint16_t key_bytes;
    uint32_t head;  // The key's bytes after the prefix, so that a search seldom reads cells.
  };

  static constexpr size_t kSlotsOffset = kPageHeaderBytes + sizeof(Header);
  static constexpr size_t kCapacity = kPageBytes - kSlotsOffset;
  static constexpr size_t kMaxKeyBytes = 2672;
  static constexpr size_t SpaceFor(size_t key_bytes) {
    return sizeof(Slot) + key_bytes + sizeof(uint32_t);
  }

  explicit Node(const char* page) : page_(page) {}

  Header header() const { return Load<Header>(page_ + kPageHeaderBytes); }
  size_t count() const { return std::min<size_t>(header().count, kCapacity / sizeof(Slot)); }
  size_t level() const { return header().level; }
  size_t used_bytes() const {
    return count() * sizeof(Slot) + header().cell_bytes - header().dead_bytes;
  }
  bool HasRoomFor(size_t key_bytes) const {
    return used_bytes() + SpaceFor(key_bytes) <= kCapacity;
  }

  Slot slot(size_t index) const { return Load<Slot>(page_ + kSlotsOffset + index * sizeof(Slot)); }
  std::string_view key(size_t index) const {
    const Slot at = slot(index);
    return {page_ + at.offset % kPageBytes, std::min<size_t>(at.key_bytes, kMaxKeyBytes)};
  }
  uint32_t value(size_t index) const {
    const std::string_view cell = key(index);
    return Load<uint32_t>(cell.data() + cell.size());
  }
  // Child `index` has the keys between key(index - 1) and key(index).
  PageNo child(size_t index) const {
    return PageNo{index == 0 ? header().first_child : value(index - 1)};
  }

  // How many keys are below `sought`; and how many are below or equal.
  size_t LowerBound(std::string_view sought) const { return Search(sought, 0); }
  size_t UpperBound(std::string_view sought) const { return Search(sought, 1); }

  std::string_view prefix() const {
    return {page_ + kPageHeaderBytes + offsetof(Header, prefix),
            std::min<size_t>(header().prefix_bytes, sizeof(Header::prefix))};
  }

  // For a node that is unlikely to be in the cache: a search would wait for one line after another.
  void PrefetchSlots() const {
    constexpr size_t kUsualBytes = 40 * kCacheLineBytes;
    for (size_t offset = kCacheLineBytes; offset < kUsualBytes; offset += kCacheLineBytes)
      __builtin_prefetch(page_ + offset, 0, 2);
  }

  // Describes what would lead a reader or a writer outside the page. Empty if nothing would.
  std::string_view FindBoundsFault() const;

 private:
  size_t Search(std::string_view sought, int passes_below) const;

  const char* page_;
};

// Builds a node in memory from cells in key order.
class NodeImage {
 public:
  explicit NodeImage(size_t level, PageNo first_child = PageNo{0});

  // Not to be searched before WriteTo.
  Node node() const { return Node(page_.data()); }
  void Append(std::string_view key, uint32_t value);
  void AppendRange(Node source, size_t first, size_t end);
  void WriteTo(PageEdit& edit, LatchedPage page);

 private:
  std::array<char, kPageBytes> page_;
};

// The node must have room.
void InsertCell(PageEdit& edit, LatchedPage page, size_t index, std::string_view key,
                uint32_t value);
void RemoveCell(PageEdit& edit, LatchedPage page, size_t index);
void SetCellValue(PageEdit& edit, LatchedPage page, size_t index, uint32_t value);

// The shortest key above `left` that is not above `right`.
std::string_view Separator(std::string_view left, std::string_view right);

}  // namespace throngdb::inline storage_layer
