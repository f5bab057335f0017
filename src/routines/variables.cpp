// The variables of an invocation, and conversions between their types.
#include "executor/expression/evaluate.h"
#include "routines/invocation.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb {

Invocation::Invocation(const RoutineEnvironment& environment, std::shared_ptr<CompiledRoutine> compiled,
                       std::span<const Field> columns, bool may_commit)
    : environment_(environment), session_(environment.statement),
      context_(session_.context()),
      compiled_(std::move(compiled)),
      columns_(columns),
      workspace_(environment_.workspaces.Borrow()),
      variables_(environment_.workspaces.Borrow()),
      values_(variables_->arena.NewArray<Value>(compiled_->variable_types.size())),
      storage_(variables_->arena.NewArray<std::span<char>>(values_.size())),
      may_commit_(may_commit) {
  SetFound(false);
}

CachedPlan::RecordShape Invocation::ShapeOf(int variable) const {
  CachedPlan::RecordShape shape{variable};
  if (values_[variable].is_null()) return shape;
  const RecordView record(values_[variable]);
  shape.type = record.type();
  for (size_t i = 0; shape.type == oid::kRecord && i < record.size(); ++i)
    shape.fields.push_back({std::string(record.field_name(i)), record.field_type(i), kNoTypmod,
                            record.field_collation(i)});
  return shape;
}

