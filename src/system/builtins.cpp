#include "system/builtins.h"

#include <algorithm>
#include <map>

namespace throngdb::system {
namespace {

constexpr OperatorClass kOperatorClasses[] = {
    {10000, 10001, 397, 627, "array_ops", oid::kAnyArray, true},
    {10002, 0, 423, 0, "bit_ops", oid::kBit, true},
    {10003, 10048, 424, 2222, "bool_ops", oid::kBool, true},
    {10004, 10005, 426, 427, "bpchar_ops", oid::kBpchar, true},
    {4219, 10058, 2097, 2231, "bpchar_pattern_ops", oid::kBpchar, false},
    {10006, 10049, 428, 2223, "bytea_ops", oid::kBytea, true},
    {10007, 10008, 429, 431, "char_ops", oid::kChar, true},
    {10009, 10010, 1974, 1975, "cidr_ops", oid::kInet, false},
    {3122, 10011, 434, 435, "date_ops", oid::kDate, true},
    {10069, 10070, 3522, 3523, "enum_ops", oid::kAnyEnum, true},
    {10012, 10013, 1970, 1971, "float4_ops", oid::kFloat4, true},
    {3123, 10014, 1970, 1971, "float8_ops", oid::kFloat8, true},
    {10015, 10016, 1974, 1975, "inet_ops", oid::kInet, true},
    {1979, 10019, 1976, 1977, "int2_ops", oid::kInt2, true},
    {1978, 10020, 1976, 1977, "int4_ops", oid::kInt4, true},
    {3124, 10021, 1976, 1977, "int8_ops", oid::kInt8, true},
    {10022, 10023, 1982, 1983, "interval_ops", oid::kInterval, true},
    {10088, 10089, 4033, 4034, "jsonb_ops", oid::kJsonb, true},
    {10028, 10029, 1994, 1995, "name_ops", oid::kName, true},
    {3125, 10030, 1988, 1998, "numeric_ops", oid::kNumeric, true},
    {1981, 10031, 1989, 1990, "oid_ops", oid::kOid, true},
    {10032, 10033, 1991, 1992, "oidvector_ops", oid::kOidVector, true},
    {10067, 10068, 3253, 3254, "pg_lsn_ops", oid::kPgLsn, true},
    {10034, 10035, 2994, 6194, "record_ops", oid::kRecord, true},
    {3126, 10037, 1994, 1995, "text_ops", oid::kText, true},
    {4217, 10056, 2095, 2229, "text_pattern_ops", oid::kText, false},
    {10050, 10055, 2789, 2227, "tid_ops", oid::kTid, true},
    {10038, 10039, 1996, 1997, "time_ops", oid::kTime, true},
    {3128, 10046, 434, 2040, "timestamp_ops", oid::kTimestamp, true},
    {3127, 10040, 434, 1999, "timestamptz_ops", oid::kTimestampTz, true},
    {10041, 10042, 2000, 2001, "timetz_ops", oid::kTimeTz, true},
    {10065, 10066, 2968, 2969, "uuid_ops", oid::kUuid, true},
    {10043, 0, 2002, 0, "varbit_ops", oid::kVarbit, true},
    {10044, 10045, 1994, 1995, "varchar_ops", oid::kText, false},
    {4218, 10057, 2095, 2229, "varchar_pattern_ops", oid::kText, false},
    {10053, 10052, 5067, 5032, "xid8_ops", oid::kXid8, true},
};

constexpr Oid kFirstRoutineOid = 15000;

// What the names of a type's routines start with.
std::string RoutinePrefix(const Type& type) {
  constexpr std::string_view kJoined[] = {
      "bool",   "bytea",   "char",    "name",   "int2",    "int4",       "int8",
      "text",   "oid",     "tid",     "xid",    "xid8",    "cid",        "float4",
      "float8", "unknown", "aclitem", "bpchar", "varchar", "int2vector", "oidvector"};
  if (type.is_domain() && type.base != oid::kCitext) return "domain_";
  if (BuiltinType(type.representation).oid == oid::kCitext) return "citext";
  if (type.kind == TypeKind::kEnum) return "enum_";
  if (type.kind == TypeKind::kComposite) return "record_";
  if (type.name.starts_with("reg") && type.oid < kFirstUserOid) return type.name;
  if (type.oid < kFirstUserOid && std::ranges::find(kJoined, type.name) != std::end(kJoined))
    return type.name;
  return type.is_array() ? "array_" : type.name + '_';
}

class Routines {
 public:
  Routines() {
    Add("array_", oid::kAnyArray, true);
    Add("record_", oid::kRecord, true);
    Add("domain_", oid::kAny, true);
    Add("enum_", oid::kAnyEnum, false);
    for (const Type& type : BuiltinTypes())
      Add(RoutinePrefix(type), type.oid, type.typmod_rules != nullptr);
  }

