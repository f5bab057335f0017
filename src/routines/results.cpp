#include "routines/results.h"

#include <algorithm>
#include <vector>

#include "routines/queries.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {

std::span<const Field> RoutineResults::ResultFields() const {
  const Type& type = conversions_.BaseTypeOf(compiled_.types.result);
  return type.oid == oid::kRecord ? columns_ : type.fields;
}

// Whether the query's only column is the result, rather than the result's first field.
bool RoutineResults::IsWholeResult(std::span<const Field> fields) const {
  const Type& type = conversions_.BaseTypeOf(compiled_.types.result);
  if (!type.is_row()) return true;
  if (!compiled_.is_sql() || fields.size() != 1 || compiled_.routine.is_procedure) return false;
  return fields[0].type == type.oid ||
         (conversions_.BaseTypeOf(fields[0].type).is_row() &&
          (type.oid == oid::kRecord || fields[0].type == oid::kRecord));
}

void RoutineResults::CheckResultColumns(const RowShape* shape) {
  const Oid result = compiled_.types.result;
  const auto mismatch = [&](std::string detail) {
    if (!compiled_.is_sql())
      return Error(sqlstate::kDatatypeMismatch,
                   "structure of query does not match function result type")
          .Detail(std::move(detail));
    return Error(sqlstate::kInvalidFunctionDefinition,
                 "return type mismatch in function declared to return {}",
                 context_.TypeOf(result).sql_name)
        .Detail(std::move(detail));
  };
  if (shape == nullptr)
    throw mismatch(
        "The final statement must be SELECT, or INSERT, UPDATE or DELETE with RETURNING.");
  const std::span<const Field> given = FieldsOf(*shape);
  const Field whole{"", result};
  const std::span<const Field> wanted =
      IsWholeResult(given) ? std::span(&whole, 1) : ResultFields();
  if (wanted.empty()) return;
  if (std::string detail = FindMismatch(given, wanted); !detail.empty())
    throw mismatch(std::move(detail));
}

std::string RoutineResults::FindMismatch(std::span<const Field> given,
                                         std::span<const Field> wanted) const {
  const size_t count = wanted.size() - std::ranges::count(wanted, oid::kNone, &Field::type);
  if (given.size() != count) {
    return fmt::format("Number of returned columns ({}) does not match expected column count ({}).",
                       given.size(), count);
  }
  const TypeResolver& types = *context_.types;
  size_t place = 0;
  for (const Field& to : wanted) {
    if (to.type == oid::kNone) continue;
    const Field& from = given[place++];
    const bool fits =
        compiled_.is_sql()
            ? conversions_.BaseTypeOf(from.type).oid == conversions_.BaseTypeOf(to.type).oid ||
                  FindCoercion(*context_.registry, types, from.type, to.type,
                               CastContext::kAssignment)
            : types.PublicType(from.type) == types.PublicType(to.type) &&
                  (to.typmod < 0 || from.typmod == to.typmod);
    if (fits) continue;
    return fmt::format("Returned type {} does not match expected type {} in column {}.",
                       context_.TypeOf(from.type).Format(from.typmod),
                       context_.TypeOf(to.type).Format(to.typmod), place);
  }
  return {};
}

Value RoutineResults::ResultOf(const TypedRow& row) {
  const Oid result = compiled_.types.result;
  if (IsWholeResult(row.fields)) return ValueOfResult({row.values[0], row.fields[0].type});
  const Type& type = conversions_.BaseTypeOf(result);
  if (type.oid == oid::kRecord && !columns_.empty())
    return MakeRecord(oid::kRecord, columns_, conversions_.Fit(row, columns_), context_);
  return conversions_.Convert({conversions_.MakeRow(row, type), type.oid}, result);
}

Value RoutineResults::ValueOfResult(const TypedValue& source) {
  const Oid result = compiled_.types.result;
  const Type& type = conversions_.BaseTypeOf(result);
  if (source.value.is_null() || !type.is_row()) return conversions_.Convert(source, result);
  if (!conversions_.BaseTypeOf(source.type).is_row()) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot return non-composite value from function returning composite type");
  }
  const std::span<const Field> wanted = ResultFields();
  if (wanted.empty() || (type.oid != oid::kRecord && RecordView(source.value).type() == type.oid))
    return conversions_.Convert(source, result);
  const TypedRow row = conversions_.Expand(source.value);
  // A record does not carry the modifiers of its fields, so Fit applies the wanted ones.
  std::vector<Field> plain(wanted.begin(), wanted.end());
  for (Field& field : plain) field.typmod = kNoTypmod;
  if (std::string detail = FindMismatch(row.fields, plain); !detail.empty()) {
    throw Error(sqlstate::kDatatypeMismatch, "{}",
                compiled_.routine.result == oid::kTrigger
                    ? "returned row structure does not match the structure of the triggering table"
                    : "returned record type does not match expected record type")
        .Detail(std::move(detail));
  }
  return conversions_.Convert(
      {MakeRecord(type.oid, wanted, conversions_.Fit(row, wanted), context_), type.oid}, result);
}

Value RoutineResults::ResultOfOutputs(std::span<const Value> variables, Arena& scratch) {
  const std::vector<int>& outputs = compiled_.outputs;
  if (outputs.size() == 1 && !compiled_.routine.is_procedure) return variables[outputs[0]];
  const std::span<Value> values = scratch.NewArray<Value>(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) values[i] = variables[outputs[i]];
  return MakeRecord(oid::kRecord, columns_, values, context_);
}

}  // namespace throngdb::inline routines_layer
