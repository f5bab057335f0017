// The table of built-in types.

#include <array>
#include <unordered_map>
#include <vector>

#include "base/check.h"
#include "types/core/builtin.h"
#include "types/strings/caseless.h"

namespace throngdb::builtin {
namespace {

struct TypeEntry {
  Oid oid;
  Oid array;
  const char* name;
  const char* sql_name;  // Null if it is the same.
  char category;
  uint8_t width;
  int16_t length;
  const Codec* codec;
  const Ordering* ordering = nullptr;
  const TypmodRules* typmod_rules = nullptr;
};

// clang-format off
constexpr TypeEntry kTypes[] = {
    {oid::kBool, 1000, "bool", "boolean", 'B', 1, 1, &kBoolCodec, &kWordOrdering},
    {oid::kInt2, 1005, "int2", "smallint", 'N', 2, 2, &kIntegerCodec, &kIntegerOrdering},
    {oid::kInt4, 1007, "int4", "integer", 'N', 4, 4, &kIntegerCodec, &kIntegerOrdering},
    {oid::kInt8, 1016, "int8", "bigint", 'N', 8, 8, &kIntegerCodec, &kIntegerOrdering},
    {oid::kFloat4, 1021, "float4", "real", 'N', 8, 4, &kFloatCodec, &kFloatOrdering},
    {oid::kFloat8, 1022, "float8", "double precision", 'N', 8, 8, &kFloatCodec, &kFloatOrdering},
    {oid::kNumeric, 1231, "numeric", nullptr, 'N', 0, -1, &kNumericCodec, &kNumericOrdering, &kNumericTypmod},

    {oid::kText, 1009, "text", nullptr, 'S', 0, -1, &kTextCodec, &kTextOrdering},
    {oid::kVarchar, 1015, "varchar", "character varying", 'S', 0, -1, &kTextCodec, &kTextOrdering, &kVarcharTypmod},
    {oid::kBpchar, 1014, "bpchar", "character", 'S', 0, -1, &kTextCodec, &kBpcharOrdering, &kBpcharTypmod},
    {oid::kName, 1003, "name", nullptr, 'S', 0, 64, &kNameCodec, &kTextOrdering},
    {oid::kChar, 1002, "char", "\"char\"", 'Z', 1, 1, &kCharCodec, &kUnsignedOrdering},
    {oid::kBytea, 1001, "bytea", nullptr, 'U', 0, -1, &kByteaCodec, &kByteaOrdering},
    {oid::kBit, 1561, "bit", nullptr, 'V', 0, -1, &kBitCodec, &kTextOrdering, &kBitTypmod},
    {oid::kVarbit, 1563, "varbit", "bit varying", 'V', 0, -1, &kBitCodec, &kTextOrdering, &kVarbitTypmod},

    {oid::kDate, 1182, "date", nullptr, 'D', 4, 4, &kDateCodec, &kDateOrdering},
    {oid::kTime, 1183, "time", "time without time zone", 'D', 8, 8, &kTimeCodec, &kWordOrdering, &kTimeTypmod},
    {oid::kTimeTz, 1270, "timetz", "time with time zone", 'D', 0, 12, &kTimeTzCodec, &kTimeTzOrdering, &kTimeTzTypmod},
    {oid::kTimestamp, 1115, "timestamp", "timestamp without time zone", 'D', 8, 8, &kTimestampCodec, &kTimestampOrdering, &kTimeTypmod},
    {oid::kTimestampTz, 1185, "timestamptz", "timestamp with time zone", 'D', 8, 8, &kTimestampCodec, &kTimestampTzOrdering, &kTimeTypmod},
    {oid::kInterval, 1187, "interval", nullptr, 'T', 0, 16, &kIntervalCodec, &kIntervalOrdering, &kIntervalTypmod},

    {oid::kUuid, 2951, "uuid", nullptr, 'U', 0, 16, &kUuidCodec, &kByteaOrdering},
    {oid::kJson, 199, "json", nullptr, 'U', 0, -1, &kJsonCodec},
    {oid::kJsonb, 3807, "jsonb", nullptr, 'U', 0, -1, &kJsonbCodec, &kJsonbOrdering},
    {oid::kJsonPath, 4073, "jsonpath", nullptr, 'U', 0, -1, &kJsonPathCodec},
    {oid::kInet, 1041, "inet", nullptr, 'I', 0, -1, &kInetCodec, &kInetOrdering},
    {oid::kCidr, 651, "cidr", nullptr, 'I', 0, -1, &kInetCodec, &kInetOrdering},

    {oid::kOid, 1028, "oid", nullptr, 'N', 8, 4, &kOidCodec, &kWordOrdering},
    {oid::kRegproc, 1008, "regproc", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegprocedure, 2207, "regprocedure", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegoper, 2208, "regoper", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegoperator, 2209, "regoperator", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegclass, 2210, "regclass", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegtype, 2211, "regtype", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegnamespace, 4090, "regnamespace", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegrole, 4097, "regrole", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kRegcollation, 4192, "regcollation", nullptr, 'N', 8, 4, &kRegCodec, &kWordOrdering},
    {oid::kTid, 1010, "tid", nullptr, 'U', 8, 6, &kTidCodec, &kWordOrdering},
    {oid::kXid, 1011, "xid", nullptr, 'U', 8, 4, &kXidCodec, &kWordOrdering},
    {oid::kCid, 1012, "cid", nullptr, 'U', 8, 4, &kXidCodec, &kWordOrdering},
    {oid::kXid8, 271, "xid8", nullptr, 'U', 8, 8, &kXidCodec, &kUnsignedOrdering},
    {oid::kPgLsn, 3221, "pg_lsn", nullptr, 'U', 8, 8, &kLsnCodec, &kUnsignedOrdering},
    {oid::kInt2Vector, 1006, "int2vector", nullptr, 'A', 0, -1, &kVectorCodec, &kArrayOrdering},
    {oid::kOidVector, 1013, "oidvector", nullptr, 'A', 0, -1, &kVectorCodec, &kArrayOrdering},
    {oid::kAclItem, 1034, "aclitem", nullptr, 'U', 0, 12, &kAclItemCodec, &kTextOrdering},
    {oid::kPgNodeTree, 0, "pg_node_tree", nullptr, 'Z', 0, -1, &kTextCodec, &kTextOrdering},

    {oid::kRefcursor, 2201, "refcursor", nullptr, 'U', 0, -1, &kTextCodec},
    {oid::kUnknown, 0, "unknown", nullptr, 'X', 0, -2, &kTextCodec, &kTextOrdering},
    {oid::kCstring, 1263, "cstring", nullptr, 'P', 0, -2, &kTextCodec},
    {oid::kRecord, 2287, "record", nullptr, 'P', 0, -1, &kRecordCodec, &kRecordOrdering},
    {oid::kVoid, 0, "void", nullptr, 'P', 4, 4, &kVoidCodec},
    {oid::kTrigger, 0, "trigger", nullptr, 'P', 4, 4, &kPseudoCodec},
    {oid::kInternal, 0, "internal", nullptr, 'P', 8, 8, &kPseudoCodec},
    {oid::kAny, 0, "any", "\"any\"", 'P', 4, 4, &kPseudoCodec},
    {oid::kAnyElement, 0, "anyelement", nullptr, 'P', 4, 4, &kPseudoCodec},
    {oid::kAnyNonArray, 0, "anynonarray", nullptr, 'P', 4, 4, &kPseudoCodec},
    {oid::kAnyArray, 0, "anyarray", nullptr, 'P', 0, -1, &kArrayCodec, &kArrayOrdering},
    {oid::kAnyEnum, 0, "anyenum", nullptr, 'P', 8, 4, &kPseudoCodec, &kWordOrdering},
    {oid::kAnyCompatible, 0, "anycompatible", nullptr, 'P', 4, 4, &kPseudoCodec},
    {oid::kAnyCompatibleNonArray, 0, "anycompatiblenonarray", nullptr, 'P', 4, 4, &kPseudoCodec},
    {oid::kAnyCompatibleArray, 0, "anycompatiblearray", nullptr, 'P', 0, -1, &kPseudoCodec},
};
// clang-format on

constexpr Oid kPreferred[] = {oid::kBool,        oid::kText,     oid::kOid,  oid::kFloat8,
                              oid::kTimestampTz, oid::kInterval, oid::kInet, oid::kVarbit};

constexpr Oid kOidLimit = oid::kAnyCompatibleNonArray + 1;

Type MakeType(const TypeEntry& entry) {
  Type type;
  type.oid = entry.oid;
  type.name = entry.name;
  type.sql_name = entry.sql_name != nullptr ? entry.sql_name : entry.name;
  type.category = static_cast<TypeCategory>(entry.category);
  if (type.category == TypeCategory::kPseudo || type.category == TypeCategory::kUnknown) {
    type.kind = TypeKind::kPseudo;
  }
  for (const Oid preferred : kPreferred) type.preferred |= preferred == entry.oid;
  type.width = entry.width;
  type.length = entry.length;
  if (entry.oid == oid::kInt2Vector) type.element = oid::kInt2;
  if (entry.oid == oid::kOidVector) type.element = oid::kOid;
  type.array = entry.array;
  if (type.category == TypeCategory::kString || entry.oid == oid::kPgNodeTree) {
    type.collation = entry.oid == oid::kName ? oid::kCCollation : oid::kDefaultCollation;
  }
  type.representation = entry.oid;
  type.codec = entry.codec;
  type.ordering = entry.ordering;
  type.typmod_rules = entry.typmod_rules;
  return type;
}

struct TypeTable {
  TypeTable() {
    for (const TypeEntry& entry : kTypes) {
      types.push_back(MakeType(entry));
      if (entry.array == oid::kNone) continue;
      Type array = MakeArrayType(entry.array, std::string("_") + entry.name, types.back());
      array.representation = array.oid;
      if (array.oid == oid::kRecordArray) {
        array.kind = TypeKind::kPseudo;
        array.category = TypeCategory::kPseudo;
      }
      types.push_back(std::move(array));
    }
    for (const Type& type : types) {
      by_oid.at(type.oid) = &type;
      by_name[type.name] = &type;
    }
    representations = by_oid;
    for (size_t i = 0; i < caseless.size(); ++i) {
      caseless[i] = MakeType({kCaselessRepresentations[i], oid::kNone, "caseless text", nullptr,
                              'S', 0, -1, &kTextCodec, &kCaselessOrderings[i]});
      representations.at(caseless[i].oid) = &caseless[i];
    }
  }

  std::vector<Type> types;
  std::array<Type, std::size(kCaselessRepresentations)> caseless;
  std::array<const Type*, kOidLimit> by_oid{};
  std::array<const Type*, kOidLimit> representations{};  // Also those that SQL cannot name.
  std::unordered_map<std::string_view, const Type*> by_name;
};

const TypeTable& Table() {
  static const TypeTable table;
  return table;
}

}  // namespace
}  // namespace throngdb::builtin

namespace throngdb::inline types_layer {

const Type* FindBuiltinType(Oid type) {
  return type < builtin::kOidLimit ? builtin::Table().by_oid[type] : nullptr;
}

const Type* FindBuiltinType(std::string_view name) {
  const auto& by_name = builtin::Table().by_name;
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

const Type& BuiltinType(Oid type) {
  const Type* found = type < builtin::kOidLimit ? builtin::Table().representations[type] : nullptr;
  THRONG_CHECK(found != nullptr);
  return *found;
}

std::span<const Type> BuiltinTypes() { return builtin::Table().types; }

}  // namespace throngdb::inline types_layer
