#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/function_ref.h"
#include "binder/host.h"
#include "binder/tree/collations.h"
#include "binder/tree/query.h"
#include "types/core/function.h"

namespace throngdb::binder {

// In place of a column's position.
inline constexpr int kCtidColumn = -1;
inline constexpr int kXminColumn = -2;
inline constexpr int kXmaxColumn = -4;
inline constexpr int kTableOidColumn = -6;

std::string_view SystemColumnName(int column);

struct SlotOrigin {
  Source* source = nullptr;  // Null for a computed value.
  int column = 0;
  // What stands for it in a plan: a virtual column's expression, or that of a subquery that has
  // been merged into its parent.
  Expr* definition = nullptr;
};

// What binding, planning and printing one statement share: its memory and slots, the lifted
// literals, and the making and comparing of expressions.
class Workspace {
 public:
  Workspace(BindHost& host, BoundStatement& statement);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  BindHost& host() const { return host_; }
  BoundStatement& statement() const { return statement_; }
  const CatalogView& catalog() const { return statement_.catalog; }
  Context& context() const { return context_; }
  const Registry& registry() const { return *context_.registry; }
  const TypeResolver& types() const { return *context_.types; }

  template <typename T, typename... Args>
  T* New(Args&&... args) {
    CheckSize();
    return statement_.arena.New<T>(std::forward<Args>(args)...);
  }
  std::string_view Copy(std::string_view text) { return statement_.arena.Copy(text); }

  const Type& TypeOf(Oid type) const { return context_.types->TypeOf(type); }
  const Type& BaseTypeOf(Oid type) const { return context_.types->BaseTypeOf(type); }
  const std::string& NameOf(Oid type) const { return TypeOf(type).sql_name; }
  const Ordering* OrderingOf(Oid type) const { return BaseTypeOf(type).ordering; }

  Slot NewSlot(SlotType type, SlotOrigin origin = {});
  Slot NewSlotFor(const Expr& value) {
    return NewSlot({value.type, value.typmod, value.collation});
  }
  // Of a system column of a table. It is made when it is first wanted.
  Slot SystemSlot(Source& source, int column);
  const SlotOrigin& OriginOf(Slot slot) const { return origins_[slot]; }
  void Define(Slot slot, Expr* value) { origins_[slot].definition = value; }
  // The slots that `expr` reads, in subqueries too, looking through definitions.
  void ForEachInput(Expr* expr, FunctionRef<void(Slot)> read) const;

  Expr* NewExpr(ExprKind kind, Oid type, std::vector<Expr*> args = {}, int offset = -1);
  Expr* Read(Slot slot, int offset = -1);
  Expr* Constant(Oid type, Value value);
  Expr* True() { return Constant(oid::kBool, Value::Bool(true)); }
  Expr* Not(Expr* operand) { return NewExpr(ExprKind::kNot, oid::kBool, {operand}); }
  // These give the only operand if there is one, and null if there is none.
  Expr* And(std::vector<Expr*> operands) { return Join(ExprKind::kAnd, std::move(operands)); }
  Expr* Or(std::vector<Expr*> operands) { return Join(ExprKind::kOr, std::move(operands)); }
  // The arguments already have the function's types.
  Expr* Call(const Function& function, Oid result, std::vector<Expr*> args, int offset = -1);
  // Gives `expr` its function, and the site that goes with its type and input collation.
  void SetFunction(Expr& expr, const Function& function, std::span<const Oid> argument_types);
  CallDetails& DetailsOf(Expr& call);
  // Derives the collations of `expr` from those of `inputs`.
  void DeriveCollation(Expr& expr, std::span<Expr* const> inputs) {
    binder::DeriveCollation(*context_.types, collation_conflict_, expr, inputs);
  }
  CollationConflict& collation_conflict() { return collation_conflict_; }

  // Marks `value` as what the text `source.name` means, where the name is "*" or "tableoid".
  Expr* ReferTo(Source& source, std::string_view name, Expr* value, int offset);

  // A copy in which each part that `replace` answers for is replaced. Subqueries are shared.
  Expr* Rewrite(Expr* expr, FunctionRef<Expr*(Expr&)> replace);

  // Whether they compute the same. It bakes every lifted literal on which the answer depends.
  bool Equal(const Expr* left, const Expr* right);
  bool Equal(std::span<Expr* const> left, std::span<Expr* const> right);
  bool Equal(std::span<const SortKey> left, std::span<const SortKey> right);

  // Whoever looks at the value of a constant calls this: the plan then holds only for that value.
  void Bake(const Expr& constant);
  bool IsBaked(int literal) const;

  // Notes a constant whose text may mean something else later, or under other settings.
  void NoteSessionConstant(const Expr& constant) { session_literals_.push_back(constant.literal); }
  std::span<const int> session_literals() const { return session_literals_; }

 private:
  class QueryMatcher;

  void CheckSize() const;
  Expr* Join(ExprKind kind, std::vector<Expr*> operands);
  // These two are in query_equality.cpp.
  bool EqualDetails(const Expr& left, const Expr& right);
  bool EqualQueries(const Subquery& left, const Subquery& right);
  bool EqualSlots(Slot left, Slot right) const;

  BindHost& host_;
  BoundStatement& statement_;
  Context& context_;
  Arena* lent_over_;
  CollationConflict collation_conflict_ = CollationConflict::kIndeterminate;
  std::vector<SlotOrigin> origins_;
  std::vector<bool> baked_;
  std::vector<int> session_literals_;
  // While two expressions are compared: slots of their own that stand for each other.
  std::vector<std::pair<Slot, Slot>> matched_slots_;
};

// The source whose whole row the expression is, or null.
Source* WholeRowSource(const Expr& expr);

}  // namespace throngdb::binder