bool Invocation::HasShape(const CachedPlan::RecordShape& shape) const {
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

std::optional<PlanVariable> Invocation::Find(ast::Names names, bool has_star) {
  std::vector<std::string_view> path(names.begin(), names.end());
  if (has_star) path.emplace_back("*");
  const plpgsql::Meaning meaning = plpgsql::LookUp(
      scope_, path, [&](int variable) { return BaseTypeOf(TypeOf(variable).type).is_row(); });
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

int Invocation::FindSystemColumn(int row, std::string_view field) const {
  const int first = compiled_->found + 1;
  if (compiled_->routine.result != oid::kTrigger || (row != first && row != first + 1) ||
      std::ranges::count(BaseTypeOf(TypeOf(row).type).fields, field, &Field::name) > 0)
    return plpgsql::kNoVariable;
  if (field == "xmin" || field == "xmax" || field == "cmin" || field == "cmax")
    throw Unsupported(fmt::format("the system column {} in a trigger", field));
  const auto* found = std::ranges::find(
      kTriggerVariables, fmt::format("{}.{}", kTriggerVariables[row - first], field));
  return found != std::end(kTriggerVariables) ? first + static_cast<int>(found - kTriggerVariables)
                                              : plpgsql::kNoVariable;
}

void Invocation::Use(const PlanVariable& variable) {
  if (std::ranges::count(used_, variable.index) == 0) used_.push_back(variable.index);
}

Invocation::Row Invocation::Expand(Value record) {
  const std::span<const RecordField> fields = ExpandRecord(record, context_);
  const std::span<Value> values = scratch().NewArray<Value>(fields.size());
  expanded_.clear();
  for (const RecordField& field : fields) {
    values[expanded_.size()] = field.value;
    expanded_.push_back({std::string(field.name), field.type->oid, kNoTypmod, field.collation});
  }
  return {expanded_, values};
}

std::span<Value> Invocation::Fit(const Row& row, std::span<const Field> to) {
  const std::span<Typed> sources = scratch().NewArray<Typed>(row.values.size());
  for (size_t i = 0; i < sources.size(); ++i)
    sources[i] = {row.values[i], row.fields[i].type, row.fields[i].typmod};
  const std::span<Value> values = scratch().NewArray<Value>(to.size());
  size_t next = 0;
  for (size_t i = 0; i < to.size(); ++i) {
    if (to[i].type == oid::kNone) continue;
    values[i] = Convert(next < sources.size() ? sources[next] : Typed{{}, oid::kUnknown},
                        to[i].type, to[i].typmod);
    ++next;
  }
  return values;
}

Value Invocation::MakeRow(const Row& row, const Type& type) {
  if (type.oid == oid::kRecord) return MakeRecord(type.oid, row.fields, row.values, context_);
  return MakeRecord(type.oid, type.fields, Fit(row, type.fields), context_);
}

Value Invocation::Convert(const Typed& source, Oid type, int32_t typmod) {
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

void Invocation::Store(int variable, Value value) {
  if (value.is_bytes()) {
    const std::string_view bytes = value.AsBytes();
    std::span<char>& room = storage_[variable];
    if (bytes.size() > room.size() || room.empty()) {
      constexpr size_t kLeastBytes = 32;
      const size_t size =
          std::max({bytes.size(), std::min<size_t>(2 * room.size(), kMaxValueBytes), kLeastBytes});
      room = {variables_->arena.Allocate(size), size};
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

void Invocation::Assign(const plpgsql::Target& target, const Typed& source) {
  const SlotType& declared = TypeOf(target.variable);
  if (target.field.empty())
    return Store(target.variable, Convert(source, declared.type, declared.typmod));

  const Value old = values_[target.variable];
  const std::string& name = VariableAt(target.variable).name;
  if (!BaseTypeOf(declared.type).is_row())
    throw Error(sqlstate::kSyntaxError, "\"{}.{}\" is not a known variable", name, target.field);
  if (old.is_null() && declared.type == oid::kRecord) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "record \"{}\" is not assigned yet", name)
        .Detail("The tuple structure of a not-yet-assigned record is indeterminate.");
  }
  const Type& type = BaseTypeOf(old.is_null() ? declared.type : RecordView(old).type());
  const std::vector<Field> anonymous =
      type.oid == oid::kRecord ? ShapeOf(target.variable).fields : std::vector<Field>();
  const std::span<const Field> fields = type.oid == oid::kRecord ? anonymous : type.fields;
  const auto field = std::ranges::find(fields, target.field, &Field::name);
  if (field == fields.end())
    throw Error(sqlstate::kUndefinedColumn, R"(record "{}" has no field "{}")", name, target.field);
  const std::span<Value> values = scratch().NewArray<Value>(fields.size());
  for (size_t i = 0; !old.is_null() && i < values.size(); ++i) {
    const RecordView record(old);
    if (fields[i].type != oid::kNone && !record[i].is_null())
      values[i] = Convert({record[i], record.field_type(i)}, fields[i].type);
  }
  values[field - fields.begin()] = Convert(source, field->type, field->typmod);
  Store(target.variable,
        Convert({MakeRecord(type.oid, fields, values, context_), type.oid}, declared.type));
}

void Invocation::AssignRow(std::span<const plpgsql::Target> targets, const Row& row) {
  if (const Type& type = BaseTypeOf(TypeOf(targets[0].variable).type);
      targets.size() == 1 && targets[0].field.empty() && type.is_row()) {
    return Assign(targets[0], {MakeRow(row, type), type.oid});
  }
  const std::span<Typed> sources = scratch().NewArray<Typed>(targets.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    sources[i] = i < row.values.size()
                     ? Typed{row.values[i], row.fields[i].type, row.fields[i].typmod}
                     : Typed{{}, oid::kUnknown};
  }
  for (size_t i = 0; i < targets.size(); ++i) Assign(targets[i], sources[i]);
}

void Invocation::Initialize(int variable) {
  const plpgsql::Variable& declared = VariableAt(variable);
  values_[variable] = declared.query != nullptr ? Value::Bytes(declared.name) : Value::Null();
  if (declared.initial != nullptr) {
    Assign({variable}, Evaluate(*declared.initial));
  } else if (TypeOf(variable).type >= kFirstUserOid) {
    Convert({{}, oid::kUnknown}, TypeOf(variable).type);  // A domain may refuse the null.
  }
}

}  // namespace throngdb
