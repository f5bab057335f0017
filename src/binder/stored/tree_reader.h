// Puts a stored tree into the statement that is being bound. No name is looked up and no overload
// is chosen. It takes the locks and notes the privileges that binding the text would have.
#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <variant>
#include <vector>

#include "binder/clauses/relation_opener.h"
#include "binder/clauses/row_locker.h"
#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/names/column_reader.h"
#include "binder/names/source_maker.h"
#include "binder/stored/fields.h"
#include "catalog/stored_tree.h"

namespace throngdb::binder::stored {

class TreeReader {
 public:
  struct Parts {
    Workspace& work;
    const BindOptions& options;
    DemandList& demands;
    TableLocks& locks;
    Scopes& scopes;
    SourceMaker& sources;
    ColumnReader& columns;
    Coercer& coercer;
    CallMaker& calls;
    RelationOpener& relations;
    RowLocker& row_locker;
  };

  // Reads one tree, within the current scope. The sources of that scope are the rows of
  // the table that an expression belongs to.
  TreeReader(const Parts& parts, const StoredSql& sql);

  Expr* ReadExpression();
  Query* ReadQuery();

  // For the lists of fields.h.
  template <typename T>
  void operator()(std::string_view name, T&& field) {
    if (const TreeField* found = node_->Find(name)) {
      Read(*found, field);
    } else if constexpr (std::is_enum_v<std::remove_reference_t<T>>) {
      field = kNames<std::remove_reference_t<T>>[0].value;
    }
  }
  void operator()(std::string_view name, int32_t& number, int32_t usual) {
    number = usual;
    (*this)(name, number);
  }

 private:
  struct ColumnPlace {
    Source* source = nullptr;
    size_t column = 0;
  };

  template <typename T>
  void Read(const TreeField& stored, T& field) {
    if constexpr (std::is_enum_v<T>) {
      const auto found = std::ranges::find(kNames<T>, stored.bytes, &Named<T>::name);
      if (found == kNames<T>.end()) throw DamagedTree();
      field = found->value;
    } else if constexpr (std::integral<T>) {
      field = static_cast<T>(stored.AsNumber());
    } else {
      ReadFields(stored.AsNode(), field);
    }
  }
  template <typename T>
  void Read(const TreeField& stored, std::vector<T>& items) {
    const TreeNode list = stored.AsNode();
    for (const TreeField& item : list.fields()) Read(item, items.emplace_back());
  }
  template <typename T>
  void Read(const TreeField& stored, T*& object) {
    if (!stored.is_node) return;
    const TreeNode node = Enter(stored);
    if (!Recall(node, object)) Make(node, object);
  }
  void Read(const TreeField& stored, std::string& text) { text = stored.bytes; }
  void Read(const TreeField& stored, std::string_view& text) { text = work_.Copy(stored.bytes); }
  void Read(const TreeField& stored, CollationField field);
  void Read(const TreeField& stored, SlotField field);
  void Read(const TreeField& stored, SlotsField field);

  template <typename T>
  T ReadAs(const TreeNode& node, std::string_view name) {
    T field{};
    const Override inside(node_, &node);
    (*this)(name, field);
    return field;
  }
  template <typename T>
  T& Require(const TreeNode& node, std::string_view name) {
    if (T* object = ReadAs<T*>(node, name)) return *object;
    throw DamagedTree();
  }
  template <typename T>
  void ReadFields(const TreeNode& node, T& object) {
    const Override inside(node_, &node);
    Fields(*this, object);
  }

  // What was shared when it was written is shared again.
  using Made = std::variant<Expr*, Query*, Source*, Cte*, Subquery*, WindowSpec*>;
  template <typename T>
  bool Recall(const TreeNode& node, T*& object) const {
    const auto known = made_.find(node.id());
    if (known == made_.end()) return false;
    if (!std::holds_alternative<T*>(known->second)) throw DamagedTree();
    object = std::get<T*>(known->second);
    return true;
  }
  template <typename T>
  void Make(const TreeNode& node, T*& object) {
    made_[node.id()] = object = work_.New<T>();
    ReadFields(node, *object);
  }
  static TreeNode Enter(const TreeField& stored);

  // tree_reader.cpp
  void Make(const TreeNode& node, Query*& query);
  void Make(const TreeNode& node, Source*& source);
  Source* OpenRelation(const TreeNode& node);
  void ReadCalls(const TreeNode& node, Source& source);
  void ReadJoin(const TreeNode& node, Source& join);
  Source& OwnerOf(const TreeNode& node);
  ColumnPlace PlaceOf(const TreeNode& node);
  size_t FindIdentity(const TreeNode& node, const Source& source);

  // expression_reader.cpp
  void Make(const TreeNode& node, Expr*& expr);
  Expr* ReadReference(const TreeNode& node);
  Expr* ReadWholeRow(Source& source, Oid type);
  Expr* ReadComputation(const TreeNode& node);
  void ReadValue(const TreeNode& node, Expr& constant);
  void ReadParameter(Expr& parameter);
  void ReadCall(const TreeNode& node, Expr& call);
  const Function& FindBuiltin(const TreeNode& node);
  void FollowFields(Expr& row);
  void FollowField(Expr& field);

  const Parts& parts_;
  Workspace& work_;
  const StoredSql& sql_;
  std::span<Source* const> own_rows_;
  Slot domain_value_;
  int level_shift_ = 0;  // From the levels as they were stored.
  const TreeNode* node_ = nullptr;
  std::unordered_map<TreeNodeId, Made> made_;
  std::unordered_map<TreeNodeId, Slot> slots_;
};

}  // namespace throngdb::binder::stored
