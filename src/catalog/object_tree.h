#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/function_ref.h"
#include "catalog/object.h"

namespace throngdb::inline catalog_layer {

// An ordered map whose copies share their nodes: copying costs nothing, and a change copies only
// the path to its key. Any number of threads may read one copy while another copy is changed.
class ObjectTree {
 public:
  struct Key {
    Oid database = 0;
    uint64_t group = 0;
    std::string_view name;
    Oid oid = 0;

    auto operator<=>(const Key&) const = default;
  };

  // Null if the key is absent, or was put without an object.
  const Object* Find(const Key& key) const;

  // Visits entries in order, from the first that is not below `from`, until `visit` returns false.
  void Scan(const Key& from, FunctionRef<bool(const Key&, const Object*)> visit) const;

  void Put(const Key& key, ObjectPtr object = nullptr);
  void Erase(const Key& key);

 private:
  struct Entry;
  struct Node;
  using Link = std::shared_ptr<const Node>;

  static Link Insert(const Link& node, const std::shared_ptr<const Entry>& entry);
  static Link Remove(const Link& node, const Key& key);
  static Link Join(const Link& left, const Link& right);
  static bool Visit(const Node* node, const Key& from,
                    FunctionRef<bool(const Key&, const Object*)> visit);

  Link root_;
};

}  // namespace throngdb::inline catalog_layer
