// A treap. Priorities are hashes of the keys, so its shape does not depend on the order of changes.
#include "catalog/object_tree.h"

#include <absl/hash/hash.h>

#include <string>
#include <utility>

namespace throngdb::inline catalog_layer {

struct ObjectTree::Entry {
  Entry(const Key& from, ObjectPtr held)
      : name(from.name),
        key{from.database, from.group, name, from.oid},
        priority(absl::HashOf(key.database, key.group, key.name, key.oid)),
        object(std::move(held)) {}

  std::string name;
  Key key;
  size_t priority;
  ObjectPtr object;
};

struct ObjectTree::Node {
  static Link Make(std::shared_ptr<const Entry> entry, Link left, Link right) {
    return std::make_shared<const Node>(Node{std::move(entry), std::move(left), std::move(right)});
  }

  std::shared_ptr<const Entry> entry;
  Link left;
  Link right;
};

const Object* ObjectTree::Find(const Key& key) const {
  for (const Node* node = root_.get(); node != nullptr;) {
    const auto order = key <=> node->entry->key;
    if (std::is_eq(order)) return node->entry->object.get();
    node = std::is_lt(order) ? node->left.get() : node->right.get();
  }
  return nullptr;
}

void ObjectTree::Scan(const Key& from, FunctionRef<bool(const Key&, const Object*)> visit) const {
  Visit(root_.get(), from, visit);
}

void ObjectTree::Put(const Key& key, ObjectPtr object) {
  root_ = Insert(root_, std::make_shared<const Entry>(key, std::move(object)));
}

void ObjectTree::Erase(const Key& key) { root_ = Remove(root_, key); }

ObjectTree::Link ObjectTree::Insert(const Link& node, const std::shared_ptr<const Entry>& entry) {
  if (node == nullptr) return Node::Make(entry, nullptr, nullptr);
  const auto order = entry->key <=> node->entry->key;
  if (std::is_eq(order)) return Node::Make(entry, node->left, node->right);
  if (std::is_lt(order)) {
    Link left = Insert(node->left, entry);
    if (left->entry->priority <= node->entry->priority) {
      return Node::Make(node->entry, std::move(left), node->right);
    }
    return Node::Make(left->entry, left->left, Node::Make(node->entry, left->right, node->right));
  }
  Link right = Insert(node->right, entry);
  if (right->entry->priority <= node->entry->priority) {
    return Node::Make(node->entry, node->left, std::move(right));
  }
  return Node::Make(right->entry, Node::Make(node->entry, node->left, right->left), right->right);
}

ObjectTree::Link ObjectTree::Remove(const Link& node, const Key& key) {
  if (node == nullptr) return nullptr;
  const auto order = key <=> node->entry->key;
  if (std::is_eq(order)) return Join(node->left, node->right);
  if (std::is_lt(order)) return Node::Make(node->entry, Remove(node->left, key), node->right);
  return Node::Make(node->entry, node->left, Remove(node->right, key));
}

ObjectTree::Link ObjectTree::Join(const Link& left, const Link& right) {
  if (left == nullptr) return right;
  if (right == nullptr) return left;
  if (left->entry->priority >= right->entry->priority) {
    return Node::Make(left->entry, left->left, Join(left->right, right));
  }
  return Node::Make(right->entry, Join(left, right->left), right->right);
}

bool ObjectTree::Visit(const Node* node, const Key& from,
                       FunctionRef<bool(const Key&, const Object*)> visit) {
  for (; node != nullptr; node = node->right.get()) {
    if (node->entry->key < from) continue;
    if (!Visit(node->left.get(), from, visit)) return false;
    if (!visit(node->entry->key, node->entry->object.get())) return false;
  }
  return true;
}

}  // namespace throngdb::inline catalog_layer
