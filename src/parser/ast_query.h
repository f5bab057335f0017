// The statements that are planned: SELECT, INSERT, UPDATE, DELETE, MERGE and CALL.
#pragma once

#include <cstdint>
#include <string_view>

#include "parser/ast_expression.h"
#include "parser/ast_node.h"

namespace throngdb::ast {

struct Alias {
  std::string_view name;
  Names columns;
};

enum class FromKind : uint8_t { kTable, kSubquery, kFunction, kJoin, kJsonTable };

struct FromItem : Node<FromKind> {
  Alias alias;
};

using FromItems = List<const FromItem*>;

struct FromTable : NodeOf<FromItem, FromKind::kTable> {
  QualifiedName name;
};

// Its alias may be empty.
struct FromSubquery : NodeOf<FromItem, FromKind::kSubquery> {
  const Select* query = nullptr;
  bool lateral = false;
};

// A column in `f() AS t(a int)` or in CREATE TYPE ... AS (...).
struct TypedColumn {
  std::string_view name;
  TypeName type;
  QualifiedName collation;
};

struct FromFunction : NodeOf<FromItem, FromKind::kFunction> {
  struct Call {
    const Expr* expr = nullptr;  // Not always a FunctionCall: COALESCE and CAST may stand here.
    List<TypedColumn> columns;
  };

  List<Call> calls;  // More than one only in ROWS FROM.
  bool lateral = false;
  bool with_ordinality = false;
};

// A cross join is an inner join that is not natural and has neither ON nor USING.
struct FromJoin : NodeOf<FromItem, FromKind::kJoin> {
  enum class Type : uint8_t { kInner, kLeft, kRight, kFull };

  Type type = Type::kInner;
  bool natural = false;
  const FromItem* left = nullptr;
  const FromItem* right = nullptr;
  const Expr* on = nullptr;
  Names using_columns;
  std::string_view using_alias;
};

// An item of a select list or of RETURNING.
struct Target {
  const Expr* expr = nullptr;
  std::string_view alias;
  int offset = -1;
};

struct CommonTable {
  enum class Materialize : uint8_t { kDefault, kAlways, kNever };

  std::string_view name;
  Names columns;
  const Statement* query = nullptr;  // Any statement of this file.
  Materialize materialize = Materialize::kDefault;
  int offset = -1;
};

struct With {
  List<CommonTable> tables;  // Empty if there is no WITH.
  bool recursive = false;
};

struct Locking {
  enum class Strength : uint8_t { kKeyShare, kShare, kNoKeyUpdate, kUpdate };
  enum class Wait : uint8_t { kBlock, kSkipLocked, kNoWait };

  Strength strength = Strength::kUpdate;
  Wait wait = Wait::kBlock;
  List<QualifiedName> tables;
};

// One of three forms: a set operation, VALUES (`values` is not empty), or a plain SELECT.
// SELECT INTO arrives as CreateTableAs.
struct Select : StatementOf<StatementKind::kSelect> {
  enum class SetOp : uint8_t { kNone, kUnion, kIntersect, kExcept };

  With with;

  SetOp set_op = SetOp::kNone;
  bool set_all = false;
  const Select* left = nullptr;
  const Select* right = nullptr;

  List<Exprs> values;

  bool distinct = false;  // Also set with DISTINCT ON.
  Exprs distinct_on;
  List<Target> targets;
  FromItems from;
  const Expr* where = nullptr;
  Exprs group_by;
  const Expr* having = nullptr;
  List<Window> windows;

  List<SortItem> order_by;
  const Expr* limit = nullptr;  // LIMIT ALL is a null Constant.
  const Expr* skip = nullptr;   // OFFSET.
  bool with_ties = false;
  List<Locking> locking;
};

// A column that INSERT or UPDATE writes, or a part of one, as in `a[1]` or `a.b`.
struct ColumnTarget {
  std::string_view name;
  List<Accessor> path;
  int offset = -1;
};

// `a = value`, or with `parenthesized`, `(a, b) = value`, where a valid value is a Row or a
// scalar Subquery.
struct Assignment {
  List<ColumnTarget> columns;
  const Expr* value = nullptr;
  bool parenthesized = false;
};

// A key of CREATE INDEX or of ON CONFLICT: either a column or an expression.
struct IndexElement {
  std::string_view column;
  const Expr* expr = nullptr;
  QualifiedName collation;
  QualifiedName operator_class;
  bool descending = false;
  NullsOrder nulls = NullsOrder::kDefault;
};

struct OnConflict {
  List<IndexElement> keys;
  const Expr* key_predicate = nullptr;
  std::string_view constraint;
  bool do_update = false;
  List<Assignment> assignments;
  const Expr* where = nullptr;
  int offset = -1;
};

enum class Overriding : uint8_t { kNone, kUserValue, kSystemValue };

// RETURNING WITH (OLD AS a, NEW AS b). What was not written is empty.
struct ReturningAliases {
  std::string_view old_name;
  std::string_view new_name;
  int old_offset = -1;
  int new_offset = -1;
};

struct Insert : StatementOf<StatementKind::kInsert> {
  With with;
  FromTable table;
  List<ColumnTarget> columns;
  Overriding overriding = Overriding::kNone;
  const Select* source = nullptr;  // Null for DEFAULT VALUES.
  const OnConflict* on_conflict = nullptr;
  List<Target> returning;
  ReturningAliases returning_aliases;
};

struct Update : StatementOf<StatementKind::kUpdate> {
  With with;
  FromTable table;
  List<Assignment> assignments;
  FromItems from;
  const Expr* where = nullptr;
  List<Target> returning;
  ReturningAliases returning_aliases;
};

struct Delete : StatementOf<StatementKind::kDelete> {
  With with;
  FromTable table;
  FromItems from;  // USING.
  const Expr* where = nullptr;
  List<Target> returning;
  ReturningAliases returning_aliases;
};

struct MergeWhen {
  enum class Action : uint8_t { kNothing, kInsert, kUpdate, kDelete };

  bool matched = false;
  bool by_source = false;  // NOT MATCHED BY SOURCE; `matched` is then false.
  const Expr* condition = nullptr;
  Action action = Action::kNothing;
  List<Assignment> assignments;  // kUpdate.
  List<ColumnTarget> columns;    // kInsert, as are the rest.
  Exprs values;                  // Empty for DEFAULT VALUES.
  Overriding overriding = Overriding::kNone;
};

struct Merge : StatementOf<StatementKind::kMerge> {
  With with;
  FromTable table;
  const FromItem* source = nullptr;
  const Expr* on = nullptr;
  List<MergeWhen> whens;
  // merge_action() is an ordinary FunctionCall, since a user's function may have that name.
  List<Target> returning;
  ReturningAliases returning_aliases;
};

struct Call : StatementOf<StatementKind::kCall> {
  const FunctionCall* call = nullptr;
};

}  // namespace throngdb::ast
