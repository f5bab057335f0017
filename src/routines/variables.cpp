#include "routines/variables.h"

#include <algorithm>
#include <cstring>

#include "types/records/record.h"

namespace throngdb::inline routines_layer {

RoutineVariables::RoutineVariables(const CompiledRoutine& compiled, Context& context,
                                   Conversions& conversions, Arena& memory, Arena& scratch)
    : compiled_(compiled),
      context_(context),
      conversions_(conversions),
      memory_(memory),
      scratch_(scratch),
      values_(memory.NewArray<Value>(compiled.variable_types.size())),
      storage_(memory.NewArray<std::span<char>>(values_.size())) {
  SetFound(false);
}

void RoutineVariables::Describe(CachedPlan& plan) const {
  plan.variables = used_;
  for (const int variable : used_) {
    if (TypeOf(variable).type == oid::kRecord) plan.records.push_back(ShapeOf(variable));
  }
}

bool RoutineVariables::Fits(const CachedPlan& plan) const {
  return std::ranges::all_of(plan.records,
                             [&](const CachedPlan::RecordShape& shape) { return HasShape(shape); });
}

CachedPlan::RecordShape RoutineVariables::ShapeOf(int variable) const {
  CachedPlan::RecordShape shape{variable};
  if (values_[variable].is_null()) return shape;
  const RecordView record(values_[variable]);
  shape.type = record.type();
  for (size_t i = 0; shape.type == oid::kRecord && i < record.size(); ++i)
    shape.fields.push_back({std::string(record.field_name(i)), record.field_type(i), kNoTypmod,
                            record.field_collation(i)});
  return shape;
}

bool RoutineVariables::HasShape(const CachedPlan::RecordShape& shape) const {
  if (values_[shape.variable].is_null()) return shape.type == oid::kNone;
  const RecordView record(values_[shape.variable]);
  if (record.type() != shape.type ||
      (shape.type == oid::kRecord && record.size() != shape.fields.size()))
    return false;
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    if (record.field_type(i) != shape.fields[i].type ||
        record.field_collation(i) != shape.fields[i].collation ||
        record.field_name(i) != shape.fields[i].name)
      return false;
  }
  return true;
}

std::optional<PlanVariable> RoutineVariables::Find(ast::Names names, bool has_star) {
  std::vector<std::string_view> path(names.begin(), names.end());
  if (has_star) path.emplace_back("*");
  const plpgsql::Meaning meaning = plpgsql::LookUp(scope_, path, [&](int variable) {
    return conversions_.BaseTypeOf(TypeOf(variable).type).is_row();
  });
  if (meaning.variable == plpgsql::kNoVariable || meaning.names_used > names.size())
    return std::nullopt;
  if (meaning.names_used < names.size()) {
    const int column = FindSystemColumn(meaning.variable, names[meaning.names_used]);
    if (column != plpgsql::kNoVariable)
      return PlanVariable{column, TypeOf(column), meaning.names_used + 1};
  }
  PlanVariable variable{meaning.variable, TypeOf(meaning.variable), meaning.names_used};
  if (variable.type.type == oid::kRecord && !values_[variable.index].is_null()) {
    CachedPlan::RecordShape shape = ShapeOf(variable.index);
    variable.type.type = shape.type;
    variable.fields = std::move(shape.fields);
  }
  return variable;
}

int RoutineVariables::FindSystemColumn(int row, std::string_view field) const {
  const int first = compiled_.found + 1;
  if (compiled_.routine.result != oid::kTrigger || (row != first && row != first + 1) ||
      std::ranges::count(conversions_.BaseTypeOf(TypeOf(row).type).fields, field, &Field::name) > 0)
    return plpgsql::kNoVariable;
  if (field == "xmin" || field == "xmax" || field == "cmin" || field == "cmax")
    throw Unsupported(fmt::format("the system column {} in a trigger", field));
  const auto* found = std::ranges::find(
      kTriggerVariables, fmt::format("{}.{}", kTriggerVariables[row - first], field));
  return found != std::end(kTriggerVariables) ? first + static_cast<int>(found - kTriggerVariables)
                                              : plpgsql::kNoVariable;
}