  const std::vector<Function>& all() const { return functions_; }
  Oid First(const std::string& prefix) const { return first_.at(prefix); }

  const Function* Find(std::string_view name) const {
    const auto found = std::ranges::find(functions_, name, &Function::name);
    return found == functions_.end() ? nullptr : &*found;
  }

 private:
  void Add(const std::string& prefix, Oid type, bool takes_typmod) {
    if (!first_.emplace(prefix, kFirstRoutineOid + functions_.size()).second) return;
    const auto add = [&](const char* suffix, Oid argument, Oid result, bool reads) {
      Function& function = functions_.emplace_back();
      function.oid = kFirstRoutineOid + functions_.size() - 1;
      function.schema = "pg_catalog";
      function.name = prefix + suffix;
      function.parameters.push_back({.type = argument});
      if (reads && takes_typmod) {
        function.parameters.push_back({.type = oid::kOid});
        function.parameters.push_back({.type = oid::kInt4});
      }
      function.result = result;
    };
    add("in", oid::kCstring, type, true);
    add("out", type, oid::kCstring, false);
    add("recv", oid::kInternal, type, true);
    add("send", type, oid::kBytea, false);
  }

  std::vector<Function> functions_;
  std::map<std::string, Oid> first_;
};

// The executor carries it out itself.
const Function& BuiltinTrigger() {
  static const Function function{.oid = kSuppressRedundantUpdates,
                                 .schema = "pg_catalog",
                                 .name = std::string(kSuppressRedundantUpdatesName),
                                 .result = oid::kTrigger,
                                 .volatility = Volatility::kVolatile};
  return function;
}

const Routines& TypeRoutines() {
  static const Routines routines;
  return routines;
}

}  // namespace

Oid MethodOf(const Index& index) {
  if (index.is_inverted()) return kGinMethod;
  return index.method == "hash" ? kHashMethod : kBtreeMethod;
}

std::span<const OperatorClass> OperatorClasses() { return kOperatorClasses; }

Oid OperatorClassOf(const CatalogView& catalog, const Index& index, const KeyColumn& key) {
  if (index.is_inverted()) return kGinClasses[Raw(key.terms)].oid;
  const Type& base = catalog.BaseTypeOf(key.type);
  Oid type = base.is_array() && base.oid != oid::kOidVector ? oid::kAnyArray
                                                            : BuiltinType(base.representation).oid;
  if (type == oid::kVarchar || type == oid::kCitext) type = oid::kText;
  if (type == oid::kCidr) type = oid::kInet;
  if (base.ordering == BuiltinType(oid::kOid).ordering && base.name.starts_with("reg"))
    type = oid::kOid;
  for (const OperatorClass& known : kOperatorClasses) {
    if (key.operator_class.empty() ? known.is_default && known.type == type
                                   : known.name == key.operator_class) {
      return MethodOf(index) == kHashMethod ? known.hash_oid : known.btree_oid;
    }
  }
  return 0;
}

Oid RoutineOf(const Type& type, TypeRoutine routine) {
  return TypeRoutines().First(RoutinePrefix(type)) + static_cast<Oid>(routine);
}

const Function* FindFunction(const Registry& registry, Oid function) {
  if (function == kSuppressRedundantUpdates) return &BuiltinTrigger();
  const std::vector<Function>& routines = TypeRoutines().all();
  const Oid position = function - kFirstRoutineOid;
  return position < routines.size() ? &routines[position] : registry.Find(function);
}

std::vector<const Function*> FindFunctions(const Registry& registry, std::string_view name) {
  if (const Function* routine = TypeRoutines().Find(name)) return {routine};
  const std::span<const Function* const> registered = registry.Find(name);
  std::vector<const Function*> found(registered.begin(), registered.end());
  if (name == BuiltinTrigger().name) found.push_back(&BuiltinTrigger());
  return found;
}

std::vector<const Function*> AllFunctions(const Registry& registry) {
  std::vector<const Function*> all = {&BuiltinTrigger()};
  // Some send routines can be called, and so are in the registry too.
  for (const Function& function : registry.functions()) {
    if (!function.name.ends_with("send")) all.push_back(&function);
  }
  for (const Function& routine : TypeRoutines().all()) all.push_back(&routine);
  return all;
}

Oid SchemaOf(const Function& function) {
  return function.schema == "information_schema" ? kInformationSchema : kCatalogSchema;
}

}  // namespace throngdb::system
