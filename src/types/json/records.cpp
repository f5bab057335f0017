// The functions that turn JSON objects into rows.

#include "types/json/records.h"

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"
#include "types/core/input_errors.h"
#include "types/json/document.h"
#include "types/records/record.h"

namespace throngdb::builtin {
namespace {

Value FromJson(const JsonDocument& document, const Type& type, int32_t typmod, Value defaults,
               Context& context);

// A field that the object does not name comes from `defaults`, a row that may be null.
Value RowFromJson(const JsonDocument& document, Oid type, std::span<const Field> fields,
                  Value defaults, Context& context) {
  if (document.kind() != JsonKind::kObject) {
    throw Error(sqlstate::kInvalidParameterValue, "cannot call populate_composite on {}",
                document.kind() == JsonKind::kArray ? "an array" : "a scalar");
  }
  const std::span<Value> values = context.arena->NewArray<Value>(fields.size());
  const std::vector<std::optional<JsonDocument>> members = document.Fields(fields);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].type == oid::kNone) continue;
    const Type& field_type = context.TypeOf(fields[i].type);
    if (!defaults.is_null()) values[i] = RecordView(defaults)[i];
    if (members[i]) {
      values[i] = FromJson(*members[i], field_type, fields[i].typmod, values[i], context);
    }
    CheckDomains(field_type, values[i], context);
  }
  return MakeRecord(type, fields, values, context);
}

// The first element at each depth sets the array's shape.
Value ArrayFromJson(const JsonDocument& document, const Type& element, int32_t typmod,
                    Context& context) {
  std::vector<JsonMember> level = {{"", document}};
  std::vector<Dimension> dimensions;
  do {
    std::vector<JsonMember> inner;
    for (size_t i = 0; i < level.size(); ++i) {
      YieldPoint();
      if (level[i].document.kind() != JsonKind::kArray) {
        throw Error(sqlstate::kInvalidTextRepresentation, "expected JSON array");
      }
      const std::vector<JsonMember> members = level[i].document.Members();
      if (i == 0) dimensions.push_back({static_cast<int32_t>(members.size())});
      if (std::ssize(members) != dimensions.back().length) {
        throw Error(sqlstate::kInvalidTextRepresentation, "malformed JSON array")
            .Detail("Multidimensional arrays must have sub-arrays with matching dimensions.");
      }
      inner.insert(inner.end(), members.begin(), members.end());
    }
    level = std::move(inner);
  } while (!level.empty() && level[0].document.kind() == JsonKind::kArray &&
           dimensions.size() <= kMaxArrayDimensions);

  std::vector<Value> values;
  for (const JsonMember& member : level) {
    values.push_back(FromJson(member.document, element, typmod, Value::Null(), context));
    CheckDomains(element, values.back(), context);
  }
  return MakeArray(element, values, dimensions, *context.arena);
}

// The caller checks domains.
Value FromJson(const JsonDocument& document, const Type& type, int32_t typmod, Value defaults,
               Context& context) {
  CheckStack();
  YieldPoint();
  if (document.kind() == JsonKind::kNull) return Value::Null();
  if (type.is_domain()) {
    return FromJson(document, context.TypeOf(type.base), type.base_typmod, defaults, context);
  }
  if (type.oid == oid::kJson || type.oid == oid::kJsonb) {
    return type.Parse(document.JsonText(), context);
  }
  if (document.kind() != JsonKind::kString) {
    if (type.is_array())
      return ArrayFromJson(document, context.TypeOf(type.element), typmod, context);
    if (type.kind == TypeKind::kComposite) {
      return RowFromJson(document, type.oid, type.fields, defaults, context);
    }
  }
  return type.Parse(document.PlainText().AsBytes(), context, typmod);
}

