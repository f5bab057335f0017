// The general-purpose aggregates.

#include <cmath>

#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/value_order.h"
#include "types/numbers/numbers.h"
#include "types/time/interval.h"

namespace throngdb::builtin {
namespace {

void CountStep(int64_t& count, Arena& /*arena*/, const Call& /*call*/) { ++count; }
Value CountFinish(const int64_t& count, const Call& /*call*/) { return Value::Int(count); }

// Packed, because a state is aligned to only 8 bytes.
struct [[gnu::packed]] IntegerSum {
  Int128 sum;
  int64_t count;
};

void IntegerStep(IntegerSum& state, Arena& /*arena*/, const Call& call) {
  state.sum += call.Int(0);
  ++state.count;
}

Value IntegerSumFinish(const IntegerSum& state, const Call& call) {
  if (state.count == 0) return Value::Null();
  if (call.site.result_type == oid::kInt8) return CheckedInteger(state.sum, oid::kInt8);
  return MakeNumeric(state.sum, 0, call.arena());
}

Value IntegerAverage(const IntegerSum& state, const Call& call) {
  if (state.count == 0) return Value::Null();
  Arena& arena = call.arena();
  return DivideNumerics(MakeNumeric(state.sum, 0, arena), MakeNumeric(state.count, 0, arena),
                        arena);
}

struct Running : StateValue {
  int64_t count;
};

Value Current(const Running& state, const Call& /*call*/) { return state.value; }

template <Value (*Combine)(Value, const Call&)>
void Fold(Running& state, Arena& arena, const Call& call) {
  state.Set(state.count++ == 0 ? call[0] : Combine(state.value, call), arena);
}

template <Value (*Combine)(Value, const Call&),
          Value (*Finish)(const Running&, const Call&) = Current>
constexpr const Aggregate* kFold = &kAggregate<Running, Fold<Combine>, Finish>;

Value PlusNumeric(Value sum, const Call& call) { return AddNumerics(sum, call[0], call.arena()); }

Value PlusFloat(Value sum, const Call& call) {
  double result = sum.AsFloat() + call.Float(0);
  if (call.site.result_type == oid::kFloat4) result = static_cast<float>(result);
  return Value::Float(CheckedFloat(result, std::isinf(sum.AsFloat()) || std::isinf(call.Float(0))));
}

Value FoldedPlusInterval(Value sum, const Call& call) {
  return (Interval::From(sum) + Interval::From(call[0])).ToValue(call.arena());
}

Value NumericAverage(const Running& state, const Call& call) {
  if (state.count == 0) return Value::Null();
  return DivideNumerics(state.value, MakeNumeric(state.count, 0, call.arena()), call.arena());
}

Value FloatAverage(const Running& state, const Call& /*call*/) {
  if (state.count == 0) return Value::Null();
  return Value::Float(state.value.AsFloat() / static_cast<double>(state.count));
}

Value IntervalAverage(const Running& state, const Call& call) {
  if (state.count == 0) return Value::Null();
  return (Interval::From(state.value) / static_cast<double>(state.count)).ToValue(call.arena());
}

Value FoldedAnd(Value bits, const Call& call) { return Value::Int(bits.AsInt() & call.Int(0)); }
Value FoldedOr(Value bits, const Call& call) { return Value::Int(bits.AsInt() | call.Int(0)); }
Value FoldedXor(Value bits, const Call& call) { return Value::Int(bits.AsInt() ^ call.Int(0)); }

int CompareWithArgument(Value value, const Call& call) {
  const Type& type = call.TypeOf(0);
  if (call.site.collation == oid::kNone && !type.is_array() && !type.is_row())
    return OrderingOf(type).compare(value, call[0]);
  return ValueOrder(*call.context.types, type.oid, call.site.collation).Compare(value, call[0]);
}

Value Least(Value best, const Call& call) {
  return CompareWithArgument(best, call) < 0 ? best : call[0];
}
Value Greatest(Value best, const Call& call) {
  return CompareWithArgument(best, call) > 0 ? best : call[0];
}
Value LeastWord(Value best, const Call& call) {
  return Value::Int(std::min(best.AsInt(), call.Int(0)));
}
Value GreatestWord(Value best, const Call& call) {
  return Value::Int(std::max(best.AsInt(), call.Int(0)));
}

void KeepFirst(Running& state, Arena& arena, const Call& call) {
  if (state.count++ == 0) state.Set(call[0], arena);
}

template <Value (*Choose)(Value, const Call&)>
Value ChooseRecord(const Call& call) {
  return Choose(call[0], {call.context, call.site, call.arguments.subspan(1)});
}

struct Joined {
  StateBuffer bytes;
  bool started;
};

void JoinStep(Joined& state, Arena& arena, const Call& call) {
  if (call[0].is_null()) return;
  if (state.started && !call[1].is_null()) state.bytes.Append(call.Bytes(1), arena);
  state.bytes.Append(call.Bytes(0), arena);
  state.started = true;
}

Value JoinFinish(const Joined& state, const Call& call) {
  return state.started ? call.Copy(state.bytes.view()) : Value::Null();
}

void Collect(StateList& list, Arena& arena, const Call& call) { list.Append(call[0], arena); }

Value ArrayOfElements(const StateList& list, const Call& call) {
  if (list.values().empty()) return Value::Null();
  const Type& element = call.context.TypeOf(call.context.TypeOf(call.site.result_type).element);
  return MakeArray(element, list.values(), call.arena());
}

void CollectArray(StateList& list, Arena& arena, const Call& call) {
  if (call[0].is_null()) {
    throw Error(sqlstate::kNullValueNotAllowed, "cannot accumulate null arrays");
  }
  const ArrayView array(call[0]);
  if (list.values().empty() && array.size() == 0) {
    throw Error(sqlstate::kArraySubscriptError, "cannot accumulate empty arrays");
  }
  if (!list.values().empty() &&
      !std::ranges::equal(array.dimensions(), ArrayView(list.values()[0]).dimensions())) {
    throw Error(sqlstate::kArraySubscriptError,
                "cannot accumulate arrays of different dimensionality");
  }
  list.Append(call[0], arena);
}

Value ArrayOfArrays(const StateList& list, const Call& call) {
  if (list.values().empty()) return Value::Null();
  const Type& element = call.context.TypeOf(ArrayView(list.values()[0]).element_type());
  return StackArrays(element, list.values(), call.arena());
}

constexpr FunctionEntry kAggregates[] = {
    {"count() int8", &kAggregate<int64_t, CountStep, CountFinish>},
    {"count(any) int8", &kAggregate<int64_t, CountStep, CountFinish>},
    {"sum(int2|int4) int8", &kAggregate<IntegerSum, IntegerStep, IntegerSumFinish>},
    {"sum(int8) numeric", &kAggregate<IntegerSum, IntegerStep, IntegerSumFinish>},
    {"sum(numeric) numeric", kFold<PlusNumeric>},
    {"sum(float4|float8) $1", kFold<PlusFloat>},
    {"sum(interval) interval", kFold<FoldedPlusInterval>},
    {"avg(int2|int4|int8) numeric", &kAggregate<IntegerSum, IntegerStep, IntegerAverage>},
    {"avg(numeric) numeric", kFold<PlusNumeric, NumericAverage>},
    {"avg(float4|float8) float8", kFold<PlusFloat, FloatAverage>},
    {"avg(interval) interval", kFold<FoldedPlusInterval, IntervalAverage>},
    {"min(int2|int4|int8|oid|tid|date|time|timestamp|timestamptz|anyenum) $1", kFold<LeastWord>},
    {"max(int2|int4|int8|oid|tid|date|time|timestamp|timestamptz|anyenum) $1", kFold<GreatestWord>},
    {"min(float4|float8|numeric|text|bpchar|timetz|interval|inet|pg_lsn|xid8|anyarray) $1",
     kFold<Least>},
    {"max(float4|float8|numeric|text|bpchar|timetz|interval|inet|pg_lsn|xid8|anyarray) $1",
     kFold<Greatest>},
    {"min(bytea|record) $1", kFold<Least>},
    {"max(bytea|record) $1", kFold<Greatest>},
    {"record_smaller(record, record) record", ChooseRecord<Least>},
    {"record_larger(record, record) record", ChooseRecord<Greatest>},
    {"any_value(anyelement) anyelement", &kAggregate<Running, KeepFirst, Current>},
    {"any_value_transfn(anyelement, anyelement) anyelement", Identity},
    {"bool_and(bool) bool", kFold<FoldedAnd>},
    {"every(bool) bool", kFold<FoldedAnd>},
    {"bool_or(bool) bool", kFold<FoldedOr>},
    {"bit_and(int2|int4|int8) $1", kFold<FoldedAnd>},
    {"bit_or(int2|int4|int8) $1", kFold<FoldedOr>},
    {"bit_xor(int2|int4|int8) $1", kFold<FoldedXor>},
    {"string_agg(text, text) text nonstrict", &kAggregate<Joined, JoinStep, JoinFinish>},
    {"string_agg(bytea, bytea) bytea nonstrict", &kAggregate<Joined, JoinStep, JoinFinish>},
    {"array_agg(anynonarray) anyarray nonstrict", &kAggregate<StateList, Collect, ArrayOfElements>},
    {"array_agg(anyarray) anyarray nonstrict", &kAggregate<StateList, CollectArray, ArrayOfArrays>},
};

}  // namespace

void AddAggregates(Registry& registry) { registry.Add(kAggregates); }

}  // namespace throngdb::builtin
