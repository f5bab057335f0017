#include "system/builtins.h"

#include <algorithm>
#include <string>
#include <utility>

#include "catalog/trigger.h"

namespace throngdb::system {
namespace {

// In the order of `TypeRoutine`.
constexpr const char* kRoutineSuffixes[] = {"in", "out", "recv", "send"};

// What the names of a type's routines start with.
std::string RoutinePrefix(const Type& type) {
  constexpr std::string_view kJoined[] = {
      "bool",   "bytea",   "char",    "name",   "int2",    "int4",       "int8",
      "text",   "oid",     "tid",     "xid",    "xid8",    "cid",        "float4",
      "float8", "unknown", "aclitem", "bpchar", "varchar", "int2vector", "oidvector"};
  if (!type.extension.empty()) return type.name;
  if (type.is_domain()) return "domain_";
  if (type.kind == TypeKind::kEnum) return "enum_";
  if (type.kind == TypeKind::kComposite) return "record_";
  if (type.name.starts_with("reg") && type.oid < kFirstUserOid) return type.name;
  if (type.oid < kFirstUserOid && std::ranges::find(kJoined, type.name) != std::end(kJoined))
    return type.name;
  return type.is_array() ? "array_" : type.name + '_';
}

void AddTypeRoutines(Registry& registry, const std::string& prefix, const Type& type,
                     bool takes_typmod) {
  const auto add = [&](TypeRoutine routine, Oid argument, Oid result) {
    Function function{.schema = "pg_catalog",
                      .name = prefix + kRoutineSuffixes[Raw(routine)],
                      .parameters = {{.type = argument}},
                      .result = result,
                      .extension = type.extension};
    if (!registry.FindListed(function.name).empty()) return;
    if (takes_typmod && (routine == TypeRoutine::kInput || routine == TypeRoutine::kReceive)) {
      function.parameters.push_back({.type = oid::kOid});
      function.parameters.push_back({.type = oid::kInt4});
    }
    registry.AddUncallable(std::move(function));
  };
  add(TypeRoutine::kInput, oid::kCstring, type.oid);
  add(TypeRoutine::kOutput, type.oid, oid::kCstring);
  add(TypeRoutine::kReceive, oid::kInternal, type.oid);
  add(TypeRoutine::kSend, type.oid, oid::kBytea);
}

}  // namespace

Oid RoutineOf(const Registry& registry, const Type& type, TypeRoutine routine) {
  return registry.FindListed(RoutinePrefix(type) + kRoutineSuffixes[Raw(routine)]).front()->oid;
}

void RegisterUncallableFunctions(Registry& registry) {
  AddTypeRoutines(registry, "array_", BuiltinType(oid::kAnyArray), true);
  AddTypeRoutines(registry, "record_", BuiltinType(oid::kRecord), true);
  AddTypeRoutines(registry, "domain_", BuiltinType(oid::kAny), true);
  AddTypeRoutines(registry, "enum_", BuiltinType(oid::kAnyEnum), false);
  const auto add = [&](const Type& type) {
    AddTypeRoutines(registry, RoutinePrefix(type), type, type.typmod_rules != nullptr);
  };
  for (const Type& type : BuiltinTypes()) add(type);
  for (const Type* type : registry.extension_types()) add(*type);
  // The executor carries it out itself.
  registry.AddUncallable({.schema = "pg_catalog",
                          .name = std::string(kSuppressRedundantUpdatesName),
                          .result = oid::kTrigger,
                          .volatility = Volatility::kVolatile});
}

Oid SchemaOf(const Function& function) {
  return function.schema == "information_schema" ? kInformationSchema : kCatalogSchema;
}

}  // namespace throngdb::system