// The fields are those of the first argument, or of the column definition list.
class RowMaker {
 public:
  RowMaker(const Call& call, std::string_view suffix)
      : call_(call),
        type_(call.size() == 2 ? call.TypeOf(0) : BuiltinType(oid::kRecord)),
        defaults_(call.size() == 2 ? call[0] : Value::Null()) {
    const Type& type = call.context.types->BaseTypeOf(type_.oid);
    const auto name = [&] {
      return fmt::format("{}_{}_{}", call.TypeOf(call.size() - 1).name,
                         call.size() == 2 ? "populate" : "to", suffix);
    };
    if (!type.is_row()) {
      throw Error(sqlstate::kDatatypeMismatch, "first argument of {} must be a row type", name());
    }
    if (type.oid != oid::kRecord) {
      fields_ = type.fields;
    } else if (!defaults_.is_null()) {
      for (const RecordField& field : ExpandRecord(defaults_, call.context)) {
        described_.push_back({std::string(field.name), field.type->oid});
      }
      fields_ = described_;
    } else if (!call.site.result_columns.empty()) {
      fields_ = call.site.result_columns;
    } else {
      throw Error(sqlstate::kFeatureNotSupported, "could not determine row type for result of {}",
                  name())
          .Hint("Call the function in the FROM clause, with a column definition list.");
    }
  }

  Value Make(const JsonDocument& document) const {
    const Value row = RowFromJson(document, call_.context.types->BaseTypeOf(type_.oid).oid, fields_,
                                  defaults_, call_.context);
    CheckDomains(type_, row, call_.context);
    return row;
  }

 private:
  const Call& call_;
  const Type& type_;
  Value defaults_;
  std::vector<Field> described_;
  std::span<const Field> fields_;
};

Value JsonToRecord(const Call& call) {
  const RowMaker maker(call, "record");
  const size_t last = call.size() - 1;
  return call[last].is_null() ? call[0] : maker.Make(JsonDocument(call, last));
}

Value JsonFitsRecord(const Call& call) {
  const RowMaker maker(call, "record");
  try {
    if (!call[1].is_null()) maker.Make(JsonDocument(call, 1));
    return Value::Bool(true);
  } catch (const Error& error) {
    if (!IsAboutInput(error)) throw;
    return Value::Bool(false);
  }
}

RowSource* JsonToRecordSet(const Call& call) {
  const RowMaker maker(call, "recordset");
  const size_t last = call.size() - 1;
  std::vector<Value> rows;
  if (call[last].is_null()) return ListRows(rows, call.arena());
  const std::string name =
      call.TypeOf(last).name + (last == 0 ? "_to_recordset" : "_populate_recordset");
  const JsonDocument document(call, last);
  if (document.kind() != JsonKind::kArray) {
    throw Error(sqlstate::kInvalidParameterValue, "cannot call {} on {}", name,
                document.is_binary()                   ? "a non-array"
                : document.kind() == JsonKind::kObject ? "an object"
                                                       : "a scalar");
  }
  for (const JsonMember& member : document.Members()) {
    YieldPoint();
    if (member.document.kind() != JsonKind::kObject) {
      throw Error(sqlstate::kInvalidParameterValue, "argument of {} must be an array of objects",
                  name);
    }
    rows.push_back(maker.Make(member.document));
  }
  return ListRows(rows, call.arena());
}

constexpr FunctionEntry kJsonRecordFunctions[] = {
    {"json_to_record(json) record stable", JsonToRecord},
    {"jsonb_to_record(jsonb) record stable", JsonToRecord},
    {"json_to_recordset(json) setof record stable", JsonToRecordSet},
    {"jsonb_to_recordset(jsonb) setof record stable", JsonToRecordSet},
    {"json_populate_record(anyelement, json) anyelement stable nonstrict", JsonToRecord},
    {"jsonb_populate_record(anyelement, jsonb) anyelement stable nonstrict", JsonToRecord},
    {"jsonb_populate_record_valid(anyelement, jsonb) bool stable nonstrict", JsonFitsRecord},
    {"json_populate_recordset(anyelement, json) setof anyelement stable nonstrict",
     JsonToRecordSet},
    {"jsonb_populate_recordset(anyelement, jsonb) setof anyelement stable nonstrict",
     JsonToRecordSet},
};

}  // namespace

Value ContainerFromJson(const JsonDocument& document, const Type& type, int32_t typmod,
                        Context& context) {
  const Type* base = &type;
  for (; base->is_domain(); base = &context.TypeOf(base->base)) typmod = base->base_typmod;
  const Value value = base->is_array()
                          ? ArrayFromJson(document, context.TypeOf(base->element), typmod, context)
                          : RowFromJson(document, base->oid, base->fields, Value::Null(), context);
  CheckDomains(type, value, context);
  return value;
}

void AddJsonRecordFunctions(Registry& registry) { registry.Add(kJsonRecordFunctions); }

}  // namespace throngdb::builtin
