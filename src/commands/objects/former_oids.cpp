#include "commands/objects/former_oids.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "commands/command_context.h"
#include "commands/tables/table_data.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/records/record.h"
#include "types/records/reshape.h"

namespace throngdb::ddl {
namespace {

// The fixed oids of what format 1 numbered from 6500, and of the types' routines from 15000.
#include "commands/objects/former_oids.inc"

int64_t RenumberedOid(int64_t former) {
  const auto among = [&](int64_t first, std::span<const uint16_t> fixed) {
    return former >= first && former - first < std::ssize(fixed) ? fixed[former - first] : former;
  };
  return former < 15000 ? among(6500, kFormerFunctions) : among(15000, kFormerTypeRoutines);
}

bool HoldsFunctionOids(const TypeResolver& types, Oid type) {
  if (type == oid::kNone) return false;  // A dropped field.
  CheckStack();
  const Type& base = types.BaseTypeOf(type);
  if (base.is_array()) return HoldsFunctionOids(types, base.element);
  return base.oid == oid::kRegproc || base.oid == oid::kRegprocedure || base.oid == oid::kRegoper ||
         base.oid == oid::kRegoperator || std::ranges::any_of(base.fields, [&](const Field& field) {
           return HoldsFunctionOids(types, field.type);
         });
}

// Its rows must have the fields that their types have now.
Value Renumbered(Value value, Oid type, Context& context) {
  if (value.is_null() || !HoldsFunctionOids(*context.types, type)) return value;
  YieldPoint();
  const Type& base = context.types->BaseTypeOf(type);
  if (base.is_array()) {
    const ArrayView array(value);
    const std::span<Value> elements = array.Elements(*context.arena);
    for (Value& element : elements) element = Renumbered(element, base.element, context);
    return array.Rebuild(elements, array.dimensions(), *context.arena);
  }
  if (!base.is_row()) return Value::Int(RenumberedOid(value.AsInt()));
  const RecordView record(value);
  std::vector<Value> fields;
  for (const Field& field : base.fields)
    fields.push_back(Renumbered(record[fields.size()], field.type, context));
  return MakeRecord(base.oid, base.fields, fields, context);
}

}  // namespace

bool StoresFunctionOids(const TypeResolver& types, const Table& table) {
  return table.is_stored() && std::ranges::any_of(table.columns, [&](const Column& column) {
           return !column.dropped && HoldsFunctionOids(types, column.type);
         });
}

void RenumberFunctionOids(CommandContext& session, const Table& table) {
  Context& context = session.context();
  RewriteValues(session, table, [&](Value value, const Column& column) {
    if (!HoldsFunctionOids(*context.types, column.type)) return value;
    return Renumbered(Reshape(value, context.TypeOf(column.type), context), column.type, context);
  });
}

}  // namespace throngdb::ddl
