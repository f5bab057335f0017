// What SQL scripts cannot show: that the registry is well formed, and that every type's forms,
// order, hash and index key agree with each other.

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "base/error.h"
#include "runtime/sqlstate_of.h"
#include "types/resolution/resolution.h"

namespace throngdb {
namespace {

// Values in ascending order. Those in one inner list are equal.
struct Samples {
  const char* type;
  std::vector<std::vector<const char*>> groups;
};

std::vector<Samples> AllSamples() {
  return {
      {"bool", {{"f", "no"}, {"t"}}},
      {"int2", {{"-32768"}, {"-1"}, {"0"}, {"255"}, {"256"}, {"32767"}}},
      {"int8", {{"-9223372036854775808"}, {"-257"}, {"-256"}, {"0"}, {"9223372036854775807"}}},
      {"float4", {{"-Infinity"}, {"-1.5"}, {"0", "-0"}, {"1e-40"}, {"Infinity"}, {"NaN"}}},
      {"float8", {{"-Infinity"}, {"-1e300"}, {"0", "-0"}, {"0.1"}, {"Infinity"}, {"NaN"}}},
      {"numeric",
       {{"-Infinity"},
        {"-1e30"},
        {"-1.5", "-1.500000000000000000000000"},
        {"-0.001"},
        {"0", "0.00"},
        {"1e-30"},
        {"1", "1.0"},
        {"10"},
        {"123456789012345678901234567890.5"},
        {"Infinity"},
        {"NaN"}}},
      {"text", {{""}, {"A"}, {"a"}, {"a "}, {"ab"}, {"é"}}},
      {"bpchar", {{"", " "}, {"a", "a  "}, {"ab"}}},
      {"bytea", {{""}, {"\\x00"}, {"\\x0000"}, {"\\x01"}, {"\\x02"}, {"\\xff"}}},
      {"varbit", {{""}, {"0"}, {"00"}, {"01"}, {"1"}, {"100000000"}}},
      {"date", {{"-infinity"}, {"0044-03-15 BC"}, {"1999-12-31"}, {"2000-01-01"}, {"infinity"}}},
      {"time", {{"00:00"}, {"00:00:00.000001"}, {"24:00"}}},
      {"timetz", {{"01:00+02"}, {"00:00+00"}, {"12:00+00"}}},
      {"timestamp", {{"-infinity"}, {"1969-12-31 23:59:59.5"}, {"2000-01-01"}, {"infinity"}}},
      {"timestamptz", {{"1900-01-01 00:00+00"}, {"2020-01-01 01:00+01", "2020-01-01 00:00Z"}}},
      {"interval",
       {{"-infinity"},
        {"-1 year"},
        {"-1 sec"},
        {"0"},
        {"1 day", "24 hours"},
        {"1 mon", "30 days"},
        {"infinity"}}},
      {"uuid", {{"00000000-0000-0000-0000-000000000001"}, {"ffffffff000000000000000000000000"}}},
      {"inet", {{"10.0.0.0/8"}, {"10.0.0.1/8"}, {"10.0.0.0/16"}, {"11.0.0.0"}, {"::1"}}},
      {"jsonb",
       {{"[]"},
        {"null"},
        {R"("a\u00e9")"},
        {"1.0", "1e0"},
        {"true"},
        {"[[]]"},
        {"[1, [null]]"},
        {R"({"aa": 1, "b": {}})", R"({"b": 0, "aa": 1.0, "b": {}})"}}},
      {"_int4", {{"{}"}, {"{1}"}, {"{1,2}"}, {"{{1,3}}"}, {"{1,NULL}"}, {"{2}"}, {"{NULL}"}}},
      {"_text", {{"{\"\"}"}, {"{a,b}"}, {"{\"a b\"}"}, {"{NULL}"}}},
  };
}

class TypesTest : public testing::Test {
 protected:
  std::string Printed(const Type& type, Value value) {
    std::string text;
    type.Print(value, context_, text);
    return text;
  }

  std::string Sent(const Type& type, Value value) {
    std::string bytes;
    type.Send(value, context_, bytes);
    return bytes;
  }

  static std::string KeyOf(const Type& type, Value value) {
    std::string key;
    type.ordering->append_key(value, key);
    return key;
  }

