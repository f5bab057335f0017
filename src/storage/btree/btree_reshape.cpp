// Splits and prunes B+tree nodes. Each change of shape is one log record.

#include "storage/btree/btree.h"
#include "storage/storage.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr size_t kLinkOffset = kPageHeaderBytes + offsetof(Node::Header, first_child);

// The first cell of the right half. Keys that arrive in order leave nearly full nodes behind.
size_t SplitPoint(Node node, bool appending) {
  const size_t left_bytes = node.used_bytes() * (appending ? 9 : 5) / 10;
  size_t cell = 1;
  for (size_t bytes = Node::SpaceFor(node.key(0).size());
       bytes < left_bytes && cell + 1 < node.count(); ++cell) {
    bytes += Node::SpaceFor(node.key(cell).size());
  }
  return cell;
}

// The root never moves, so it grows by handing all that it has to a new only child.
void PushDown(PageEdit& edit, LatchedPage root, LatchedPage child) {
  const Node node(root.data);
  NodeImage copy(node.level(), node.child(0));
  copy.AppendRange(node, 0, node.count());
  copy.WriteTo(edit, child);
  NodeImage(node.level() + 1, child.frame->page()).WriteTo(edit, root);
}

void Divide(PageEdit& edit, LatchedPage left, LatchedPage right, size_t point) {
  const Node node(left.data);
  const bool leaf = node.level() == 0;
  NodeImage upper(node.level(), leaf ? PageNo{0} : node.child(point + 1));
  upper.AppendRange(node, leaf ? point : point + 1, node.count());
  upper.WriteTo(edit, right);
  NodeImage lower(node.level(), node.child(0));
  lower.AppendRange(node, 0, point);
  lower.WriteTo(edit, left);
}

void PushFree(PageEdit& edit, LatchedPage free_list, LatchedPage page) {
  NodeImage(0, Node(free_list.data).child(0)).WriteTo(edit, page);
  edit.Put(free_list, kLinkOffset, page.frame->page());
}

}  // namespace

void BTree::Split(std::string_view entry, size_t level, size_t key_bytes, LogPriority priority) {
  PageNo claimed{0};
  for (Path path;;) {
    Descend(Aim::kKey, entry, level, path);
    bool has_room = false;
    {
      const OptimisticReadScope optimistic;
      has_room = Node(path.last().view.data).HasRoomFor(key_bytes);
    }
    if (!path.last().view.Valid()) continue;
    if (has_room) break;
    size_t separator_bytes = 0;
    const SplitOutcome outcome = TrySplit(path, entry, priority, claimed, separator_bytes);
    if (outcome == SplitOutcome::kDone) break;
    if (outcome == SplitOutcome::kParentIsFull) Split(entry, level + 1, separator_bytes, priority);
  }
  if (claimed != PageNo{0}) ReturnPage(claimed);
}

// `claimed` keeps a page taken from the end of the file from one try to the next.
BTree::SplitOutcome BTree::TrySplit(const Path& path, std::string_view entry, LogPriority priority,
                                    PageNo& claimed, size_t& separator_bytes) {
  const PageView free_list = storage_.pool().View(file_, kFreeListPage);
  PageNo target = claimed;
  if (target == PageNo{0}) {
    const OptimisticReadScope optimistic;
    target = Node(free_list.data).child(0);
  }
  if (!free_list.Valid()) return SplitOutcome::kRetry;
  if (target == PageNo{0}) {
    target = claimed = file_.Claim(1);
    storage_.pool().Load(file_, claimed, PageContents::kFresh);
  }

  PageEdit edit = storage_.Edit(priority);
  const Step* parent_step = path.depth > 1 ? &path.steps[path.depth - 2] : nullptr;
  const LatchedPage parent =
      parent_step != nullptr ? edit.Upgrade(file_, parent_step->view) : LatchedPage();
  if (parent_step != nullptr && !parent) return SplitOutcome::kRetry;
  const LatchedPage page = edit.Upgrade(file_, path.last().view);
  if (!page) return SplitOutcome::kRetry;

  const Node node(page.data);
  const bool appending = node.LowerBound(entry) * 10 >= node.count() * 9 && parent &&
                         parent_step->child == Node(parent.data).count();
  const size_t point = SplitPoint(node, appending);
  const std::string_view separator =
      node.level() == 0 ? Separator(node.key(point - 1), node.key(point)) : node.key(point);
  separator_bytes = separator.size();
  if (parent && !Node(parent.data).HasRoomFor(separator_bytes)) return SplitOutcome::kParentIsFull;

  const LatchedPage sibling = TakePage(edit, free_list, target, target == claimed);
  if (!sibling) return SplitOutcome::kRetry;
  claimed = PageNo{0};
  if (!parent) {
    PushDown(edit, page, sibling);
    return SplitOutcome::kRetry;
  }
  InsertCell(edit, parent, parent_step->child, separator, Raw(target));
  Divide(edit, page, sibling, point);
  return SplitOutcome::kDone;
}

LatchedPage BTree::TakePage(PageEdit& edit, const PageView& free_list, PageNo page, bool claimed) {
  const LatchedPage list = claimed ? LatchedPage() : edit.Upgrade(file_, free_list);
  if (!claimed && !list) return {};
  bool busy = false;
  const LatchedPage taken = edit.TryLatch(file_, page, busy);
  if (taken && list) edit.Put(list, kLinkOffset, Node(taken.data).child(0));
  return taken;
}

void BTree::ReturnPage(PageNo page) {
  for (bool busy = false;;) {
    PageEdit edit = storage_.Edit(LogPriority::kFinishing);
    const LatchedPage free_list = edit.Latch(file_, kFreeListPage);
    const LatchedPage unused = free_list ? edit.TryLatch(file_, page, busy) : LatchedPage();
    if (!unused) continue;
    PushFree(edit, free_list, unused);
    return;
  }
}

void BTree::PruneEmptyLeaf(std::string_view entry) {
  Path path;
  do {
    Descend(Aim::kKey, entry, 0, path);
  } while (!TryPrune(path));
}

// Frees the leaf, with those of its ancestors that have no other child.
bool BTree::TryPrune(const Path& path) {
  PageEdit edit = storage_.Edit(LogPriority::kFinishing);
  std::array<LatchedPage, PageEdit::kMaxPages - 2> doomed;
  size_t count = 0;
  LatchedPage keeper;
  for (; !keeper; ++count) {
    if (count == path.depth || count == doomed.size()) return true;
    doomed[count] = edit.Upgrade(file_, path.steps[path.depth - 1 - count].view);
    if (!doomed[count]) return false;
    if (Node(doomed[count].data).count() > 0) keeper = doomed[count];
  }
  if (--count == 0) return true;  // The leaf has been filled again.
  bool busy = false;
  const LatchedPage free_list = edit.TryLatch(file_, kFreeListPage, busy);
  if (!free_list) return false;

  const size_t child = path.steps[path.depth - 1 - count].child;
  if (child == 0) edit.Put(keeper, kLinkOffset, Node(keeper.data).child(1));
  RemoveCell(edit, keeper, child == 0 ? 0 : child - 1);
  for (size_t index = 0; index < count; ++index) PushFree(edit, free_list, doomed[index]);
  return true;
}

}  // namespace throngdb::inline storage_layer
