// Expressions. Special syntax that the grammar turns into a call stays one: EXTRACT, SUBSTRING,
// TRIM, POSITION, OVERLAY, AT TIME ZONE and OVERLAPS are FunctionCalls with `sql_syntax` set, and
// LIKE, ILIKE and SIMILAR TO are the Operators ~~, ~~* and ~ (negated: !~~, !~~*, !~).
#pragma once

#include <cstdint>
#include <string_view>

#include "parser/ast_node.h"

namespace throngdb::ast {

struct Select;

enum class ExprKind : uint8_t {
  kConstant,
  kParameter,
  kColumnRef,
  kOperator,
  kLogical,
  kDistinctFrom,
  kNullIf,
  kInList,
  kBetween,
  kQuantified,
  kIsTest,
  kFunctionCall,
  kValueFunction,
  kVariadicForm,
  kCast,
  kCollate,
  kCase,
  kArray,
  kRow,
  kIndirection,
  kSubquery,
  kDefault,
  // ast_json.h
  kIsJson,
  kJsonConstructor,
  kJsonQuery,
  kJsonOrCall,
};

struct Expr : Node<ExprKind> {};

template <ExprKind kTag>
using ExprOf = NodeOf<Expr, kTag>;

using Exprs = List<const Expr*>;

// SQL's own spellings arrive under their catalog names: `integer` is pg_catalog.int4, and `char`
// is pg_catalog.bpchar with the modifier 1. An interval's first modifier is its mask of fields.
struct TypeName {
  QualifiedName name;
  List<int32_t> modifiers;
  int array_dimensions = 0;
};

struct Constant : ExprOf<ExprKind::kConstant> {
  // kInteger fits int4 and kBigInteger int8. Every other number is kNumeric.
  enum class Type : uint8_t { kNull, kBool, kInteger, kBigInteger, kNumeric, kString, kBits };

  Type type = Type::kNull;
  int64_t integer = 0;    // kBool, kInteger and kBigInteger.
  std::string_view text;  // kNumeric, kString and kBits ("b101" or "x1F").
  // A minus sign is part of its number, and `offset` is then the sign's.
};

struct Parameter : ExprOf<ExprKind::kParameter> {
  int number = 0;  // From 1.
};

// `a`, `t.a` or `s.t.a`; with `star`, `*`, `t.*` or `s.t.*`, and `names` lacks the star.
struct ColumnRef : ExprOf<ExprKind::kColumnRef> {
  Names names;
  bool star = false;
};

struct Operator : ExprOf<ExprKind::kOperator> {
  QualifiedName name;          // != is spelled <>.
  const Expr* left = nullptr;  // Null for a prefix operator.
  const Expr* right = nullptr;
};

// A chain of ANDs or of ORs is one node. NOT has one operand.
struct Logical : ExprOf<ExprKind::kLogical> {
  enum class Op : uint8_t { kAnd, kOr, kNot };

  Op op = Op::kAnd;
  Exprs operands;
};

struct DistinctFrom : ExprOf<ExprKind::kDistinctFrom> {
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  bool negated = false;
};

struct NullIf : ExprOf<ExprKind::kNullIf> {
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

struct InList : ExprOf<ExprKind::kInList> {
  const Expr* operand = nullptr;
  Exprs items;
  bool negated = false;
};

struct Between : ExprOf<ExprKind::kBetween> {
  const Expr* operand = nullptr;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  bool negated = false;
  bool symmetric = false;
};

// `left op ANY (array)` or `left op ALL (array)`.
struct Quantified : ExprOf<ExprKind::kQuantified> {
  QualifiedName name;
  const Expr* left = nullptr;
  const Expr* array = nullptr;
  bool all = false;
};

struct IsTest : ExprOf<ExprKind::kIsTest> {
  enum class Test : uint8_t { kNull, kTrue, kFalse, kUnknown };

  const Expr* operand = nullptr;
  Test test = Test::kNull;
  bool negated = false;
};

enum class NullsOrder : uint8_t { kDefault, kFirst, kLast };

// USING < and USING > arrive as ascending and descending.
struct SortItem {
  const Expr* expr = nullptr;
  bool descending = false;
  NullsOrder nulls = NullsOrder::kDefault;

  bool nulls_first() const {
    return nulls == NullsOrder::kDefault ? descending : nulls == NullsOrder::kFirst;
  }
};

struct FrameBound {
  enum class Type : uint8_t {
    kUnboundedPreceding,
    kPreceding,
    kCurrentRow,
    kFollowing,
    kUnboundedFollowing
  };