  Arena arena_;
  TypeResolver types_;
  Context context_{.arena = &arena_, .types = &types_};
};

TEST_F(TypesTest, NoTwoFunctionsHaveOneSignature) {
  const Registry registry;
  std::set<std::string> seen;
  for (const Function& function : registry.functions()) {
    std::string signature = function.schema + "." + function.name;
    for (const Parameter& parameter : function.parameters) {
      const Type& type = BuiltinType(parameter.type);
      signature += " " + type.name;
      if (parameter.default_text) type.Parse(*parameter.default_text, context_);
    }
    EXPECT_TRUE(seen.insert(signature).second) << signature;
    EXPECT_EQ(registry.Find(function.oid), &function);
    EXPECT_LT(function.oid, oid::kFirstUser);
  }
}

TEST_F(TypesTest, ResolvesOperators) {
  const Registry registry;
  const auto result = [&](std::string_view symbol, Oid left, Oid right) {
    return ResolveOperator(registry, types_, symbol, left, right).result_type;
  };
  EXPECT_EQ(result("+", oid::kInt4, oid::kUnknown), oid::kInt4);
  EXPECT_EQ(result("*", oid::kInt4, oid::kNumeric), oid::kNumeric);
  EXPECT_EQ(result("||", oid::kUnknown, oid::kUnknown), oid::kText);
  EXPECT_EQ(result("||", oid::kInt4Array, oid::kInt8), oid::kInt8Array);
  EXPECT_EQ(SqlStateOf([&] { result("+", oid::kUnknown, oid::kUnknown); }), "42725");
  EXPECT_EQ(SqlStateOf([&] { result("=", oid::kInt4, oid::kText); }), "42883");
}

// Rows of format 1 may hold it, and PostgreSQL 17 has given its fields to infinity.
TEST_F(TypesTest, GreatestFiniteIntervalStaysFinite) {
  const Type& type = BuiltinType(oid::kInterval);
  const char* text = "178956970 years 7 mons 2147483647 days 2562047788:00:54.775807";
  const Value finite = type.Parse(text, context_);
  const Value infinite = type.Parse("infinity", context_);
  EXPECT_EQ(Printed(type, finite), text);
  EXPECT_LT(type.ordering->compare(finite, infinite), 0);
  EXPECT_LT(KeyOf(type, finite), KeyOf(type, infinite));
}

TEST_F(TypesTest, OrderHashAndKeyAgree) {
  for (const Samples& samples : AllSamples()) {
    const Type& type = *FindBuiltinType(samples.type);
    std::multimap<size_t, Value> ranked;
    for (size_t rank = 0; rank < samples.groups.size(); ++rank) {
      for (const char* text : samples.groups[rank])
        ranked.emplace(rank, type.Parse(text, context_));
    }
    for (const auto& [left_rank, left] : ranked) {
      for (const auto& [right_rank, right] : ranked) {
        SCOPED_TRACE(type.name + " " + Printed(type, left) + " against " + Printed(type, right));
        const auto expected = left_rank <=> right_rank;
        EXPECT_TRUE((type.ordering->compare(left, right) <=> 0) == expected);
        EXPECT_TRUE((KeyOf(type, left) <=> KeyOf(type, right)) == expected);
        EXPECT_EQ(KeyOf(type, left).starts_with(KeyOf(type, right)), left_rank == right_rank);
        EXPECT_EQ(type.ordering->hash(left) == type.ordering->hash(right), left_rank == right_rank);
      }
    }
  }
}

TEST_F(TypesTest, TextAndBinaryFormsRoundTrip) {
  for (const Samples& samples : AllSamples()) {
    const Type& type = *FindBuiltinType(samples.type);
    for (const auto& group : samples.groups) {
      const Value value = type.Parse(group.back(), context_);
      const std::string text = Printed(type, value);
      EXPECT_EQ(Printed(type, type.Parse(text, context_)), text);
      EXPECT_EQ(Printed(type, type.Receive(Sent(type, value), context_)), text);
    }
  }
}

// Whatever is accepted must be a sound value: one whose own text reads back the same.
TEST_F(TypesTest, DamagedInputIsRefusedOrSound) {
  std::mt19937 random(1);
  for (const Samples& samples : AllSamples()) {
    const Type& type = *FindBuiltinType(samples.type);
    for (int round = 0; round < 400; ++round) {
      const bool binary = round % 2 == 0;
      std::string input = samples.groups[random() % samples.groups.size()].back();
      if (binary) input = Sent(type, type.Parse(input, context_));
      const char byte = static_cast<char>(binary ? random() : ' ' + random() % 64);
      const size_t place = random() % (input.size() + 1);
      input.replace(place, random() % 2, random() % 2, byte);
      Value value;
      const auto read = [&] {
        if (!binary) ValidateUtf8(input);
        value = binary ? type.Receive(input, context_) : type.Parse(input, context_);
      };
      if (!SqlStateOf(read).empty()) continue;
      const std::string text = Printed(type, value);
      EXPECT_EQ(SqlStateOf([&] { value = type.Parse(text, context_); }), "") << text;
      EXPECT_EQ(Printed(type, value), text) << type.name;
    }
  }
}

}  // namespace
}  // namespace throngdb
