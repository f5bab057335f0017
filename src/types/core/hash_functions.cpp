// hashtext and its kin, with PostgreSQL's numbers. Applications derive the keys of advisory locks
// and the numbers of shards from them.

#include <string>
#include <string_view>

#include "types/core/builtin.h"
#include "types/core/stable_hash.h"
#include "types/core/support.h"
#include "types/records/record.h"
#include "types/time/calendar.h"

namespace throngdb::builtin {
namespace {

uint64_t HashAsPostgres(Value value, const Type& declared, uint64_t seed, Context& context);

uint64_t HashNext(uint64_t hash, Value part, const Type& type, uint64_t seed, Context& context) {
  return hash * 31 + (part.is_null() ? 0 : HashAsPostgres(part, type, seed, context));
}

uint64_t HashWordAsPostgres(int64_t word, uint64_t seed) {
  return StableHashOf(Value::Int(word), kIntegerOrdering, seed);
}

// Partitions place some of these types by other bytes, so each is laid out here as PostgreSQL does.
uint64_t HashAsPostgres(Value value, const Type& declared, uint64_t seed, Context& context) {
  const Type& type = context.types->BaseTypeOf(declared.oid);
  std::string bytes;
  if (type.oid == oid::kOidVector) {
    for (const Value each : ArrayView(value).Elements(*context.arena))
      bytes += BytesOf(static_cast<Oid>(each.AsInt()));
    return StableHash(bytes, seed);
  }
  if (type.is_array()) {
    uint64_t hash = 1;
    for (const Value each : ArrayView(value).Elements(*context.arena))
      hash = HashNext(hash, each, context.TypeOf(type.element), seed, context);
    return hash;
  }
  if (type.is_row()) {
    uint64_t hash = 0;
    for (const RecordField& field : ExpandRecord(value, context))
      hash = HashNext(hash, field.value, *field.type, seed, context);
    return hash;
  }
  if (type.oid == oid::kTimeTz) {
    const TimeTz time = TimeTz::From(value);
    return HashWordAsPostgres(time.time, seed) ^ HashWordAsPostgres(-time.offset, seed);
  }
  if (type.codec == &kInetCodec) {
    type.Send(value, context, bytes);
    return StableHash(bytes.erase(2, 2), seed);  // The family, the prefix and the address.
  }
  if (type.oid == oid::kTid) {
    const auto row = static_cast<RowId>(value.AsInt());
    const uint32_t page = Raw(PageOf(row));
    const uint16_t halves[] = {static_cast<uint16_t>(page >> 16), static_cast<uint16_t>(page),
                               static_cast<uint16_t>(SlotOf(row))};
    return StableHash(BytesOf(halves), seed);
  }
  if (type.oid == oid::kChar || type.oid == oid::kXid || type.oid == oid::kCid)
    return HashWordAsPostgres(value.AsInt(), seed);
  if (type.kind == TypeKind::kEnum || type.codec == &kJsonbCodec || type.codec == &kAclItemCodec ||
      type.codec == &kBitCodec) {
    throw Unsupported(fmt::format("a hash function for type {}", type.sql_name));
  }
  return StableHashOf(value, OrderingOf(type), seed);
}

Value HashToInt4(const Call& call) {
  return Value::Int(static_cast<int32_t>(HashAsPostgres(call[0], call.TypeOf(0), 0, call.context)));
}

Value HashToInt8(const Call& call) {
  return Value::Int(HashAsPostgres(call[0], call.TypeOf(0), call.Int(1), call.context));
}

// Rows, indexes, checks and partitions of a database of format 1 may depend on the numbers of then.
Value HashText(const Call& call) {
  if (!call.context.types->keeps_first_text_hash()) return HashToInt4(call);
  return Value::Int(static_cast<int32_t>(HashBytes(call.Bytes(0))));
}

Value HashTextExtended(const Call& call) {
  if (!call.context.types->keeps_first_text_hash()) return HashToInt8(call);
  return Value::Int(CombineHashes(HashBytes(call.Bytes(0)), call.Int(1)));
}

constexpr FunctionEntry kTextHashFunctions[] = {
    {"hashtext(text) int4", HashText},
    {"hashtextextended(text, int8) int8", HashTextExtended},
};

struct HashedType {
  std::string_view function;
  std::string_view type;
};

constexpr HashedType kHashedTypes[] = {
    {"hashint2", "int2"},
    {"hashint4", "int4"},
    {"hashint8", "int8"},
    {"hashfloat4", "float4"},
    {"hashfloat8", "float8"},
    {"hashoid", "oid"},
    {"hashchar", "char"},
    {"hashname", "name"},
    {"hashbpchar", "bpchar"},
    {"hashoidvector", "oidvector"},
    {"hashinet", "inet"},
    {"hashtid", "tid"},
    {"hashenum", "anyenum"},
    {"hash_numeric", "numeric"},
    {"hash_array", "anyarray"},
    {"hash_record", "record"},
    {"hash_aclitem", "aclitem"},
    {"time_hash", "time"},
    {"timetz_hash", "timetz"},
    {"timestamp_hash", "timestamp"},
    {"interval_hash", "interval"},
    {"uuid_hash", "uuid"},
    {"pg_lsn_hash", "pg_lsn"},
    {"jsonb_hash", "jsonb"},
    {"hashbytea", "bytea"},
    {"hashdate", "date"},
    {"hashbool", "bool"},
    {"hashxid", "xid"},
    {"hashxid8", "xid8"},
    {"hashcid", "cid"},
    {"timestamptz_hash", "timestamptz"},
};

}  // namespace

void AddHashFunctions(Registry& registry) {
  registry.Add(kTextHashFunctions);
  for (const auto& [function, type] : kHashedTypes) {
    const char* joint = function.find('_') == std::string_view::npos ? "" : "_";
    const std::string plain = fmt::format("{}({}) int4", function, type);
    const std::string seeded = fmt::format("{}{}extended({}, int8) int8", function, joint, type);
    const FunctionEntry entries[] = {{plain.c_str(), HashToInt4}, {seeded.c_str(), HashToInt8}};
    registry.Add(entries);
  }
}

}  // namespace throngdb::builtin
