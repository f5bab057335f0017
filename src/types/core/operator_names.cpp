// The functions behind PostgreSQL's operators, its order and its binary forms. Schemas call them
// where a symbol cannot stand, as in CREATE AGGREGATE.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/registry.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

struct OperatorName {
  std::string_view function;
  std::string_view symbol;
  Oid left;                // None for a prefix operator.
  Oid right = oid::kNone;  // Any, if none.
};

constexpr OperatorName kOperatorNames[] = {
    {"json_array_element", "->", oid::kJson, oid::kInt4},
    {"json_array_element_text", "->>", oid::kJson, oid::kInt4},
    {"json_object_field", "->", oid::kJson, oid::kText},
    {"json_object_field_text", "->>", oid::kJson, oid::kText},
    {"jsonb_array_element", "->", oid::kJsonb, oid::kInt4},
    {"jsonb_array_element_text", "->>", oid::kJsonb, oid::kInt4},
    {"jsonb_object_field", "->", oid::kJsonb, oid::kText},
    {"jsonb_object_field_text", "->>", oid::kJsonb, oid::kText},
    {"jsonb_delete", "-", oid::kJsonb},
    {"jsonb_delete_path", "#-", oid::kJsonb},
    {"arraycontains", "@>", oid::kAnyArray},
    {"arraycontained", "<@", oid::kAnyArray},
    {"arrayoverlap", "&&", oid::kAnyArray},
    {"textlike", "~~", oid::kText, oid::kText},
    {"texticlike", "~~*", oid::kText, oid::kText},
    {"textregexeq", "~", oid::kText, oid::kText},
    {"texticregexeq", "~*", oid::kText, oid::kText},
    {"numeric_add", "+", oid::kNumeric, oid::kNumeric},
    {"numeric_mul", "*", oid::kNumeric, oid::kNumeric},
    {"numeric_sub", "-", oid::kNumeric, oid::kNumeric},
    {"numeric_div", "/", oid::kNumeric, oid::kNumeric},
    {"numeric_mod", "%", oid::kNumeric, oid::kNumeric},
    {"numeric_power", "^", oid::kNumeric, oid::kNumeric},
    {"numeric_uminus", "-", oid::kNone, oid::kNumeric},
    {"numeric_abs", "@", oid::kNone, oid::kNumeric},
    {"texteq", "=", oid::kText, oid::kText},
    {"textne", "<>", oid::kText, oid::kText},
    {"text_lt", "<", oid::kText, oid::kText},
    {"text_le", "<=", oid::kText, oid::kText},
    {"text_gt", ">", oid::kText, oid::kText},
    {"text_ge", ">=", oid::kText, oid::kText},
    {"textnlike", "!~~", oid::kText, oid::kText},
    {"like", "~~", oid::kText, oid::kText},
    {"notlike", "!~~", oid::kText, oid::kText},
    {"byteacat", "||", oid::kBytea, oid::kBytea},
    {"bitcat", "||", oid::kVarbit, oid::kVarbit},
    {"bitand", "&", oid::kBit, oid::kBit},
    {"bitor", "|", oid::kBit, oid::kBit},
    {"bitxor", "#", oid::kBit, oid::kBit},
    {"interval_pl", "+", oid::kInterval, oid::kInterval},
    {"interval_mi", "-", oid::kInterval, oid::kInterval},
    {"interval_mul", "*", oid::kInterval, oid::kFloat8},
    {"interval_div", "/", oid::kInterval, oid::kFloat8},
    {"interval_um", "-", oid::kNone, oid::kInterval},
    {"date_pli", "+", oid::kDate, oid::kInt4},
    {"date_mii", "-", oid::kDate, oid::kInt4},
    {"date_mi", "-", oid::kDate, oid::kDate},
    {"timestamp_mi", "-", oid::kTimestamp, oid::kTimestamp},
    {"timestamp_pl_interval", "+", oid::kTimestamp, oid::kInterval},
    {"timestamp_mi_interval", "-", oid::kTimestamp, oid::kInterval},
    {"timestamptz_mi", "-", oid::kTimestampTz, oid::kTimestampTz},
    {"timestamptz_pl_interval", "+", oid::kTimestampTz, oid::kInterval},
    {"timestamptz_mi_interval", "-", oid::kTimestampTz, oid::kInterval},
};

// Each of these names starts those of a type's functions.
struct NamedType {
  Oid type;
  std::string_view operators;  // As in int4eq and int4pl.
  std::string_view compare;    // As in btint4cmp.
  std::string_view extremes;   // As in int4larger.
  std::string_view send;       // As in int4send.
};

