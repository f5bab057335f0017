// The orderings of plain words and strings, and the comparison operators of every type.

#include <cmath>

#include "types/collations/collation.h"
#include "types/core/builtin.h"
#include "types/core/signature.h"
#include "types/core/support.h"
#include "types/core/value_order.h"

namespace throngdb::builtin {
namespace {

int CompareWords(Value left, Value right) { return ThreeWay(left.AsInt(), right.AsInt()); }
uint64_t HashWord(Value value) { return MixHash(value.AsInt()); }
void AppendWordKey(Value value, std::string& out) { AppendIntegerKey(value.AsInt(), out); }

int CompareUnsigned(Value left, Value right) {
  return ThreeWay<uint64_t>(left.AsInt(), right.AsInt());
}
void AppendUnsignedKey(Value value, std::string& out) { AppendBigEndian(out, value.AsInt()); }

// A number that sorts as the float does: both zeros are one, and NaN is the greatest.
uint64_t FloatRank(Value value) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  if (std::isnan(value.AsFloat())) return UINT64_MAX;
  if (value.AsFloat() == 0) return kSign;
  const auto bits = static_cast<uint64_t>(value.AsInt());
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}
int CompareFloats(Value left, Value right) { return ThreeWay(FloatRank(left), FloatRank(right)); }
uint64_t HashFloat(Value value) { return MixHash(FloatRank(value)); }
void AppendFloatKey(Value value, std::string& out) { AppendBigEndian(out, FloatRank(value)); }

int CompareBytes(Value left, Value right) { return left.AsBytes().compare(right.AsBytes()); }
uint64_t HashString(Value value) { return HashBytes(value.AsBytes()); }
void AppendByteaKey(Value value, std::string& out) { AppendBytesKey(value.AsBytes(), out); }

// Text never holds a zero byte.
void AppendTextKey(Value value, std::string& out) { out.append(value.AsBytes()) += '\0'; }

Value WithoutPadding(Value value) {
  return Value::Bytes(value.AsBytes().substr(0, value.AsBytes().find_last_not_of(' ') + 1));
}
int CompareBpchars(Value left, Value right) {
  return CompareBytes(WithoutPadding(left), WithoutPadding(right));
}
uint64_t HashBpchar(Value value) { return HashString(WithoutPadding(value)); }
void AppendBpcharKey(Value value, std::string& out) { AppendTextKey(WithoutPadding(value), out); }

using Comparer = int (*)(const Call& call);

int ByWord(const Call& call) { return CompareWords(call[0], call[1]); }
int ByFloat(const Call& call) { return CompareFloats(call[0], call[1]); }
int ByBytes(const Call& call) { return CompareBytes(call[0], call[1]); }
int ByNumeric(const Call& call) { return kNumericOrdering.compare(call[0], call[1]); }

int ByText(const Call& call) {
  return CompareCollated(call.Bytes(0), call.Bytes(1), call.site.collation);
}

int ByBpchar(const Call& call) {
  return CompareCollated(WithoutPadding(call[0]).AsBytes(), WithoutPadding(call[1]).AsBytes(),
                         call.site.collation);
}

int ByType(const Call& call) { return OrderingOf(call.TypeOf(0)).compare(call[0], call[1]); }

int ByCollatedType(const Call& call) {
  return ValueOrder(*call.context.types, call.site.argument_types[0], call.site.collation)
      .Compare(call[0], call[1]);
}

// Equality needs no collator, but as in PostgreSQL the collation must be known.
template <Comparer Compare>
int ForEquality(const Call& call) {
  RequireCollation(call.site.collation);
  return Compare(call);
}

int ByUnpaddedBytes(const Call& call) { return CompareBpchars(call[0], call[1]); }

// In the order of `Comparison`.
constexpr const char* kSymbols[] = {"=", "<>", "<", "<=", ">", ">="};

template <Comparer Compare, Comparer Equate = Compare>
constexpr ScalarFunction kOperators[] = {
    [](const Call& call) { return Value::Bool(Equate(call) == 0); },
    [](const Call& call) { return Value::Bool(Equate(call) != 0); },
    [](const Call& call) { return Value::Bool(Compare(call) < 0); },
    [](const Call& call) { return Value::Bool(Compare(call) <= 0); },
    [](const Call& call) { return Value::Bool(Compare(call) > 0); },
    [](const Call& call) { return Value::Bool(Compare(call) >= 0); },
};

// Each of the types can be compared with each of the others.
struct ComparisonFamily {
  const char* types;
  const ScalarFunction* operators;
  size_t operator_count = std::size(kSymbols);
  bool leakproof = true;
};

constexpr ComparisonFamily kFamilies[] = {
    {"int2|int4|int8", kOperators<ByWord>},
    {"bool", kOperators<ByWord>},
    {"oid", kOperators<ByWord>},
    {"tid", kOperators<ByWord>},
    {"xid", kOperators<ByWord>, 2},
    {"cid", kOperators<ByWord>, 1},
    {"date", kOperators<ByWord>},
    {"time", kOperators<ByWord>},
    {"timestamp", kOperators<ByWord>},
    {"timestamptz", kOperators<ByWord>},
    {"anyenum", kOperators<ByWord>},
    {"float4|float8", kOperators<ByFloat>},
    {"numeric", kOperators<ByNumeric>},
    {"text|name", kOperators<ByText, ForEquality<ByBytes>>},
    {"bpchar", kOperators<ByBpchar, ForEquality<ByUnpaddedBytes>>},
    {"bytea", kOperators<ByBytes>},
    {"uuid", kOperators<ByBytes>},
    {"bit", kOperators<ByBytes>},
    {"varbit", kOperators<ByBytes>},
    {"aclitem", kOperators<ByBytes>, 1},
    {"char", kOperators<ByType>},
    {"xid8", kOperators<ByType>},
    {"pg_lsn", kOperators<ByType>},
    {"timetz", kOperators<ByType>},
    {"interval", kOperators<ByType>},
    {"inet", kOperators<ByType>},
    {"jsonb", kOperators<ByCollatedType, ByType>},
    // Comparing two containers may fail on their contents.
    {.types = "anyarray",
     .operators = kOperators<ByCollatedType, ForEquality<ByType>>,
     .leakproof = false},
    {.types = "record", .operators = kOperators<ByCollatedType, ByType>, .leakproof = false},
};

constexpr FunctionEntry kOtherOperators[] = {
    {"=(xid, int4) bool leakproof", kOperators<ByWord>[0]},
    {"<>(xid, int4) bool leakproof", kOperators<ByWord>[1]},
    {"~<~(text, text) bool leakproof", kOperators<ByBytes>[2]},
    {"~<=~(text, text) bool leakproof", kOperators<ByBytes>[3]},
    {"~>~(text, text) bool leakproof", kOperators<ByBytes>[4]},
    {"~>=~(text, text) bool leakproof", kOperators<ByBytes>[5]},
    {"~<~(bpchar, bpchar) bool leakproof", kOperators<ByUnpaddedBytes>[2]},
    {"~<=~(bpchar, bpchar) bool leakproof", kOperators<ByUnpaddedBytes>[3]},
    {"~>~(bpchar, bpchar) bool leakproof", kOperators<ByUnpaddedBytes>[4]},
    {"~>=~(bpchar, bpchar) bool leakproof", kOperators<ByUnpaddedBytes>[5]},
};

void AddFamily(const ComparisonFamily& family, std::string_view extension, Registry& registry) {
  for (size_t i = 0; i < family.operator_count; ++i) {
    const std::string signature = fmt::format("{0}({1}, {1}) bool", kSymbols[i], family.types);
    for (Function& function :
         ParseFunctionEntry({signature.c_str(), family.operators[i]}, registry.extension_types())) {
      function.comparison = static_cast<Comparison>(i + 1);
      function.leakproof = family.leakproof;
      function.extension = extension;
      registry.Add(std::move(function));
    }
  }
}

}  // namespace

