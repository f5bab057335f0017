// How functions, operators, casts and aggregates are described and called.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/core/context.h"

namespace throngdb::inline types_layer {

struct AggregateSteps;

// What is fixed about one call in a plan.
struct CallSite {
  std::span<const Oid> argument_types;  // The actual ones, never polymorphic.
  Oid result_type = oid::kNone;
  Oid collation = oid::kNone;
  // The call was written with VARIADIC, so its last argument is an array of the remaining ones.
  bool variadic_array = false;
  // Of a cast: the typmod that will be applied to its result. Casts to bit(n) need it.
  int32_t result_typmod = kNoTypmod;
  // Of a function that returns `record`: its column definition list or its output parameters.
  std::span<const Field> result_columns;
  // The server put the call there, so the caller needs no privilege on what its arguments name.
  bool privileged = false;
  Oid routine = oid::kNone;               // The function, if a user has defined it.
  const AggregateSteps* steps = nullptr;  // If that is an aggregate.
};

// A result may borrow from an argument. Otherwise it lives in the context's arena.
struct Call {
  Context& context;
  const CallSite& site;
  std::span<const Value> arguments;

  size_t size() const { return arguments.size(); }
  Value operator[](size_t index) const { return arguments[index]; }
  int64_t Int(size_t index) const { return arguments[index].AsInt(); }
  bool Bool(size_t index) const { return arguments[index].AsBool(); }
  double Float(size_t index) const { return arguments[index].AsFloat(); }
  std::string_view Bytes(size_t index) const { return arguments[index].AsBytes(); }
  const Type& TypeOf(size_t index) const { return context.TypeOf(site.argument_types[index]); }
  Arena& arena() const { return *context.arena; }

  // A result that is a copy of these bytes.
  Value Copy(std::string_view bytes) const { return Value::Bytes(arena().Copy(bytes)); }
};

using ScalarFunction = Value (*)(const Call& call);

// The rows of one call of a set-returning function.
class RowSource {
 public:
  virtual ~RowSource() = default;

  // Fills one value for each of `Function::columns`, or just one if it has none. The context's
  // arena may be another, shorter-lived one than at the call. Returns false at the end.
  virtual bool Next(Context& context, std::span<Value> row) = 0;
};

// The source is made in the context's arena, which must outlive it, as must the bytes of the
// arguments. The `Call` itself need not.
using SetFunction = RowSource* (*)(const Call& call);

// A group's state is `state_bytes` zero bytes, aligned to 8, with no destructor.
struct Aggregate {
  size_t state_bytes = 0;
  // What must outlive the call is copied to `state_arena`. If the function is strict, the caller
  // skips the rows that have a null argument.
  void (*step)(void* state, Arena& state_arena, const Call& call) = nullptr;
  // Gets no arguments, but for the direct ones of an ordered-set aggregate. More steps may follow,
  // and they may overwrite what the result borrows from the state.
  Value (*finish)(const void* state, const Call& call) = nullptr;
};

// What a window function sees. Rows are numbered from 0 within the partition.
class WindowPartition {
 public:
  virtual ~WindowPartition() = default;

  int64_t rows = 0;
  int64_t current = 0;
  int64_t peers_begin = 0;  // The current row's peers are [peers_begin, peers_end).
  int64_t peers_end = 0;
  int64_t peer_group = 0;  // From 0.

  virtual Value Argument(size_t index, int64_t row) = 0;

  // The row at this distance from the start or the end of the current frame, or -1 if none.
  virtual int64_t FrameRow(int64_t distance, bool from_end) = 0;
};

// The call holds the arguments at the current row, nulls included.
using WindowFunction = Value (*)(WindowPartition& partition, const Call& call);

enum class Volatility : char { kImmutable = 'i', kStable = 's', kVolatile = 'v' };

// Set on an operator that does just what the `Ordering` shared by its two operand types does.
// It can then drive index scans, hash joins and merge joins.
enum class Comparison : uint8_t {
  kNone,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
};

// What another Boolean operator asks of its left operand. An operator class lists the tests that it
// serves. To it a `Comparison` is one of the first few.
enum class IndexTest : uint8_t {
  kNone,
  kEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kLike,  // Of text, with regard to case.
  kContains,
  kContainedIn,
  kOverlaps,
  kHasKey,
  kHasAnyKey,
  kHasAllKeys,
  kPathExists,   // A jsonpath finds an item.
  kPathMatches,  // A jsonpath predicate is true.
};

// How many rows a set has, as far as a planner can tell.
enum class SetSize : uint8_t {
  kUnknown,
  kElements,  // One for each element of its argument.
  kSeries,    // One for each integer from its first argument to its second.
};

struct Parameter {
  std::string name;  // May be empty.
  Oid type = oid::kNone;
  std::optional<std::string> default_text;  // For the type's Parse.
};

// A function or an operator. Exactly one of `scalar`, `set`, `aggregate` and `window` is set.
struct Function {
  Oid oid = oid::kNone;
  std::string schema;
  std::string name;  // An operator's is its symbol; it is prefix if it has one parameter.
  std::vector<Parameter> parameters;
  Oid result = oid::kNone;     // Of each row, for a set. `record` if there are several columns.
  std::vector<Field> columns;  // The named output columns of a set.
  Volatility volatility = Volatility::kImmutable;
  bool is_operator = false;
  // A null argument gives null, or no rows, and the caller does not call the function.
  bool strict = true;
  // The last parameter stands for one or more arguments of its type, which are passed one by one.
  bool variadic = false;
  // Of an aggregate called WITHIN GROUP: how many leading parameters are direct arguments.
  // `step` gets the others, in sorted order.
  std::optional<size_t> direct_arguments;
  Comparison comparison = Comparison::kNone;
  IndexTest index_test = IndexTest::kNone;
  float cost = 1;  // In calls of an operator. The cheapest condition runs first.
  // No argument makes it fail, or shows in anything but its result, so it may see any row.
  bool leakproof = false;
  // It is stable only because it prints its arguments, on which settings bear for some types.
  bool prints = false;
  SetSize set_size = SetSize::kUnknown;
  std::string_view extension;  // Of a built-in that only the databases with this extension find.

  ScalarFunction scalar = nullptr;
  SetFunction set = nullptr;
  const Aggregate* aggregate = nullptr;
  WindowFunction window = nullptr;
};

}  // namespace throngdb::inline types_layer