void RoutineVariables::Use(const PlanVariable& variable) {
  if (std::ranges::count(used_, variable.index) == 0) used_.push_back(variable.index);
}

void RoutineVariables::Store(int variable, Value value) {
  if (value.is_bytes()) {
    const std::string_view bytes = value.AsBytes();
    std::span<char>& room = storage_[variable];
    if (bytes.size() > room.size() || room.empty()) {
      constexpr size_t kLeastBytes = 32;
      const size_t size =
          std::max({bytes.size(), std::min<size_t>(2 * room.size(), kMaxValueBytes), kLeastBytes});
      room = {memory_.Allocate(size), size};
    }
    if (!bytes.empty()) std::memmove(room.data(), bytes.data(), bytes.size());
    value = Value::Bytes({room.data(), bytes.size()});
  } else if (value.is_null() && VariableAt(variable).not_null) {
    throw Error(sqlstate::kNullValueNotAllowed,
                "null value cannot be assigned to variable \"{}\" declared NOT NULL",
                VariableAt(variable).name);
  }
  values_[variable] = value;
}

void RoutineVariables::Assign(const plpgsql::Target& target, const TypedValue& source) {
  const SlotType& declared = TypeOf(target.variable);
  if (target.field.empty())
    return Store(target.variable, conversions_.Convert(source, declared.type, declared.typmod));

  const Value old = values_[target.variable];
  const std::string& name = VariableAt(target.variable).name;
  if (!conversions_.BaseTypeOf(declared.type).is_row())
    throw Error(sqlstate::kSyntaxError, "\"{}.{}\" is not a known variable", name, target.field);
  if (old.is_null() && declared.type == oid::kRecord) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "record \"{}\" is not assigned yet", name)
        .Detail("The tuple structure of a not-yet-assigned record is indeterminate.");
  }
  const Type& type =
      conversions_.BaseTypeOf(old.is_null() ? declared.type : RecordView(old).type());
  const std::vector<Field> anonymous =
      type.oid == oid::kRecord ? ShapeOf(target.variable).fields : std::vector<Field>();
  const std::span<const Field> fields = type.oid == oid::kRecord ? anonymous : type.fields;
  const auto field = std::ranges::find(fields, target.field, &Field::name);
  if (field == fields.end())
    throw Error(sqlstate::kUndefinedColumn, R"(record "{}" has no field "{}")", name, target.field);
  const std::span<Value> values = scratch_.NewArray<Value>(fields.size());
  for (size_t i = 0; !old.is_null() && i < values.size(); ++i) {
    const RecordView record(old);
    if (fields[i].type != oid::kNone && !record[i].is_null())
      values[i] = conversions_.Convert({record[i], record.field_type(i)}, fields[i].type);
  }
  values[field - fields.begin()] = conversions_.Convert(source, field->type, field->typmod);
  Store(target.variable,
        conversions_.Convert({MakeRecord(type.oid, fields, values, context_), type.oid},
                             declared.type));
}

void RoutineVariables::AssignRow(std::span<const plpgsql::Target> targets, const TypedRow& row) {
  if (const Type& type = conversions_.BaseTypeOf(TypeOf(targets[0].variable).type);
      targets.size() == 1 && targets[0].field.empty() && type.is_row()) {
    return Assign(targets[0], {conversions_.MakeRow(row, type), type.oid});
  }
  const std::span<TypedValue> sources = scratch_.NewArray<TypedValue>(targets.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    sources[i] = i < row.values.size()
                     ? TypedValue{row.values[i], row.fields[i].type, row.fields[i].typmod}
                     : TypedValue{{}, oid::kUnknown};
  }
  for (size_t i = 0; i < targets.size(); ++i) Assign(targets[i], sources[i]);
}

}  // namespace throngdb::inline routines_layer
