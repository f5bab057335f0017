#include "types/core/builtin.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

Value RowNumber(WindowPartition& rows, const Call& /*call*/) {
  return Value::Int(rows.current + 1);
}
Value WindowRank(WindowPartition& rows, const Call& /*call*/) {
  return Value::Int(rows.peers_begin + 1);
}

Value DenseRank(WindowPartition& rows, const Call& /*call*/) {
  return Value::Int(rows.peer_group + 1);
}

Value Ratio(int64_t part, int64_t whole) {
  return Value::Float(whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

Value PercentRank(WindowPartition& rows, const Call& /*call*/) {
  return Ratio(rows.peers_begin, rows.rows - 1);
}

Value CumulativeDistribution(WindowPartition& rows, const Call& /*call*/) {
  return Ratio(rows.peers_end, rows.rows);
}

// The first buckets each take one of the rows that are left over.
Value Ntile(WindowPartition& rows, const Call& /*call*/) {
  const Value buckets = rows.Argument(0, 0);
  if (buckets.is_null()) return buckets;
  if (buckets.AsInt() <= 0) {
    throw Error(sqlstate::kInvalidArgumentForNtileFunction,
                "argument of ntile must be greater than zero");
  }
  const int64_t size = rows.rows / buckets.AsInt();
  const int64_t larger = rows.rows % buckets.AsInt();
  if (rows.current < larger * (size + 1)) return Value::Int(rows.current / (size + 1) + 1);
  return Value::Int((rows.current - larger) / size + 1);
}

template <int Direction>
Value Neighbour(WindowPartition& rows, const Call& call) {
  if (call.size() > 1 && call[1].is_null()) return Value::Null();
  const int64_t row = rows.current + Direction * (call.size() > 1 ? call.Int(1) : 1);
  if (row >= 0 && row < rows.rows) return rows.Argument(0, row);
  return call.size() > 2 ? call[2] : Value::Null();
}

Value InFrame(WindowPartition& rows, int64_t distance, bool from_end) {
  const int64_t row = rows.FrameRow(distance, from_end);
  return row < 0 ? Value::Null() : rows.Argument(0, row);
}

Value FirstValue(WindowPartition& rows, const Call& /*call*/) { return InFrame(rows, 0, false); }
Value LastValue(WindowPartition& rows, const Call& /*call*/) { return InFrame(rows, 0, true); }

Value NthValue(WindowPartition& rows, const Call& call) {
  if (call[1].is_null()) return Value::Null();
  if (call.Int(1) <= 0) {
    throw Error(sqlstate::kInvalidArgumentForNthValueFunction,
                "argument of nth_value must be greater than zero");
  }
  return InFrame(rows, call.Int(1) - 1, false);
}

constexpr FunctionEntry kWindowFunctions[] = {
    {"row_number() int8", RowNumber},
    {"rank() int8", WindowRank},
    {"dense_rank() int8", DenseRank},
    {"percent_rank() float8", PercentRank},
    {"cume_dist() float8", CumulativeDistribution},
    {"ntile(int4) int4", Ntile},
    {"lag(anyelement) anyelement", Neighbour<-1>},
    {"lag(anyelement, int4) anyelement", Neighbour<-1>},
    {"lag(anycompatible, int4, anycompatible) anycompatible", Neighbour<-1>},
    {"lead(anyelement) anyelement", Neighbour<1>},
    {"lead(anyelement, int4) anyelement", Neighbour<1>},
    {"lead(anycompatible, int4, anycompatible) anycompatible", Neighbour<1>},
    {"first_value(anyelement) anyelement", FirstValue},
    {"last_value(anyelement) anyelement", LastValue},
    {"nth_value(anyelement, int4) anyelement", NthValue},
};

}  // namespace

void AddWindowFunctions(Registry& registry) { registry.Add(kWindowFunctions); }

}  // namespace throngdb::builtin
