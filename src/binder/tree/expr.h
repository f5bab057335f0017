// Expressions whose names and types are resolved.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/value.h"

namespace throngdb {

struct CallSite;
struct Function;

namespace binder {
struct CallDetails;
struct Query;
}  // namespace binder

// An index into the one array of Values that an execution owns. Every column, aggregate result and
// computed value of a statement has one.
using Slot = int32_t;
inline constexpr Slot kNoSlot = -1;

enum class ExprKind : uint8_t {
  kConst,      // `value`.
  kParameter,  // Parameter or lifted literal number `index`, from 0.
  kSlot,       // Reads `slot`.
  kCall,       // `function`(args): functions, operators and casts.
  kAnd,        // Any number of args.
  kOr,
  kNot,
  kIsNull,  // args[0]. If `by_field`, it is a composite, and each of its fields is tested.
  kIsNotNull,
  kIsTrue,  // args[0]. IS UNKNOWN is kIsNull, and the IS NOT forms are under a kNot.
  kIsFalse,
  kIsDistinct,  // args[0] and args[1], with `function` as their equality.
  kNullIf,      // Likewise.
  kCase,        // Pairs of condition and result, then the ELSE result, which is always there.
  kCoalesce,
  kGreatest,  // By the ordering of `type` under `input_collation`; nulls are skipped.
  kLeast,
  kAny,    // `function`(args[0], element) over the array args[1].
  kAll,    // Likewise.
  kArray,  // ARRAY[args]. If `nested`, the args are arrays that become its sub-arrays.
  kRow,    // A composite of `type` from args, whose fields are `names`.
  kField,  // Field `index`, from 0, of the composite args[0].
  // args[0][args[1]][args[2]]... of an array. If `slice`, the subscripts come in pairs of lower and
  // upper bound, and an omitted bound is a null pointer.
  kSubscript,
  kSetSubscript,  // As kSubscript, with the new value last; gives the changed array.
  kSetField,      // The composite args[0], which may be null, with field `index` set to args[1].
  kRelabel,       // args[0], under another type or collation.
  kApplyTypmod,   // args[0], fitted to `typmod`; it may be cut short if `syntax` is kExplicitCast.
  // Stores args[0] in `slot` and checks it against the domain `type`: not null if `not_null`, then
  // none of args[1...] false. `names` are those constraints' names. Gives args[0].
  kCheckDomain,
  kLet,       // Stores args[0] in `slot`, then gives args[1].
  kSubquery,  // `subquery`.
  kDeferred,  // An argument that the function computes only if it needs it: a `Deferred` args[0].

  // The rest never reach a plan.
  kAggregate,
  kWindow,
  kDefault,
  kCollate,
  kRowCompare,
};

enum class SubqueryKind : uint8_t {
  kExists,
  kScalar,  // columns[0]; null without a row, and 21000 with two.
  kRow,     // As kScalar, but gives a composite of all columns.
  kArray,   // ARRAY(SELECT ...).
  kAny,     // The three-valued OR, over the rows, of the expression's args[0].
  kAll,     // The three-valued AND.
};

struct Expr;

struct Subquery {
  SubqueryKind kind = SubqueryKind::kExists;
  int id = -1;  // Its place in Plan::subqueries, once it is planned.
  std::vector<Slot> columns;
  // If not empty, this is an uncorrelated kAny whose test is that each of these equals the column
  // of the same position, with the same Ordering, so its rows can be hashed.
  std::vector<Expr*> hash_probe;
  binder::Query* query = nullptr;
};

// How a call or cast was written, for deparsing.
enum class Syntax : uint8_t { kFunction, kOperator, kImplicitCast, kExplicitCast, kSpecial };

struct Expr {
  ExprKind kind = ExprKind::kConst;
  Syntax syntax = Syntax::kFunction;
  bool by_field = false;
  bool nested = false;
  bool slice = false;
  bool not_null = false;
  bool variadic = false;  // A call written with VARIADIC before its last argument.
  Oid type = 0;
  int32_t typmod = -1;
  Oid collation = 0;        // Of the result.
  Oid input_collation = 0;  // What a call compares with.
  Slot slot = kNoSlot;
  int index = 0;
  Value value;
  const Function* function = nullptr;
  const CallSite* site = nullptr;  // Wherever there is a function.
  std::vector<Expr*> args;
  std::vector<std::string_view> names;
  Subquery* subquery = nullptr;

  // For the binder and the planner alone.
  int offset = -1;   // In the statement's text.
  int literal = -1;  // Which lifted literal a constant came from.
  bool explicit_collation = false;
  bool inner_step = false;  // Part of the cast above it, and not printed by itself.
  std::string_view name;    // Of an operator, or the keyword of a special syntax.
  binder::CallDetails* details = nullptr;
};

}  // namespace throngdb
