#include <optional>
#include <vector>

#include "storage/btree/btree.h"
#include "storage/storage.h"

namespace throngdb::inline storage_layer {
namespace {

class TreeChecker {
 public:
  TreeChecker(BufferPool& pool, PageFile& file, std::vector<std::string>& faults)
      : pool_(pool), file_(file), faults_(faults), reached_(file.page_count()) {}

  void CheckSubtree(PageNo page, std::optional<size_t> level, std::string_view low,
                    std::optional<std::string_view> high) {
    CheckStack();
    const std::string copy = Reach(page);
    if (copy.empty()) return;
    const Node node(copy.data());
    if (level && node.level() != *level) {
      Report(page, "is at the wrong level of its tree");
      return;
    }
    for (size_t index = 0; index < node.count(); ++index) {
      const std::string_view key = node.key(index);
      const bool ascending = index == 0 ? low <= key : node.key(index - 1) < key;
      if (!ascending || (high && key >= *high) || node.LowerBound(key) != index) {
        Report(page, "has keys out of order");
        return;
      }
    }
    for (size_t index = 0; node.level() > 0 && index <= node.count(); ++index) {
      CheckSubtree(node.child(index), node.level() - 1, index == 0 ? low : node.key(index - 1),
                   index == node.count() ? high : node.key(index));
    }
  }

  void CheckFreeList() {
    for (PageNo page = BTree::kFreeListPage; page != PageNo{0};) {
      const std::string copy = Reach(page);
      if (copy.empty()) return;
      page = Node(copy.data()).child(0);
    }
  }

 private:
  // Empty if the page is unusable.
  std::string Reach(PageNo page) {
    std::string copy(3 * kPageBytes, '\0');
    try {
      pool_.CopyPage(file_, page, copy.data());
    } catch (const Error& error) {
      faults_.emplace_back(error.what());
      return {};
    }
    if (Raw(page) >= reached_.size() || reached_[Raw(page)]) {
      Report(page, "is linked twice");
      return {};
    }
    reached_[Raw(page)] = true;
    return copy;
  }

  void Report(PageNo page, std::string_view fault) {
    faults_.emplace_back(file_.DamagedPage(page, fault).what());
  }

  BufferPool& pool_;
  PageFile& file_;
  std::vector<std::string>& faults_;
  std::vector<bool> reached_;
};

}  // namespace

void BTree::Check(std::vector<std::string>& faults) {
  TreeChecker checker(storage_.pool(), file_, faults);
  checker.CheckSubtree(kRootPage, std::nullopt, "", std::nullopt);
  checker.CheckFreeList();
}

}  // namespace throngdb::inline storage_layer
