#include "types/core/value_order.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/context.h"
#include "types/json/jsonb.h"
#include "types/records/record.h"

namespace throngdb::inline types_layer {
namespace {

const Ordering& RequiredOrdering(const Type& type) {
  if (type.ordering == nullptr) {
    throw Error(sqlstate::kUndefinedFunction,
                "could not identify a comparison function for type {}", type.sql_name);
  }
  return *type.ordering;
}

}  // namespace

const Ordering& OrderingOf(const Context& context, Oid type) {
  return RequiredOrdering(context.TypeOf(type));
}

ValueOrder::ValueOrder(const TypeResolver& types, Oid type, Oid collation) {
  CheckStack();
  const Type* inner = &types.BaseTypeOf(type);
  ordering_ = &RequiredOrdering(*inner);
  while (inner->is_array()) inner = &types.BaseTypeOf(inner->element);
  if (inner->is_row()) {
    const auto is_collated = [&](const Field& field) {
      return field.type != oid::kNone && types.TypeOf(field.type).ordering != nullptr &&
             !ValueOrder(types, field.type, types.CollationOf(field)).is_plain();
    };
    if (inner->oid == oid::kRecord || std::ranges::any_of(inner->fields, is_collated))
      types_ = &types;
    return;
  }
  if (inner->oid == oid::kJsonb || (inner->oid == oid::kUnknown && collation == oid::kNone)) {
    collation = oid::kDefaultCollation;
  } else if (inner->collation == oid::kNone && inner->oid != oid::kUnknown) {
    return;
  }
  collation = types.ActualCollation(collation);
  if (IsIcuCollation(collation) || collation == kIndeterminateCollation) collation_ = collation;
}

int ValueOrder::CompareByCollation(Value left, Value right) const {
  if (ordering_ == &builtin::kTextOrdering)
    return CompareCollated(left.AsBytes(), right.AsBytes(), collation_);
  if (ordering_ == &builtin::kRecordOrdering) {
    const RecordView record(left);
    return CompareRecords(record, RecordView(right),
                          [&](size_t index) { return OfField(record, index); });
  }
  RequireCollation(collation_);
  if (ordering_->compare(left, right) == 0) return 0;
  std::string keys[2];
  AppendKeyByCollation(left, keys[0]);
  AppendKeyByCollation(right, keys[1]);
  return keys[0].compare(keys[1]);
}

void ValueOrder::AppendKeyByCollation(Value value, std::string& key) const {
  RequireCollation(collation_);
  if (ordering_ == &builtin::kTextOrdering) {
    AppendCollationKey(value.AsBytes(), collation_, key);
  } else if (ordering_ == &builtin::kArrayOrdering) {
    const ArrayView array(value);
    ValueOrder of_elements = *this;
    of_elements.ordering_ = &RequiredOrdering(array.representation());
    AppendArrayKey(array, of_elements, key);
  } else if (ordering_ == &builtin::kRecordOrdering) {
    const RecordView record(value);
    AppendRecordKey(record, [&](size_t index) { return OfField(record, index); }, key);
  } else if (ordering_ == &builtin::kJsonbOrdering) {
    builtin::AppendJsonbKey(value, collation_, key);
  } else {
    // The plain key of padded or caseless text is the text that counts, and a terminator.
    std::string text;
    ordering_->append_key(value, text);
    text.pop_back();
    AppendCollationKey(text, collation_, key);
  }
}

ValueOrder ValueOrder::OfField(const RecordView& record, size_t index) const {
  const std::vector<Field>& declared = types_->BaseTypeOf(record.type()).fields;
  const Field field{.type = record.field_type(index),
                    .collation = index < declared.size() ? declared[index].collation
                                                         : record.field_collation(index)};
  return {*types_, field.type, types_->CollationOf(field)};
}

}  // namespace throngdb::inline types_layer
