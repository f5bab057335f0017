#include "types/records/reshape.h"

#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline types_layer {
namespace {

bool HoldsComposites(const Type& type, const Context& context) {
  const Type* level = &context.types->BaseTypeOf(type.oid);
  while (level->is_array()) level = &context.types->BaseTypeOf(level->element);
  return level->kind == TypeKind::kComposite;
}

}  // namespace

Value Reshape(Value value, const Type& type, Context& context) {
  if (value.is_null() || !HoldsComposites(type, context)) return value;
  CheckStack();
  YieldPoint();
  const Type& base = context.types->BaseTypeOf(type.oid);
  if (base.is_array()) {
    const ArrayView array(value);
    const std::span<Value> elements = array.Elements(*context.arena);
    for (Value& element : elements)
      element = Reshape(element, context.TypeOf(base.element), context);
    return array.Rebuild(elements, array.dimensions(), *context.arena);
  }
  const RecordView record(value);
  const std::span<Value> values = context.arena->NewArray<Value>(base.fields.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& field = base.fields[i];
    if (field.type == oid::kNone || record[i].is_null()) continue;
    values[i] =
        record.field_type(i) == field.type
            ? Reshape(record[i], context.TypeOf(field.type), context)
            : ConvertValue(record[i], record.field_type(i), field.type, field.typmod, context);
  }
  return MakeRecord(base.oid, base.fields, values, context);
}

}  // namespace throngdb::inline types_layer
