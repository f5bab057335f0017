#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "storage/btree/btree_node.h"

namespace throngdb::inline storage_layer {

class Storage;

// Fills an empty B+tree that nobody else uses, from entries in ascending order, bottom up.
class BTreeBuilder {
 public:
  BTreeBuilder(Storage& storage, PageFile& file);

  void Add(std::string_view entry);
  void Finish();

 private:
  // The rightmost node of a level.
  struct OpenNode {
    NodeImage image;
    std::string low_fence;
  };

  void Close(size_t level);
  void Write(NodeImage& image, PageNo page);

  Storage& storage_;
  PageFile& file_;
  std::deque<OpenNode> levels_;
};

}  // namespace throngdb::inline storage_layer
