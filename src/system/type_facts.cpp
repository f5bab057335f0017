#include "system/type_facts.h"

#include <algorithm>
#include <cctype>

#include "system/functions/names.h"
#include "system/relation.h"

namespace throngdb::system {
namespace {

void AddNumberFacts(Oid type, int32_t typmod, TypeFacts& facts) {
  constexpr std::pair<Oid, int> kBits[] = {
      {oid::kInt2, 16}, {oid::kInt4, 32}, {oid::kInt8, 64}, {oid::kFloat4, 24}, {oid::kFloat8, 53}};
  for (const auto& [known, bits] : kBits) {
    if (known != type) continue;
    facts.precision = bits;
    facts.radix = 2;
    if (type != oid::kFloat4 && type != oid::kFloat8) facts.scale = 0;
  }
  if (type != oid::kNumeric) return;
  facts.radix = 10;
  if (typmod < 0) return;
  facts.precision = (typmod - 4) >> 16;
  facts.scale = (typmod - 4) & 0xFFFF;
}

void AddTimeFacts(const Type& type, int32_t typmod, TypeFacts& facts) {
  constexpr int kMicroseconds = 6;
  if (type.category == TypeCategory::kDateTime) {
    facts.datetime_precision = type.oid == oid::kDate ? 0 : typmod < 0 ? kMicroseconds : typmod;
  } else if (type.oid == oid::kInterval) {
    facts.datetime_precision = std::min(typmod & 0xFFFF, kMicroseconds);
    std::string text = type.Format(typmod);
    if (const size_t space = text.find(' '); space != std::string::npos) {
      for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
      facts.interval_type = text.substr(space + 1);
    }
  }
}

template <auto Fact>
Value FactFunction(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  const auto type = static_cast<Oid>(call.Int(0));
  if (FindType(catalog, type) == nullptr) return Value::Null();
  const TypeFacts facts = FactsOf(catalog, type, static_cast<int32_t>(call.Int(1)));
  return call.arena().Copy(Cell(facts.*Fact).value);
}

constexpr FunctionEntry kTypeFactFunctions[] = {
    {"information_schema._pg_char_max_length(oid, int4) int4 stable",
     FactFunction<&TypeFacts::length>},
    {"information_schema._pg_char_octet_length(oid, int4) int4 stable",
     FactFunction<&TypeFacts::octets>},
    {"information_schema._pg_numeric_precision(oid, int4) int4 stable",
     FactFunction<&TypeFacts::precision>},
    {"information_schema._pg_numeric_precision_radix(oid, int4) int4 stable",
     FactFunction<&TypeFacts::radix>},
    {"information_schema._pg_numeric_scale(oid, int4) int4 stable",
     FactFunction<&TypeFacts::scale>},
    {"information_schema._pg_datetime_precision(oid, int4) int4 stable",
     FactFunction<&TypeFacts::datetime_precision>},
    {"information_schema._pg_interval_type(oid, int4) text stable",
     FactFunction<&TypeFacts::interval_type>},
};

}  // namespace

TypeFacts FactsOf(const CatalogView& catalog, Oid number, int32_t typmod) {
  const Type& type = catalog.TypeOf(number);
  TypeFacts facts{.data_type = type.sql_name, .udt_name = type.name};
  if (const auto* user_type = catalog.Find<UserType>(number)) {
    facts.data_type = "USER-DEFINED";
    facts.udt_schema = catalog.SchemaName(*user_type);
  }
  if (type.is_array()) facts.data_type = "ARRAY";
  if (number == oid::kText || number == oid::kVarchar || number == oid::kBpchar) {
    if (typmod >= 0) facts.length = typmod - 4;
    facts.octets = facts.length ? *facts.length * 4 : int64_t{1} << 30;
  }
  if ((number == oid::kBit || number == oid::kVarbit) && typmod >= 0) facts.length = typmod;
  AddNumberFacts(number, typmod, facts);
  if (!type.is_domain()) AddTimeFacts(type, typmod, facts);
  return facts;
}

void RegisterTypeFactFunctions(Registry& registry) { registry.Add(kTypeFactFunctions); }

}  // namespace throngdb::system