  Type type = Type::kCurrentRow;
  const Expr* distance = nullptr;  // kPreceding and kFollowing.
};

struct Frame {
  enum class Unit : uint8_t { kRange, kRows, kGroups };
  enum class Exclusion : uint8_t { kNone, kCurrentRow, kGroup, kTies };

  bool written = false;  // If not, the rest holds the default frame.
  Unit unit = Unit::kRange;
  FrameBound start{FrameBound::Type::kUnboundedPreceding};
  FrameBound end;
  Exclusion exclusion = Exclusion::kNone;
};

struct Window {
  std::string_view name;  // What a WINDOW clause defines, or the `w` of `OVER w`.
  std::string_view base;  // The `w` of `(w ORDER BY ...)`.
  Exprs partition_by;
  List<SortItem> order_by;
  Frame frame;
  int offset = -1;
};

struct FunctionCall : ExprOf<ExprKind::kFunctionCall> {
  QualifiedName name;
  Exprs arguments;
  Names argument_names;  // Empty if none is named; otherwise one for each argument.
  List<SortItem> order_by;
  const Expr* filter = nullptr;
  const Window* over = nullptr;
  bool star = false;
  bool distinct = false;
  bool within_group = false;  // `order_by` came from WITHIN GROUP.
  bool variadic = false;      // VARIADIC stands before the last argument.
  bool sql_syntax = false;
};

// The functions that are written without parentheses.
struct ValueFunction : ExprOf<ExprKind::kValueFunction> {
  enum class Function : uint8_t {
    kCurrentDate,
    kCurrentTime,
    kCurrentTimestamp,
    kLocalTime,
    kLocalTimestamp,
    kCurrentRole,
    kCurrentUser,
    kUser,
    kSessionUser,
    kCurrentCatalog,
    kCurrentSchema,
    kSystemUser,  // Never parsed: the binder takes a column that it cannot find for this.
  };

  Function function = Function::kCurrentDate;
  int precision = -1;
};

struct VariadicForm : ExprOf<ExprKind::kVariadicForm> {
  enum class Form : uint8_t { kCoalesce, kGreatest, kLeast };

  Form form = Form::kCoalesce;
  Exprs arguments;
};

// CAST(x AS t), x::t and t 'x'.
struct Cast : ExprOf<ExprKind::kCast> {
  const Expr* operand = nullptr;
  TypeName type;
};

struct Collate : ExprOf<ExprKind::kCollate> {
  const Expr* operand = nullptr;
  QualifiedName collation;
};

struct Case : ExprOf<ExprKind::kCase> {
  struct When {
    const Expr* condition = nullptr;  // With an operand, the value that it is compared with.
    const Expr* result = nullptr;
    int offset = -1;
  };

  const Expr* operand = nullptr;
  List<When> whens;
  const Expr* otherwise = nullptr;
};

// ARRAY[...]. Inner brackets are Arrays too.
struct Array : ExprOf<ExprKind::kArray> {
  Exprs elements;
};

struct Row : ExprOf<ExprKind::kRow> {
  Exprs fields;
  bool has_keyword = false;  // ROW(a, b) rather than (a, b).
};

// One of `.field`, `.*`, `[upper]` and `[lower:upper]`. A slice may lack either bound.
struct Accessor {
  enum class Type : uint8_t { kField, kStar, kSubscript, kSlice };

  Type type = Type::kField;
  std::string_view field;
  const Expr* lower = nullptr;
  const Expr* upper = nullptr;
};

struct Indirection : ExprOf<ExprKind::kIndirection> {
  const Expr* operand = nullptr;
  List<Accessor> path;
};

// `x IN (SELECT ...)` is kAny with the operator =, and NOT IN is the negation of that.
struct Subquery : ExprOf<ExprKind::kSubquery> {
  enum class Type : uint8_t { kScalar, kExists, kArray, kAny, kAll };

  Type type = Type::kScalar;
  const Expr* left = nullptr;  // kAny and kAll; may be a Row.
  QualifiedName op;            // kAny and kAll.
  const Select* query = nullptr;
};

// The word DEFAULT. The grammar allows it wherever an expression may stand.
struct Default : ExprOf<ExprKind::kDefault> {};

}  // namespace throngdb::ast
