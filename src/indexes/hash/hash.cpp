// A B+tree under another name. Its text is in the order of bytes, which is the cheapest to make.
#include "indexes/index_method.h"

namespace throngdb::inline indexes_layer {
namespace {

constexpr OperatorClass kHashClasses[] = {
    {&kHashMethod, 10059, 2235, "aclitem_ops", oid::kAclItem},
    {&kHashMethod, 10001, 627, "array_ops", oid::kAnyArray},
    {&kHashMethod, 10048, 2222, "bool_ops", oid::kBool},
    {&kHashMethod, 10005, 427, "bpchar_ops", oid::kBpchar},
    {&kHashMethod, 10058, 2231, "bpchar_pattern_ops", oid::kBpchar, false, true},
    {&kHashMethod, 10049, 2223, "bytea_ops", oid::kBytea},
    {&kHashMethod, 10008, 431, "char_ops", oid::kChar},
    {&kHashMethod, 10054, 2226, "cid_ops", oid::kCid},
    {&kHashMethod, 10010, 1975, "cidr_ops", oid::kInet, false},
    {&kHashMethod, 10011, 435, "date_ops", oid::kDate},
    {&kHashMethod, 10070, 3523, "enum_ops", oid::kAnyEnum},
    {&kHashMethod, 10013, 1971, "float4_ops", oid::kFloat4},
    {&kHashMethod, 10014, 1971, "float8_ops", oid::kFloat8},
    {&kHashMethod, 10016, 1975, "inet_ops", oid::kInet},
    {&kHashMethod, 10019, 1977, "int2_ops", oid::kInt2},
    {&kHashMethod, 10020, 1977, "int4_ops", oid::kInt4},
    {&kHashMethod, 10021, 1977, "int8_ops", oid::kInt8},
    {&kHashMethod, 10023, 1983, "interval_ops", oid::kInterval},
    {&kHashMethod, 10089, 4034, "jsonb_ops", oid::kJsonb},
    {&kHashMethod, 10029, 1995, "name_ops", oid::kName},
    {&kHashMethod, 10030, 1998, "numeric_ops", oid::kNumeric},
    {&kHashMethod, 10031, 1990, "oid_ops", oid::kOid},
    {&kHashMethod, 10033, 1992, "oidvector_ops", oid::kOidVector},
    {&kHashMethod, 10068, 3254, "pg_lsn_ops", oid::kPgLsn},
    {&kHashMethod, 10035, 6194, "record_ops", oid::kRecord},
    {&kHashMethod, 10037, 1995, "text_ops", oid::kText},
    {&kHashMethod, 10056, 2229, "text_pattern_ops", oid::kText, false, true},
    {&kHashMethod, 10055, 2227, "tid_ops", oid::kTid},
    {&kHashMethod, 10039, 1997, "time_ops", oid::kTime},
    {&kHashMethod, 10046, 2040, "timestamp_ops", oid::kTimestamp},
    {&kHashMethod, 10040, 1999, "timestamptz_ops", oid::kTimestampTz},
    {&kHashMethod, 10042, 2001, "timetz_ops", oid::kTimeTz},
    {&kHashMethod, 10066, 2969, "uuid_ops", oid::kUuid},
    {&kHashMethod, 10045, 1995, "varchar_ops", oid::kText, false},
    {&kHashMethod, 10057, 2229, "varchar_pattern_ops", oid::kText, false, true},
    {&kHashMethod, 10052, 5032, "xid8_ops", oid::kXid8},
    {&kHashMethod, 10051, 2225, "xid_ops", oid::kXid},
};

constexpr IndexParameter kHashParameters[] = {
    {.name = "fillfactor", .min = 10, .max = 100},
};

}  // namespace

constinit const IndexMethod kHashMethod = {
    .oid = 405,
    .name = "hash",
    .entry_type = oid::kInt4,
    .parameters = kHashParameters,
    .classes = kHashClasses,
};

}  // namespace throngdb::inline indexes_layer
