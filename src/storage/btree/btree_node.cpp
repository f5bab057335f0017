#include "storage/btree/btree_node.h"

#include <cstring>

#include "base/check.h"

namespace throngdb::inline storage_layer {
namespace {

static_assert(3 * Node::SpaceFor(Node::kMaxKeyBytes) <= Node::kCapacity);

constexpr size_t SlotOffset(size_t index) {
  return Node::kSlotsOffset + index * sizeof(Node::Slot);
}
constexpr size_t CellBytes(size_t key_bytes) { return key_bytes + sizeof(uint32_t); }

size_t CommonBytes(std::string_view left, std::string_view right) {
  return std::ranges::mismatch(left, right).in1 - left.begin();
}

uint32_t HeadOf(std::string_view key, size_t prefix_bytes) {
  key.remove_prefix(std::min(prefix_bytes, key.size()));  // Only a damaged key is shorter.
  if (key.size() >= sizeof(uint32_t)) return LoadBigEndian<uint32_t>(key.data());
  std::array<char, sizeof(uint32_t)> padded{};
  std::ranges::copy(key, padded.begin());
  return LoadBigEndian<uint32_t>(padded.data());
}

// Enters a cell in the header's account, and returns its slot.
Node::Slot Account(Node::Header& header, std::string_view key) {
  ++header.count;
  header.cell_bytes += CellBytes(key.size());
  THRONG_CHECK(SlotOffset(header.count) + header.cell_bytes <= kPageBytes);
  return {static_cast<uint16_t>(kPageBytes - header.cell_bytes), static_cast<uint16_t>(key.size()),
          HeadOf(key, header.prefix_bytes)};
}

}  // namespace

size_t Node::Search(std::string_view sought, int passes_below) const {
  const std::string_view shared = prefix();
  if (const int order = sought.substr(0, shared.size()).compare(shared); order != 0) {
    return order < 0 ? 0 : count();
  }
  const uint32_t head = HeadOf(sought, shared.size());
  size_t low = 0;
  size_t high = count();
  while (low < high) {
    const size_t middle = (low + high) / 2;
    const size_t quarter = (high - low) / 4 * sizeof(Slot);
    __builtin_prefetch(page_ + SlotOffset(middle) - quarter);
    __builtin_prefetch(page_ + SlotOffset(middle) + quarter);
    const uint32_t other = slot(middle).head;
    if (other != head ? other < head : key(middle).compare(sought) < passes_below) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::string_view Node::FindBoundsFault() const {
  const Header node = header();
  if (SlotOffset(node.count) + node.cell_bytes > kPageBytes ||
      node.prefix_bytes > node.prefix.size())
    return "has more than fits in it";
  size_t cell_bytes = node.dead_bytes;
  for (size_t index = 0; index < node.count; ++index) {
    const Slot place = slot(index);
    if (place.key_bytes > kMaxKeyBytes || place.offset < kPageBytes - node.cell_bytes ||
        place.offset + CellBytes(place.key_bytes) > kPageBytes)
      return "has a key that overruns its place";
    cell_bytes += CellBytes(place.key_bytes);
  }
  return cell_bytes == node.cell_bytes ? "" : "miscounts its keys";
}

NodeImage::NodeImage(size_t level, PageNo first_child) {
  Put(&page_[kPageHeaderBytes],
      Node::Header{0, static_cast<uint16_t>(level), 0, 0, Raw(first_child)});
}

void NodeImage::Append(std::string_view key, uint32_t value) {
  Node::Header header = node().header();
  const Node::Slot slot = Account(header, key);
  Put(&page_[kPageHeaderBytes], header);
  Put(&page_[SlotOffset(header.count - 1)], slot);
  std::memcpy(&page_[slot.offset], key.data(), key.size());
  Put(&page_[slot.offset + key.size()], value);
}

void NodeImage::AppendRange(Node source, size_t first, size_t end) {
  for (size_t index = first; index < end; ++index) Append(source.key(index), source.value(index));
}

void NodeImage::WriteTo(PageEdit& edit, LatchedPage page) {
  const Node built = node();
  Node::Header header = built.header();
  if (header.count > 0) {
    const std::string_view first = built.key(0).substr(0, header.prefix.size());
    header.prefix_bytes = CommonBytes(first, built.key(header.count - 1));
    std::ranges::copy(first, header.prefix.begin());
    Put(&page_[kPageHeaderBytes], header);
  }
  for (size_t index = 0; index < header.count; ++index) {
    Put(&page_[SlotOffset(index) + offsetof(Node::Slot, head)],
        HeadOf(built.key(index), header.prefix_bytes));
  }
  const std::string_view bytes(page_.data(), kPageBytes);
  edit.Write(page, kPageHeaderBytes,
             bytes.substr(kPageHeaderBytes, SlotOffset(header.count) - kPageHeaderBytes));
  edit.Write(page, kPageBytes - header.cell_bytes, bytes.substr(kPageBytes - header.cell_bytes));
}

void InsertCell(PageEdit& edit, LatchedPage page, size_t index, std::string_view key,
                uint32_t value) {
  const Node node(page.data);
  Node::Header header = node.header();
  if (header.count == 0 || !key.starts_with(node.prefix()) ||
      SlotOffset(header.count) + header.cell_bytes + Node::SpaceFor(key.size()) > kPageBytes) {
    NodeImage image(node.level(), node.child(0));
    image.AppendRange(node, 0, index);
    image.Append(key, value);
    image.AppendRange(node, index, header.count);
    image.WriteTo(edit, page);
    return;
  }
  edit.Move(page, SlotOffset(index + 1), SlotOffset(index),
            (header.count - index) * sizeof(Node::Slot));
  const Node::Slot slot = Account(header, key);
  edit.Put(page, SlotOffset(index), slot);
  edit.Write(page, slot.offset, key);
  edit.Put(page, slot.offset + key.size(), value);
  edit.Write(page, kPageHeaderBytes,
             BytesOf(header).substr(0, offsetof(Node::Header, first_child)));
}

void RemoveCell(PageEdit& edit, LatchedPage page, size_t index) {
  const Node node(page.data);
  Node::Header header = node.header();
  --header.count;
  header.dead_bytes += CellBytes(node.key(index).size());
  edit.Move(page, SlotOffset(index), SlotOffset(index + 1),
            (header.count - index) * sizeof(Node::Slot));
  edit.Write(page, kPageHeaderBytes,
             BytesOf(header).substr(0, offsetof(Node::Header, first_child)));
}

void SetCellValue(PageEdit& edit, LatchedPage page, size_t index, uint32_t value) {
  const Node::Slot slot = Node(page.data).slot(index);
  edit.Put(page, slot.offset + slot.key_bytes, value);
}

std::string_view Separator(std::string_view left, std::string_view right) {
  return right.substr(0, CommonBytes(left, right) + 1);
}

}  // namespace throngdb::inline storage_layer