constexpr NamedType kNamedTypes[] = {
    {oid::kBool, "bool", "btbool", "", "bool"},
    {oid::kInt2, "int2", "btint2", "int2", "int2"},
    {oid::kInt4, "int4", "btint4", "int4", "int4"},
    {oid::kInt8, "int8", "btint8", "int8", "int8"},
    {oid::kFloat4, "float4", "btfloat4", "float4", "float4"},
    {oid::kFloat8, "float8", "btfloat8", "float8", "float8"},
    {oid::kNumeric, "numeric_", "numeric_", "numeric_", "numeric_"},
    {oid::kText, "", "bttext", "text_", "text"},
    {oid::kName, "name", "btname", "", "name"},
    {oid::kChar, "char", "btchar", "", "char"},
    {oid::kBytea, "bytea", "bytea", "bytea_", "bytea"},
    {oid::kBit, "bit", "bit", "", "bit_"},
    {oid::kVarbit, "varbit", "varbit", "", "varbit_"},
    {oid::kOid, "oid", "btoid", "oid", "oid"},
    {oid::kTid, "tid", "bttid", "tid", "tid"},
    {oid::kXid8, "xid8", "xid8", "xid8_", "xid8"},
    {oid::kDate, "date_", "date_", "date_", "date_"},
    {oid::kTime, "time_", "time_", "time_", "time_"},
    {oid::kTimeTz, "timetz_", "timetz_", "timetz_", "timetz_"},
    {oid::kTimestamp, "timestamp_", "timestamp_", "timestamp_", "timestamp_"},
    {oid::kTimestampTz, "timestamptz_", "timestamptz_", "timestamptz_", "timestamptz_"},
    {oid::kInterval, "interval_", "interval_", "interval_", "interval_"},
    {oid::kUuid, "uuid_", "uuid_", "", "uuid_"},
    {oid::kInet, "network_", "network_", "network_", "inet_"},
};

struct OperatorEnding {
  std::string_view ending;
  std::string_view symbol;
  bool is_prefix = false;
};

constexpr OperatorEnding kComparisonEndings[] = {{"eq", "="},  {"ne", "<>"}, {"lt", "<"},
                                                 {"le", "<="}, {"gt", ">"},  {"ge", ">="}};

// Of integers and floats.
constexpr OperatorEnding kArithmeticEndings[] = {
    {"pl", "+"},       {"mi", "-"},        {"mul", "*"},      {"div", "/"},
    {"mod", "%"},      {"and", "&"},       {"or", "|"},       {"xor", "#"},
    {"um", "-", true}, {"abs", "@", true}, {"not", "~", true}};

Value CompareByType(const Call& call) {
  const Ordering& ordering = OrderingOf(call.TypeOf(0));
  const int order = &ordering == &kTextOrdering && call.site.collation != oid::kNone
                        ? CompareCollated(call.Bytes(0), call.Bytes(1), call.site.collation)
                        : ordering.compare(call[0], call[1]);
  return Value::Int(ThreeWay(order, 0));
}

Value LargerByType(const Call& call) { return call[CompareByType(call).AsInt() > 0 ? 0 : 1]; }
Value SmallerByType(const Call& call) { return call[CompareByType(call).AsInt() < 0 ? 0 : 1]; }

Value BinaryForm(const Call& call) {
  std::string bytes;
  call.TypeOf(0).Send(call[0], call.context, bytes);
  return call.Copy(bytes);
}

void AddOperatorName(Registry& registry, const OperatorName& name) {
  for (const Function* known : registry.Find(name.symbol)) {
    const std::vector<Parameter>& operands = known->parameters;
    if ((operands.size() == 2 ? operands[0].type : oid::kNone) != name.left ||
        (name.right != oid::kNone && operands.back().type != name.right))
      continue;
    Function function = *known;
    function.name = name.function;
    function.is_operator = false;
    function.comparison = Comparison::kNone;
    function.index_test = IndexTest::kNone;
    registry.Add(std::move(function));
  }
}

void AddFunctionsOfType(Registry& registry, const NamedType& named) {
  const auto add_operators = [&](std::span<const OperatorEnding> endings) {
    for (const auto& [ending, symbol, is_prefix] : endings) {
      AddOperatorName(registry, {std::string(named.operators).append(ending), symbol,
                                 is_prefix ? oid::kNone : named.type, named.type});
    }
  };
  const Type& type = BuiltinType(named.type);
  if (!named.operators.empty()) add_operators(kComparisonEndings);
  if (type.codec == &kIntegerCodec || type.codec == &kFloatCodec) add_operators(kArithmeticEndings);

  const auto add = [&](const std::string& signature, ScalarFunction body) {
    const FunctionEntry entry(signature.c_str(), body);
    registry.Add(std::span(&entry, 1));
  };
  add(fmt::format("{0}cmp({1}, {1}) int4", named.compare, type.name), CompareByType);
  add(fmt::format("{}send({}) bytea{}", named.send, type.name,
                  type.codec->send == SendText ? " stable" : ""),
      BinaryForm);
  if (named.extremes.empty()) return;
  add(fmt::format("{0}larger({1}, {1}) $1", named.extremes, type.name), LargerByType);
  add(fmt::format("{0}smaller({1}, {1}) $1", named.extremes, type.name), SmallerByType);
}

}  // namespace

void AddOperatorNames(Registry& registry) {
  for (const OperatorName& name : kOperatorNames) AddOperatorName(registry, name);
  for (const NamedType& named : kNamedTypes) AddFunctionsOfType(registry, named);
}

}  // namespace throngdb::builtin
