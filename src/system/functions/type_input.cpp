// The functions that try a type's name or its input without failing.
#include <algorithm>
#include <optional>

#include "system/functions/names.h"
#include "system/relation.h"
#include "system/values.h"
#include "types/core/input_errors.h"
#include "types/records/record.h"

namespace throngdb::system {
namespace {

std::optional<Diagnostic> FaultOfInput(const Call& call) {
  const SlotType named = TypeNamed(SessionOf(call), call.Bytes(1));
  const Type& type = call.context.TypeOf(named.type);
  // The grammar of a type's name is SQL's, whose errors stay errors.
  const bool names_types =
      type.oid == oid::kRegtype || type.oid == oid::kRegprocedure || type.oid == oid::kRegoperator;
  try {
    type.Parse(call.Bytes(0), call.context, named.typmod);
  } catch (const Error& error) {
    const bool is_own_syntax =
        error.Is(sqlstate::kSyntaxError) && !names_types && !error.diagnostic().from_domain_check;
    if (!IsAboutInput(error) && !is_own_syntax) throw;
    return error.diagnostic();
  }
  return std::nullopt;
}

Value InputIsValid(const Call& call) { return Value::Bool(!FaultOfInput(call)); }

Value InputErrorInfo(const Call& call) {
  static const Field kFields[] = {{"message", oid::kText},
                                  {"detail", oid::kText},
                                  {"hint", oid::kText},
                                  {"sql_error_code", oid::kText}};
  const Diagnostic fault = FaultOfInput(call).value_or(Diagnostic());
  const Value values[] = {NullIfEmpty(fault.message), NullIfEmpty(fault.detail),
                          NullIfEmpty(fault.hint), NullIfEmpty(fault.sqlstate)};
  return MakeRecord(oid::kRecord, kFields, values, call.context);
}

Value TypmodOfName(const Call& call) {
  try {
    return Value::Int(TypeNamed(SessionOf(call), call.Bytes(0)).typmod);
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kUndefinedObject) && !error.Is(sqlstate::kInvalidSchemaName)) throw;
    return Value::Null();
  }
}

Value TypeUnderDomains(const Call& call) {
  const Type* type = FindType(SessionOf(call).catalog(), call.Int(0));
  if (type == nullptr) return Value::Null();
  while (type->is_domain()) type = &call.context.TypeOf(type->base);
  return Value::Int(call.context.types->PublicType(type->oid));
}

constexpr FunctionEntry kTypeInputFunctions[] = {
    {"pg_input_is_valid(text, text) bool stable", InputIsValid},
    {"pg_input_error_info(value text, type_name text) record(message text, detail text, hint text, "
     "sql_error_code text) stable",
     InputErrorInfo},
    {"to_regtypemod(text) int4 stable", TypmodOfName},
    {"pg_basetype(regtype) regtype stable", TypeUnderDomains},
};

}  // namespace

void RegisterTypeInputFunctions(Registry& registry) { registry.Add(kTypeInputFunctions); }

}  // namespace throngdb::system
