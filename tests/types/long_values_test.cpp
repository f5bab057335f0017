// A function must notice an interrupt while it works on one long value, and GMP must fail cleanly.

#include <gtest/gtest.h>

#include <cctype>
#include <string>
#include <vector>

#include "runtime/fibers/interrupts.h"
#include "runtime/memory_account.h"
#include "runtime/sqlstate_of.h"
#include "types/resolution/resolution.h"

namespace throngdb {
namespace {

struct TypedText {
  Oid type;
  std::string text;
};

struct LongCall {
  std::string name;
  std::vector<TypedText> arguments;
};

std::string Times(std::string_view text, size_t count) {
  std::string repeated;
  for (size_t i = 0; i < count; ++i) repeated += text;
  return repeated;
}

class LongValuesTest : public testing::Test {
 protected:
  // Calls `before` once the arguments are parsed.
  Value Evaluate(const LongCall& call, FunctionRef<void()> before) {
    std::vector<Oid> types;
    std::vector<Value> values;
    for (const TypedText& argument : call.arguments) {
      types.push_back(argument.type);
      values.push_back(BuiltinType(argument.type).Parse(argument.text, context_));
    }
    const ResolvedCall resolved =
        std::isalpha(call.name[0]) != 0
            ? ResolveFunction(registry_, types_, {.name = call.name, .argument_types = types})
            : ResolveOperator(registry_, types_, call.name, types[0], types[1]);
    const CallSite site{.argument_types = types, .result_type = resolved.result_type};
    before();
    return resolved.function->scalar({context_, site, values});
  }

  Arena arena_;
  TypeResolver types_;
  Registry registry_;
  Context context_{.arena = &arena_, .types = &types_, .registry = &registry_};
};

TEST_F(LongValuesTest, EachFunctionCanBeCancelled) {
  constexpr size_t kLong = 40'000;
  const auto text = [](std::string value) { return TypedText{oid::kText, std::move(value)}; };
  const TypedText letters = text(Times("a", kLong));
  const TypedText bytes{oid::kBytea, letters.text};
  const TypedText bits{oid::kBit, Times("1", kLong)};
  const TypedText many{oid::kInt4, std::to_string(kLong - 1)};
  const TypedText wide{oid::kNumeric, Times("7", kLong)};
  const TypedText precise{oid::kNumeric, "1." + Times("7", 1000)};
  const std::vector<LongCall> calls = {
      {"btrim", {letters, text("a")}},
      {"rtrim", {text("a"), letters}},
      {"translate", {letters, text("a"), text("b")}},
      {"translate", {text("a"), letters, text("b")}},
      {"replace", {letters, text("a"), text("")}},
      {"strpos", {letters, text("b")}},
      {"split_part", {letters, text("a"), many}},
      {"string_to_array", {letters, text("a")}},
      {"reverse", {letters}},
      {"length", {letters}},
      {"left", {letters, many}},
      {"repeat", {text("ab"), many}},
      {"lpad", {text("a"), many}},
      {"||", {letters, letters}},
      {"~~", {letters, text("%a_b%")}},
      {"like_escape", {letters, text("#")}},
      {"format", {text(Times("%%", kLong))}},
      {"concat", {letters}},
      {"quote_literal", {letters}},
      {"quote_ident", {letters}},
      {"parse_ident", {text(Times("a.", kLong) + "a"), {oid::kBool, "t"}}},
      {"unistr", {letters}},
      {"normalize", {text(Times("\u0301\u0323", kLong)), text("NFC")}},
      {"md5", {letters}},
      {"sha512", {bytes}},
      {"encode", {bytes, text("base64")}},
      {"decode", {letters, text("hex")}},
      {"decode", {letters, text("base64")}},
      {"convert_to", {letters, {oid::kName, "latin1"}}},
      {"bit_count", {bytes}},
      {"bit_count", {bits}},
      {"#", {bits, bits}},
      {"to_char", {{oid::kInt4, "1"}, text(Times("9", kLong))}},
      {"to_char", {{oid::kTimestamp, "2000-01-01"}, letters}},
      {"to_date", {letters, letters}},
      {"to_number", {text("1"), text(Times("9", kLong))}},
      {"*", {wide, wide}},
      {"gcd", {wide, wide}},
      {"factorial", {{oid::kInt8, "20000"}}},
      {"ln", {precise}},
      {"exp", {precise}},
      {"power", {precise, precise}},
  };
  for (const LongCall& call : calls) {
    Interrupts interrupts;
    const InterruptScope scope(&interrupts);
    const auto cancel = [&] { interrupts.Raise(Interrupt::kCancel); };
    EXPECT_EQ(SqlStateOf([&] { Evaluate(call, cancel); }), "57014") << call.name;
  }
}

// A rising limit fails ever later allocations, those inside GMP's own routines among them. The
// sanitizer's build finds what is leaked or freed twice.
TEST_F(LongValuesTest, ArithmeticSurvivesAFailedAllocation) {
  const TypedText wide{oid::kNumeric, Times("123456789", 7000)};
  const std::vector<LongCall> calls = {{"*", {wide, wide}},
                                       {"/", {wide, {oid::kNumeric, "3e20000"}}},
                                       {"sqrt", {wide}},
                                       {"factorial", {{oid::kInt8, "30000"}}}};
  for (const LongCall& call : calls) {
    const Value expected = Evaluate(call, [] {});
    int failures = 0;
    for (int64_t limit = 4000;; limit += limit / 2, ++failures) {
      MemoryAccount account;
      const MemoryScope scope(account);
      Value result;
      const std::string state =
          SqlStateOf([&] { result = Evaluate(call, [&] { account.BeginStatement(limit); }); });
      if (state.empty()) {
        EXPECT_TRUE(result.Identical(expected)) << call.name;
        break;
      }
      ASSERT_EQ(state, "53200") << call.name;
    }
    EXPECT_GT(failures, 2) << call.name;
  }
}

}  // namespace
}  // namespace throngdb
