#include "storage/btree/btree_cursor.h"

#include <utility>

namespace throngdb::inline storage_layer {
namespace {

// Most scans want only a few entries, so batches start small.
constexpr size_t kFirstBatchEntries = 8;
constexpr size_t kLargestBatchEntries = 1024;

}  // namespace

bool SkipPrefix(ArenaString& key) {
  const size_t last = key.view().find_last_not_of('\xFF');
  if (last == std::string_view::npos) return false;
  key.Resize(last + 1);
  key.data()[last] = static_cast<char>(static_cast<unsigned char>(key.data()[last]) + 1);
  return true;
}

void BTreeCursor::Seek(const CursorRange& range, bool backward) {
  (backward ? stop_ : resume_).Assign(range.low);
  (backward ? resume_ : stop_).Assign(range.high.value_or(""));
  Start(range.high.has_value(), backward);
}

void BTreeCursor::SeekPrefix(std::string_view prefix, bool backward) {
  resume_.Assign(prefix);
  stop_.Assign(prefix);
  Start(SkipPrefix(backward ? resume_ : stop_), backward);
}

void BTreeCursor::Start(bool bounded, bool backward) {
  open_ended_ = !bounded;
  backward_ = backward;
  done_ = false;
  batch_.Resize(0);
  batch_offset_ = 0;
  batch_limit_ = kFirstBatchEntries;
}

CursorRange BTreeCursor::batch_range() const {
  const std::string_view reached = done_ ? stop_.view() : resume_.view();
  if (backward_) return {reached, started_open_ ? std::nullopt : std::optional(started_at_.view())};
  return {started_at_.view(), done_ && open_ended_ ? std::nullopt : std::optional(reached)};
}

bool BTreeCursor::IsBeyondStop(std::string_view key) const {
  return backward_ ? key < stop_.view() : !open_ended_ && key >= stop_.view();
}

bool BTreeCursor::NextBatch() {
  if (done_) return false;
  std::swap(resume_, started_at_);
  started_open_ = backward_ && std::exchange(open_ended_, false);
  using Aim = BTree::Aim;
  const Aim backward_aim = started_open_ ? Aim::kLast : Aim::kBelowKey;
  BTree::Path path;
  do {
    tree_.Descend(backward_ ? backward_aim : Aim::kKey, started_at_.view(), 0, path);
  } while (!TryReadLeaf(path));
  const bool advanced =
      done_ || started_open_ ||
      (backward_ ? resume_.view() < started_at_.view() : resume_.view() > started_at_.view());
  if (!advanced) throw tree_.file_.DamagedPage(path.last().page, "has keys out of order");
  batch_limit_ = std::min(batch_limit_ * 4, kLargestBatchEntries);
  return true;
}

bool BTreeCursor::TryReadLeaf(const BTree::Path& path) {
  const OptimisticReadScope optimistic;
  const PageView& view = path.last().view;
  const Node leaf(view.data);
  const size_t count = leaf.count();
  const size_t start = std::min(count, started_open_ ? count : leaf.LowerBound(started_at_.view()));
  const size_t available = backward_ ? start : count - start;
  batch_.Resize(0);
  batch_offset_ = 0;
  done_ = false;
  for (size_t taken = 0; taken < available; ++taken) {
    const size_t index = backward_ ? start - 1 - taken : start + taken;
    const std::string_view key = leaf.key(index);
    done_ = IsBeyondStop(key);
    if (done_ || batch_.size() > kPageBytes) return view.Valid();  // The latter only if torn.
    if (taken == batch_limit_) {
      resume_.Assign(backward_ ? leaf.key(index + 1) : key);
      return view.Valid();
    }
    batch_.Append(BytesOf(static_cast<uint16_t>(key.size())));
    batch_.Append(key);
  }
  const BTree::Step* step = path.FenceStep(!backward_);
  if (step != nullptr && !step->view.Valid()) return false;
  if (step != nullptr) resume_.Assign(BTree::Path::Fence(*step, !backward_));
  done_ = step == nullptr || IsBeyondStop(resume_.view());
  return view.Valid() && (step == nullptr || step->view.Valid());
}

}  // namespace throngdb::inline storage_layer
