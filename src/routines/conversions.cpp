#include "routines/conversions.h"

#include <string>

#include "executor/expression/evaluate.h"
#include "runtime/fibers/fiber.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {

Value Conversions::Convert(const TypedValue& source, Oid type, int32_t typmod) {
  if (source.type == type && (typmod < 0 || typmod == source.typmod)) return source.value;
  CheckStack();
  const Type& target = BaseTypeOf(type);
  if (target.is_row() && !source.value.is_null()) {
    if (BaseTypeOf(source.type).is_row()) {
      const bool fits = target.oid == oid::kRecord || RecordView(source.value).type() == target.oid;
      return ConvertValue(fits ? source.value : MakeRow(Expand(source.value), target), target.oid,
                          type, kNoTypmod, context_);
    }
    if (target.oid == oid::kRecord)
      throw Error(sqlstate::kDatatypeMismatch,
                  "cannot assign non-composite value to a record variable");
  }
  return ConvertValue(source.value, source.type, type, typmod, context_);
}

TypedRow Conversions::Expand(Value record) {
  const std::span<const RecordField> fields = ExpandRecord(record, context_);
  const std::span<Value> values = scratch_.NewArray<Value>(fields.size());
  expanded_.clear();
  for (const RecordField& field : fields) {
    values[expanded_.size()] = field.value;
    expanded_.push_back({std::string(field.name), field.type->oid, kNoTypmod, field.collation});
  }
  return {expanded_, values};
}

std::span<Value> Conversions::Fit(const TypedRow& row, std::span<const Field> to) {
  const std::span<TypedValue> sources = scratch_.NewArray<TypedValue>(row.values.size());
  for (size_t i = 0; i < sources.size(); ++i)
    sources[i] = {row.values[i], row.fields[i].type, row.fields[i].typmod};
  const std::span<Value> values = scratch_.NewArray<Value>(to.size());
  size_t next = 0;
  for (size_t i = 0; i < to.size(); ++i) {
    if (to[i].type == oid::kNone) continue;
    values[i] = Convert(next < sources.size() ? sources[next] : TypedValue{{}, oid::kUnknown},
                        to[i].type, to[i].typmod);
    ++next;
  }
  return values;
}

Value Conversions::MakeRow(const TypedRow& row, const Type& type) {
  if (type.oid == oid::kRecord) return MakeRecord(type.oid, row.fields, row.values, context_);
  return MakeRecord(type.oid, type.fields, Fit(row, type.fields), context_);
}

}  // namespace throngdb::inline routines_layer
