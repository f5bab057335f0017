#include "storage/btree/btree_builder.h"

#include "storage/btree/btree.h"
#include "storage/storage.h"

namespace throngdb::inline storage_layer {
namespace {

// Some room is left, so that the first few insertions do not split every node.
bool Takes(Node node, std::string_view key) {
  return node.HasRoomFor(key.size()) && node.used_bytes() < Node::kCapacity * 9 / 10;
}

}  // namespace

BTreeBuilder::BTreeBuilder(Storage& storage, PageFile& file) : storage_(storage), file_(file) {
  levels_.push_back({NodeImage(0), {}});
}

void BTreeBuilder::Add(std::string_view entry) {
  OpenNode& leaf = levels_.front();
  const Node node = leaf.image.node();
  THRONG_CHECK(node.count() == 0 || node.key(node.count() - 1) < entry);
  if (!Takes(node, entry)) {
    std::string fence(Separator(node.key(node.count() - 1), entry));
    Close(0);
    leaf = {NodeImage(0), std::move(fence)};
  }
  leaf.image.Append(entry, 1);
}

// Writes the level's open node, and enters it in the level above.
void BTreeBuilder::Close(size_t level) {
  OpenNode& child = levels_[level];
  const PageNo page = file_.Claim(1);
  storage_.pool().Load(file_, page, PageContents::kFresh);
  Write(child.image, page);
  MaybeYield();
  if (level + 1 == levels_.size()) {
    levels_.push_back({NodeImage(level + 1, page), child.low_fence});
  } else if (OpenNode& parent = levels_[level + 1]; Takes(parent.image.node(), child.low_fence)) {
    parent.image.Append(child.low_fence, Raw(page));
  } else {
    Close(level + 1);
    parent = {NodeImage(level + 1, page), child.low_fence};
  }
}

void BTreeBuilder::Finish() {
  for (size_t level = 0; level + 1 < levels_.size(); ++level) Close(level);
  Write(levels_.back().image, BTree::kRootPage);
}

void BTreeBuilder::Write(NodeImage& image, PageNo page) {
  for (;;) {
    PageEdit edit = storage_.Edit(LogPriority::kNewWork);
    if (const LatchedPage latched = edit.Latch(file_, page)) {
      image.WriteTo(edit, latched);
      return;
    }
  }
}

}  // namespace throngdb::inline storage_layer