// Types whose words mean different things, but which can meet in one expression, are kept apart.
const Ordering kIntegerOrdering = {CompareWords, HashWord, AppendWordKey};
const Ordering kDateOrdering = {CompareWords, HashWord, AppendWordKey};
const Ordering kTimestampOrdering = {CompareWords, HashWord, AppendWordKey};
const Ordering kTimestampTzOrdering = {CompareWords, HashWord, AppendWordKey};
const Ordering kWordOrdering = {CompareWords, HashWord, AppendWordKey};
const Ordering kUnsignedOrdering = {CompareUnsigned, HashWord, AppendUnsignedKey};
const Ordering kFloatOrdering = {CompareFloats, HashFloat, AppendFloatKey};
const Ordering kTextOrdering = {CompareBytes, HashString, AppendTextKey};
const Ordering kBpcharOrdering = {CompareBpchars, HashBpchar, AppendBpcharKey};
const Ordering kByteaOrdering = {CompareBytes, HashString, AppendByteaKey};

void AddComparisonsOf(const Type& type, Registry& registry) {
  AddFamily({type.name.c_str(), kOperators<ByCollatedType, ByType>}, type.extension, registry);
}

void AddComparisons(Registry& registry) {
  for (const ComparisonFamily& family : kFamilies) AddFamily(family, {}, registry);
  registry.Add(kOtherOperators);
}

}  // namespace throngdb::builtin
