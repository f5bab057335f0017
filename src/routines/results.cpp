// What a routine returns. Each row of a set is stored as one value.
#include <algorithm>

#include "executor/expression/evaluate.h"
#include "executor/spill/row_store.h"
#include "routines/invocation.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb {

// Empty if the result is no row, or is a record of whatever it is given.
std::span<const Field> Invocation::ResultFields() const {
  const Type& type = BaseTypeOf(compiled_->types.result);
  return type.oid == oid::kRecord ? columns_ : type.fields;
}

// Whether the query's only column is the result, rather than the result's first field.
bool Invocation::IsWholeResult(std::span<const Field> fields) const {
  const Type& type = BaseTypeOf(compiled_->types.result);
  if (!type.is_row()) return true;
  if (!is_sql() || fields.size() != 1 || compiled_->routine.is_procedure) return false;
  return fields[0].type == type.oid ||
         (BaseTypeOf(fields[0].type).is_row() &&
          (type.oid == oid::kRecord || fields[0].type == oid::kRecord));
}

void Invocation::CheckResultColumns(const RowShape* shape) {
  const Oid result = compiled_->types.result;
  const auto mismatch = [&](std::string detail) {
    if (!is_sql())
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

std::string Invocation::FindMismatch(std::span<const Field> given,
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
    const bool fits = is_sql() ? BaseTypeOf(from.type).oid == BaseTypeOf(to.type).oid ||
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

Value Invocation::ResultOf(const Row& row) {
  const Oid result = compiled_->types.result;
  if (IsWholeResult(row.fields)) return ValueOfResult({row.values[0], row.fields[0].type});
  const Type& type = BaseTypeOf(result);
  if (type.oid == oid::kRecord && !columns_.empty())
    return MakeRecord(oid::kRecord, columns_, Fit(row, columns_), context_);
  return Convert({MakeRow(row, type), type.oid}, result);
}

Value Invocation::ValueOfResult(const Typed& source) {
  const Oid result = compiled_->types.result;
  const Type& type = BaseTypeOf(result);
  if (source.value.is_null() || !type.is_row()) return Convert(source, result);
  if (!BaseTypeOf(source.type).is_row()) {
    throw Error(sqlstate::kDatatypeMismatch,
                "cannot return non-composite value from function returning composite type");
  }
  const std::span<const Field> wanted = ResultFields();
  if (wanted.empty() || (type.oid != oid::kRecord && RecordView(source.value).type() == type.oid))
    return Convert(source, result);
  const Row row = Expand(source.value);
  // A record does not carry the modifiers of its fields, so Fit applies the wanted ones.
  std::vector<Field> plain(wanted.begin(), wanted.end());
  for (Field& field : plain) field.typmod = kNoTypmod;
  if (std::string detail = FindMismatch(row.fields, plain); !detail.empty()) {
    throw Error(sqlstate::kDatatypeMismatch, "{}",
                compiled_->routine.result == oid::kTrigger
                    ? "returned row structure does not match the structure of the triggering table"
                    : "returned record type does not match expected record type")
        .Detail(std::move(detail));
  }
  return Convert({MakeRecord(type.oid, wanted, Fit(row, wanted), context_), type.oid}, result);
}

Value Invocation::ResultOfOutputs() {
  const std::vector<int>& outputs = compiled_->outputs;
  if (outputs.size() == 1 && !compiled_->routine.is_procedure) return values_[outputs[0]];
  const std::span<Value> values = scratch().NewArray<Value>(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) values[i] = values_[outputs[i]];
  return MakeRecord(oid::kRecord, columns_, values, context_);
}

void Invocation::Return(const Statement& statement) {
  if (statement.kind == Statement::Kind::kReturn) {
    if (statement.sql != nullptr) result_ = ValueOfResult(Evaluate(*statement.sql));
    return;
  }
  Value row =
      statement.sql != nullptr ? ValueOfResult(Evaluate(*statement.sql)) : ResultOfOutputs();
  if (const Type& type = BaseTypeOf(compiled_->types.result);
      row.is_null() && type.is_row() && !ResultFields().empty()) {
    const std::span<const Field> fields = ResultFields();
    row = MakeRecord(type.oid, fields, scratch().NewArray<Value>(fields.size()), context_);
  }
  rows_->Append({&row, 1});
}

void Invocation::ReturnQuery(const Statement& statement) {
  if (rows_ == nullptr) {
    // The commonest SQL function is one expression.
    const std::shared_ptr<CachedPlan> cached = PlanOf(*statement.sql);
    if (cached != nullptr && cached->plain) {
      CheckResultColumns(&cached->shape);
      const Value value = scratch().Copy(cached->plain->Evaluate(session_, values_, scratch()));
      result_ = ResultOf({FieldsOf(cached->shape), {&value, 1}});
      return;
    }
  }
  NestedStatement nested;
  Start(nested, statement);
  CheckResultColumns(nested.shape);
  if (rows_ == nullptr) {
    bool found = false;
    const Row row = NextRow(nested.portal, *nested.shape, found);
    if (found && Modifies(nested.portal)) Drain(nested, [](const Row&) {});
    result_ = found ? ResultOf(row) : Value::Null();
  } else {
    row_count_ = Drain(nested, [&](const Row& row) {
      scratch().Reset();
      const Value result = ResultOf(row);
      rows_->Append({&result, 1});
    });
    SetFound(row_count_ > 0);
  }
  running_sql_ = {};
}

}  // namespace throngdb
