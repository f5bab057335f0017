#include "catalog/stored_tree.h"

#include <algorithm>
#include <charconv>

#include "base/byte_reader.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline catalog_layer {
namespace {

constexpr char kTextForm = 't';
constexpr char kNodeForm = 'n';
constexpr char kLinkForm = 'l';

std::vector<TreeField> MeaningfulFields(const TreeNode& node) {
  std::vector<TreeField> fields = node.fields();
  std::erase_if(fields,
                [](const TreeField& field) { return field.name.starts_with(kSpellingMark); });
  return fields;
}

bool AreAlike(const TreeNode& left, const TreeNode& right) {
  CheckStack();
  YieldPoint();
  return std::ranges::equal(
      MeaningfulFields(left), MeaningfulFields(right), [](const TreeField& a, const TreeField& b) {
        if (a.name != b.name || a.is_node != b.is_node) return false;
        return a.is_node ? AreAlike(a.AsNode(), b.AsNode()) : a.bytes == b.bytes;
      });
}

}  // namespace

void TreeBuilder::Start(std::string_view name, char form) {
  if (bytes_.size() > kMaxValueBytes)
    throw Error(sqlstate::kProgramLimitExceeded, "the definition is too large to store");
  bytes_.push_back(static_cast<char>(name.size()));
  bytes_.append(name).push_back(form);
}

void TreeBuilder::AddText(std::string_view name, std::string_view bytes) {
  Start(name, kTextForm);
  AppendSized(bytes_, bytes);
}

TreeNodeId TreeBuilder::Open(std::string_view name) {
  Start(name, kNodeForm);
  AppendSized(bytes_, {});
  return static_cast<TreeNodeId>(bytes_.size());
}

void TreeBuilder::Close(TreeNodeId node) {
  Put(&bytes_[Raw(node) - sizeof(uint32_t)], static_cast<uint32_t>(bytes_.size() - Raw(node)));
}

void TreeBuilder::AddLink(std::string_view name, TreeNodeId node) {
  Start(name, kLinkForm);
  bytes_.append(BytesOf(node));
}

int64_t TreeField::AsNumber() const {
  int64_t number = 0;
  const auto [end, failure] = std::from_chars(bytes.begin(), bytes.end(), number);
  if (is_node || failure != std::errc() || end != bytes.end()) throw DamagedTree();
  return number;
}

TreeNode TreeField::AsNode() const {
  if (!is_node) throw DamagedTree();
  return {tree, bytes};
}

TreeNode::TreeNode(std::string_view tree, std::string_view bytes)
    : id_(static_cast<TreeNodeId>(bytes.data() - tree.data())) {
  for (ByteReader reader(bytes); !reader.empty();) {
    TreeField& field = fields_.emplace_back();
    field.tree = tree;
    field.name = reader.Bytes(reader.Read<uint8_t>());
    const char form = reader.Read<char>();
    field.is_node = form != kTextForm;
    if (form == kTextForm || form == kNodeForm) {
      field.bytes = reader.Sized();
      continue;
    }
    const auto target = reader.Read<uint32_t>();
    if (form != kLinkForm || target < sizeof(uint32_t) || target > tree.size()) throw DamagedTree();
    field.bytes = ByteReader(tree.substr(target - sizeof(uint32_t))).Sized();
  }
}

const TreeField* TreeNode::Find(std::string_view name) const {
  for (const TreeField& field : fields_) {
    if (field.name == name) return &field;
  }
  return nullptr;
}

const TreeField& TreeNode::Get(std::string_view name) const {
  if (const TreeField* field = Find(name)) return *field;
  throw DamagedTree();
}

std::string_view TreeNode::Text(std::string_view name) const {
  const TreeField* field = Find(name);
  return field != nullptr ? field->bytes : std::string_view();
}

int64_t TreeNode::Number(std::string_view name) const {
  const TreeField* field = Find(name);
  return field != nullptr ? field->AsNumber() : 0;
}

std::vector<TreeField> TreeNode::Items(std::string_view list) const {
  const TreeField* field = Find(list);
  return field != nullptr ? std::move(field->AsNode().fields_) : std::vector<TreeField>();
}

Error DamagedTree() {
  return {sqlstate::kDataCorrupted, "a stored definition is damaged, or is from a newer version"};
}

bool HaveSameMeaning(const Table& table, const StoredSql& sql, const Table& other_table,
                     const StoredSql& other) {
  const auto same_name = [&](int column, int other_column) {
    return table.columns[column].name == other_table.columns[other_column].name;
  };
  return sql.text == other.text && std::ranges::equal(sql.columns, other.columns, same_name) &&
         (sql.tree == other.tree || AreAlike(TreeNode(sql.tree), TreeNode(other.tree)));
}

}  // namespace throngdb::inline catalog_layer
