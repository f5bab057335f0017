#include "indexes/index_method.h"

namespace throngdb::inline indexes_layer {
namespace {

// The order is the type's own, so a row gives only the names and numbers that clients see.
constexpr OperatorClass kBtreeClasses[] = {
    {&kBtreeMethod, 10000, 397, "array_ops", oid::kAnyArray},
    {&kBtreeMethod, 10002, 423, "bit_ops", oid::kBit},
    {&kBtreeMethod, 10003, 424, "bool_ops", oid::kBool},
    {&kBtreeMethod, 10004, 426, "bpchar_ops", oid::kBpchar},
    {&kBtreeMethod, 4219, 2097, "bpchar_pattern_ops", oid::kBpchar, false, true},
    {&kBtreeMethod, 10006, 428, "bytea_ops", oid::kBytea},
    {&kBtreeMethod, 10007, 429, "char_ops", oid::kChar},
    {&kBtreeMethod, 10009, 1974, "cidr_ops", oid::kInet, false},
    {&kBtreeMethod, 3122, 434, "date_ops", oid::kDate},
    {&kBtreeMethod, 10069, 3522, "enum_ops", oid::kAnyEnum},
    {&kBtreeMethod, 10012, 1970, "float4_ops", oid::kFloat4},
    {&kBtreeMethod, 3123, 1970, "float8_ops", oid::kFloat8},
    {&kBtreeMethod, 10015, 1974, "inet_ops", oid::kInet},
    {&kBtreeMethod, 1979, 1976, "int2_ops", oid::kInt2},
    {&kBtreeMethod, 1978, 1976, "int4_ops", oid::kInt4},
    {&kBtreeMethod, 3124, 1976, "int8_ops", oid::kInt8},
    {&kBtreeMethod, 10022, 1982, "interval_ops", oid::kInterval},
    {&kBtreeMethod, 10088, 4033, "jsonb_ops", oid::kJsonb},
    {&kBtreeMethod, 10028, 1994, "name_ops", oid::kName},
    {&kBtreeMethod, 3125, 1988, "numeric_ops", oid::kNumeric},
    {&kBtreeMethod, 1981, 1989, "oid_ops", oid::kOid},
    {&kBtreeMethod, 10032, 1991, "oidvector_ops", oid::kOidVector},
    {&kBtreeMethod, 10067, 3253, "pg_lsn_ops", oid::kPgLsn},
    {&kBtreeMethod, 10034, 2994, "record_ops", oid::kRecord},
    {&kBtreeMethod, 3126, 1994, "text_ops", oid::kText},
    {&kBtreeMethod, 4217, 2095, "text_pattern_ops", oid::kText, false, true},
    {&kBtreeMethod, 10050, 2789, "tid_ops", oid::kTid},
    {&kBtreeMethod, 10038, 1996, "time_ops", oid::kTime},
    {&kBtreeMethod, 3128, 434, "timestamp_ops", oid::kTimestamp},
    {&kBtreeMethod, 3127, 434, "timestamptz_ops", oid::kTimestampTz},
    {&kBtreeMethod, 10041, 2000, "timetz_ops", oid::kTimeTz},
    {&kBtreeMethod, 10065, 2968, "uuid_ops", oid::kUuid},
    {&kBtreeMethod, 10043, 2002, "varbit_ops", oid::kVarbit},
    {&kBtreeMethod, 10044, 1994, "varchar_ops", oid::kText, false},
    {&kBtreeMethod, 4218, 2095, "varchar_pattern_ops", oid::kText, false, true},
    {&kBtreeMethod, 10053, 5067, "xid8_ops", oid::kXid8},
};

constexpr IndexParameter kBtreeParameters[] = {
    {.name = "fillfactor", .min = 10, .max = 100},
    {.name = "deduplicate_items", .is_boolean = true},
};

}  // namespace

constinit const IndexMethod kBtreeMethod = {
    .oid = 403,
    .name = "btree",
    .can_order = true,
    .can_be_unique = true,
    .can_have_several_columns = true,
    .can_include = true,
    .can_cluster = true,
    .parameters = kBtreeParameters,
    .classes = kBtreeClasses,
};

}  // namespace throngdb::inline indexes_layer
