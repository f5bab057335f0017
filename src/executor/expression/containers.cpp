#include "executor/expression/containers.h"

#include <array>
#include <optional>
#include <vector>

#include "executor/expression/evaluate.h"
#include "types/arrays/array.h"
#include "types/records/record.h"

namespace throngdb::inline executor_layer {
namespace {

std::span<Value> EvaluateArguments(PlanFrame& frame, const Expr& expr) {
  Arena& arena = *frame.context.arena;
  const std::span<Value> values = arena.NewArray<Value>(expr.args.size());
  EvaluateAll(frame, expr.args, values.data(), arena);
  return values;
}

class Subscripts {
 public:
  Subscripts(PlanFrame& frame, std::span<Expr* const> args, bool slice)
      : count_(slice ? args.size() / 2 : args.size()) {
    if (count_ > kMaxArrayDimensions) {
      throw Error(sqlstate::kProgramLimitExceeded,
                  "number of array dimensions ({}) exceeds the maximum allowed ({})", count_,
                  kMaxArrayDimensions);
    }
    for (size_t i = 0; i < count_; ++i) {
      if (slice) {
        bounds_[i] = {Read(frame, args[2 * i]), Read(frame, args[2 * i + 1])};
      } else {
        indexes_[i] = Read(frame, args[i]).value_or(0);
      }
    }
  }

  bool has_null() const { return has_null_; }
  std::span<const int32_t> indexes() const { return {indexes_.data(), count_}; }
  std::span<const SliceBounds> bounds() const { return {bounds_.data(), count_}; }

 private:
  std::optional<int32_t> Read(PlanFrame& frame, const Expr* subscript) {
    if (subscript == nullptr) return std::nullopt;
    const Value value = Evaluate(frame, *subscript);
    has_null_ |= value.is_null();
    return static_cast<int32_t>(value.AsInt());
  }

  size_t count_;
  bool has_null_ = false;
  std::array<int32_t, kMaxArrayDimensions> indexes_{};
  std::array<SliceBounds, kMaxArrayDimensions> bounds_;
};

}  // namespace

const Type& ElementTypeOf(const Context& context, Oid array_type) {
  return context.TypeOf(context.types->BaseTypeOf(array_type).element);
}

bool HasFieldOfType(const RecordView& record, size_t index, Oid type) {
  const auto is_text = [](Oid each) { return each == oid::kText || each == oid::kVarchar; };
  if (index >= record.size()) return false;
  return record.field_type(index) == type || (is_text(record.field_type(index)) && is_text(type));
}

Value ConstructArray(PlanFrame& frame, const Expr& expr) {
  const std::span<Value> values = EvaluateArguments(frame, expr);
  const Type& element = ElementTypeOf(frame.context, expr.type);
  Arena& arena = *frame.context.arena;
  return expr.nested ? StackArrays(element, values, arena) : MakeArray(element, values, arena);
}

Value ReadSubscript(PlanFrame& frame, const Expr& expr) {
  const Value array = Evaluate(frame, *expr.args[0]);
  if (array.is_null()) return array;
  const Subscripts subscripts(frame, std::span(expr.args).subspan(1), expr.slice);
  if (subscripts.has_null()) return Value::Null();
  return expr.slice ? ArraySlice(array, subscripts.bounds(), *frame.context.arena)
                    : ArrayElement(array, subscripts.indexes());
}

Value WriteSubscript(PlanFrame& frame, const Expr& expr) {
  const Value array = Evaluate(frame, *expr.args[0]);
  const Subscripts subscripts(frame, std::span(expr.args).subspan(1, expr.args.size() - 2),
                              expr.slice);
  if (subscripts.has_null()) {
    throw Error(sqlstate::kNullValueNotAllowed, "array subscript in assignment must not be null");
  }
  const Value value = Evaluate(frame, *expr.args.back());
  Arena& arena = *frame.context.arena;
  if (!expr.slice) {
    return AssignArrayElement(ElementTypeOf(frame.context, expr.type), array, subscripts.indexes(),
                              value, arena);
  }
  return value.is_null() ? array : AssignArraySlice(array, subscripts.bounds(), value, arena);
}

Value ConstructRow(PlanFrame& frame, const Expr& expr) {
  const std::span<Value> values = EvaluateArguments(frame, expr);
  const Type& type = frame.context.types->BaseTypeOf(expr.type);
  if (type.oid != oid::kRecord) return MakeRecord(type.oid, type.fields, values, frame.context);

  std::vector<Field> fields;
  fields.reserve(values.size());
  for (const Expr* arg : expr.args) {
    fields.push_back(
        {std::string(expr.names[fields.size()]), arg->type, arg->typmod, arg->collation});
  }
  return MakeRecord(oid::kRecord, fields, values, frame.context);
}

Value ReadField(PlanFrame& frame, const Expr& expr) {
  const Value record = Evaluate(frame, *expr.args[0]);
  if (record.is_null()) return record;
  const RecordView fields(record);
  // The plan knows the fields of an anonymous record only from one of the places it may come from,
  // and a routine may hold a row from before its type was altered.
  if ((expr.args[0]->type == oid::kRecord || !fields[expr.index].is_null()) &&
      !HasFieldOfType(fields, expr.index, expr.type)) {
    throw Error(sqlstate::kDatatypeMismatch, "attribute {} has wrong type", expr.index + 1);
  }
  return fields[expr.index];
}

Value WriteField(PlanFrame& frame, const Expr& expr) {
  const Value record = Evaluate(frame, *expr.args[0]);
  const Type& type = frame.context.types->BaseTypeOf(expr.type);
  const std::span<Value> values = frame.context.arena->NewArray<Value>(type.fields.size());
  if (!record.is_null()) {
    const RecordView fields(record);
    for (size_t i = 0; i < values.size(); ++i) values[i] = fields[i];
  }
  values[expr.index] = Evaluate(frame, *expr.args[1]);
  return MakeRecord(type.oid, type.fields, values, frame.context);
}

}  // namespace throngdb::inline executor_layer
