#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "storage/btree/btree_node.h"
#include "storage/buffer/page_edit.h"

namespace throngdb::inline storage_layer {

class Storage;

// An ordered set of byte strings, none a prefix of another, each with a count.
//
// A handle, cheap to make; any number of fibers may use one file at once, and every call may yield.
// Readers latch nothing: they check each node's version after reading it. There are no sibling
// links, so a scan descends again for each leaf, and an empty leaf can simply be unlinked.
class BTree {
 public:
  static constexpr PageNo kFreeListPage{1};
  static constexpr PageNo kRootPage{2};
  static constexpr uint32_t kEmptyPageCount = 3;

  // Runs with the leaf latched, just before it changes, to make a change of its own in the same log
  // record. It may also call the whole change off, or report a latch call that failed.
  enum class Verdict : uint8_t { kProceed, kSkip, kRetry };
  using Companion = FunctionRef<Verdict(PageEdit&)>;

  struct AddOptions {
    // If nonzero, Add does nothing and returns false where another entry might start with the same
    // bytes as this one, up to this length.
    size_t alone_within_bytes = 0;
    bool only_if_absent = false;
    LogPriority priority = LogPriority::kNewWork;
  };

  BTree(Storage& storage, PageFile& file) : storage_(storage), file_(file) {}

  // Raises the entry's count, from zero if it is absent.
  bool Add(std::string_view entry, const AddOptions& options, Companion companion);
  bool Add(std::string_view entry, const AddOptions& options);
  // Lowers the entry's count, if it is present, and removes it at zero.
  void Remove(std::string_view entry, Companion companion);
  void Remove(std::string_view entry);
  bool Contains(std::string_view entry);

  // Describes each fault in the tree's structure. Nobody may write meanwhile.
  void Check(std::vector<std::string>& faults);

 private:
  friend class BTreeCursor;

  static constexpr size_t kMaxDepth = 40;
  static constexpr size_t kMostCachedLeaves = 64;

  struct Step {
    Step() {}  // NOLINT(modernize-use-equals-default): a path's unused steps stay uninitialised.
    union {
      PageView view;
    };
    PageNo page;
    size_t child;  // The one taken from here.
  };
  struct Path {
    std::array<Step, kMaxDepth> steps;
    size_t depth;

    const Step& last() const { return steps[depth - 1]; }
    // The step that holds the separator on one side of the last node; null at the tree's edge.
    const Step* FenceStep(bool upper) const;
    static std::string_view Fence(const Step& step, bool upper) {
      return Node(step.view.data).key(upper ? step.child : step.child - 1);
    }
  };
  enum class Aim : uint8_t { kKey, kBelowKey, kLast };

  // The last node's version is yet to be validated.
  void Descend(Aim aim, std::string_view key, size_t level, Path& path);
  bool TryDescend(Aim aim, std::string_view key, size_t level, Path& path);
  static bool MayHaveNeighbours(const Path& path, size_t position, std::string_view prefix);

  // Splits the node at `level` on the way to `entry`, unless it has room for such a key.
  void Split(std::string_view entry, size_t level, size_t key_bytes, LogPriority priority);
  enum class SplitOutcome : uint8_t { kDone, kRetry, kParentIsFull };
  SplitOutcome TrySplit(const Path& path, std::string_view entry, LogPriority priority,
                        PageNo& claimed, size_t& separator_bytes);
  LatchedPage TakePage(PageEdit& edit, const PageView& free_list, PageNo page, bool claimed);
  void ReturnPage(PageNo page);
  void PruneEmptyLeaf(std::string_view entry);
  bool TryPrune(const Path& path);

  Storage& storage_;
  PageFile& file_;
};

}  // namespace throngdb::inline storage_layer
