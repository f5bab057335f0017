#include "storage/btree/btree.h"

#include "storage/storage.h"

namespace throngdb::inline storage_layer {

const BTree::Step* BTree::Path::FenceStep(bool upper) const {
  for (size_t index = depth - 1; index-- > 0;) {
    const Step& step = steps[index];
    // A changed node is returned as well, so that its caller's validation fails.
    const bool has_fence = upper ? step.child < Node(step.view.data).count() : step.child > 0;
    if (has_fence || !step.view.Valid()) return &step;
  }
  return nullptr;
}

bool BTree::TryDescend(Aim aim, std::string_view key, size_t level, Path& path) {
  BufferPool& pool = storage_.pool();
  PageNo page = kRootPage;
  bool is_one_of_many = false;
  for (path.depth = 0; path.depth < kMaxDepth;) {
    Step& step = path.steps[path.depth];
    const bool resident = pool.TryView(file_, page, step.view);
    // Only now is it certain that the page was the child when its version was read.
    if (path.depth > 0 && !path.last().view.Valid()) return false;
    if (!resident) {
      pool.Load(file_, page);
      return false;
    }
    step.page = page;
    ++path.depth;
    const OptimisticReadScope optimistic;
    const Node node(step.view.data);
    if (is_one_of_many) node.PrefetchSlots();
    if (node.level() <= level) return true;
    is_one_of_many = node.level() == 1 && (path.depth > 1 || node.count() > kMostCachedLeaves);
    if (aim == Aim::kLast) {
      step.child = node.count();
    } else {
      step.child = aim == Aim::kKey ? node.UpperBound(key) : node.LowerBound(key);
    }
    page = node.child(step.child);
  }
  if (path.last().view.Valid()) throw file_.DamagedPage(page, "lies too deep in its tree");
  return false;
}

void BTree::Descend(Aim aim, std::string_view key, size_t level, Path& path) {
  while (!TryDescend(aim, key, level, path)) {
  }
}

bool BTree::MayHaveNeighbours(const Path& path, size_t position, std::string_view prefix) {
  const Node leaf(path.last().view.data);
  const OptimisticReadScope optimistic;
  for (const bool upper : {false, true}) {
    if (upper ? position < leaf.count() : position > 0) {
      if (leaf.key(upper ? position : position - 1).starts_with(prefix)) return true;
    } else if (const Step* step = path.FenceStep(upper)) {
      if (!step->view.Valid() || Path::Fence(*step, upper).starts_with(prefix) ||
          !step->view.Valid())
        return true;
    }
  }
  return false;
}

bool BTree::Add(std::string_view entry, const AddOptions& options, Companion companion) {
  THRONG_CHECK(entry.size() <= Node::kMaxKeyBytes);
  for (Path path;;) {
    PageEdit edit = storage_.Edit(options.priority);
    if (!TryDescend(Aim::kKey, entry, 0, path)) continue;
    const LatchedPage page = edit.Upgrade(file_, path.last().view);
    if (!page) continue;
    const Node leaf(page.data);
    const size_t position = leaf.LowerBound(entry);
    const bool present = position < leaf.count() && leaf.key(position) == entry;
    if (options.alone_within_bytes != 0 &&
        MayHaveNeighbours(path, position, entry.substr(0, options.alone_within_bytes))) {
      return false;
    }
    if (present && options.only_if_absent) return true;
    if (!present && !leaf.HasRoomFor(entry.size())) {
      edit.Commit();
      Split(entry, 0, entry.size(), options.priority);
      continue;
    }
    const Verdict verdict = companion(edit);
    if (verdict == Verdict::kRetry) continue;
    if (verdict == Verdict::kSkip) return true;
    if (present) {
      SetCellValue(edit, page, position, leaf.value(position) + 1);
    } else {
      InsertCell(edit, page, position, entry, 1);
    }
    return true;
  }
}

bool BTree::Add(std::string_view entry, const AddOptions& options) {
  return Add(entry, options, [](PageEdit&) { return Verdict::kProceed; });
}

void BTree::Remove(std::string_view entry, Companion companion) {
  for (Path path;;) {
    PageEdit edit = storage_.Edit(LogPriority::kFinishing);
    if (!TryDescend(Aim::kKey, entry, 0, path)) continue;
    const LatchedPage page = edit.Upgrade(file_, path.last().view);
    if (!page) continue;
    const Verdict verdict = companion(edit);
    if (verdict == Verdict::kRetry) continue;
    const Node leaf(page.data);
    const size_t position = leaf.LowerBound(entry);
    if (verdict == Verdict::kSkip || position == leaf.count() || leaf.key(position) != entry)
      return;
    if (leaf.value(position) > 1) {
      SetCellValue(edit, page, position, leaf.value(position) - 1);
      return;
    }
    RemoveCell(edit, page, position);
    const bool emptied = leaf.count() == 0 && path.depth > 1;
    edit.Commit();
    if (emptied) PruneEmptyLeaf(entry);
    return;
  }
}

void BTree::Remove(std::string_view entry) {
  Remove(entry, [](PageEdit&) { return Verdict::kProceed; });
}

bool BTree::Contains(std::string_view entry) {
  for (Path path;;) {
    Descend(Aim::kKey, entry, 0, path);
    const OptimisticReadScope optimistic;
    const Node leaf(path.last().view.data);
    const size_t position = leaf.LowerBound(entry);
    const bool present = position < leaf.count() && leaf.key(position) == entry;
    if (path.last().view.Valid()) return present;
  }
}

}  // namespace throngdb::inline storage_layer
