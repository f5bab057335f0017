// The bytes of a bound tree in the catalog: nodes of named fields. What the fields mean is the
// planner's business. See "Stored SQL" in docs/file-format.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "catalog/table.h"

namespace throngdb::inline catalog_layer {

// Starts the name of a field that only says how something was written.
inline constexpr char kSpellingMark = '~';

// A node is known by its place in the tree.
enum class TreeNodeId : uint32_t {};

class TreeBuilder {
 public:
  void AddText(std::string_view name, std::string_view bytes);
  void AddNumber(std::string_view name, int64_t number) { AddText(name, std::to_string(number)); }
  // Until it is closed, fields go into the new node.
  TreeNodeId Open(std::string_view name);
  void Close(TreeNodeId node);
  // A field that is an earlier node again.
  void AddLink(std::string_view name, TreeNodeId node);

  std::string Take() { return std::move(bytes_); }

 private:
  void Start(std::string_view name, char form);

  std::string bytes_;
};

class TreeNode;

struct TreeField {
  int64_t AsNumber() const;
  TreeNode AsNode() const;

  std::string_view name;
  bool is_node = false;
  std::string_view bytes;
  std::string_view tree;
};

// A view of a node, with its links followed. Bytes that make no sense give XX001.
class TreeNode {
 public:
  explicit TreeNode(std::string_view tree) : TreeNode(tree, tree) {}
  TreeNode(std::string_view tree, std::string_view bytes);

  TreeNodeId id() const { return id_; }
  const std::vector<TreeField>& fields() const { return fields_; }
  // Null if there is none.
  const TreeField* Find(std::string_view name) const;
  const TreeField& Get(std::string_view name) const;
  // These give nothing, or zero, if there is none.
  std::string_view Text(std::string_view name) const;
  int64_t Number(std::string_view name) const;
  std::vector<TreeField> Items(std::string_view list) const;

 private:
  TreeNodeId id_;
  std::vector<TreeField> fields_;
};

Error DamagedTree();

// Whether two expressions compute the same from their tables' columns of the same names.
bool HaveSameMeaning(const Table& table, const StoredSql& sql, const Table& other_table,
                     const StoredSql& other);

}  // namespace throngdb::inline catalog_layer
