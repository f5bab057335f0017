// Work on one long array or JSON document must notice an interrupt.

#include <gtest/gtest.h>

#include <cctype>
#include <string>
#include <utility>
#include <vector>

#include "runtime/fibers/interrupts.h"
#include "runtime/sqlstate_of.h"
#include "types/resolution/resolution.h"

namespace throngdb {
namespace {

class LongContainersTest : public testing::Test {
 protected:
  using Operand = std::pair<Oid, std::string>;

  // The numbers up to 5,000, each in `form`, between two brackets.
  static std::string Listed(std::string_view brackets, std::string_view form) {
    std::string text(1, brackets[0]);
    for (int n = 0; n < 5000; ++n) text += fmt::format(fmt::runtime(form), n) + ',';
    text.back() = brackets[1];
    return text;
  }

  static std::string StateWhenCancelled(FunctionRef<void()> work) {
    Interrupts interrupts;
    const InterruptScope scope(&interrupts);
    interrupts.Raise(Interrupt::kCancel);
    return SqlStateOf(work);
  }

  void ExpectCancelled(const std::string& name, const std::vector<Operand>& operands) {
    std::vector<Oid> types;
    std::vector<Value> values;
    for (const auto& [type, text] : operands) {
      types.push_back(type);
      values.push_back(BuiltinType(type).Parse(text, context_));
    }
    const ResolvedCall resolved =
        std::isalpha(name[0]) != 0
            ? ResolveFunction(registry_, types_, {.name = name, .argument_types = types})
            : ResolveOperator(registry_, types_, name, types[0], types[1]);
    const CallSite site{.argument_types = types, .result_type = resolved.result_type};
    EXPECT_EQ(StateWhenCancelled([&] { resolved.function->scalar({context_, site, values}); }),
              "57014")
        << name;
  }

  const Operand texts_{oid::kTextArray, Listed("{}", "{}")};
  const Operand json_{oid::kJson, Listed("[]", "{}")};
  const Operand jsonb_{oid::kJsonb, Listed("[]", "{}")};
  const Operand object_{oid::kJsonb, Listed("{}", "\"{}\": null")};
  const Operand word_{oid::kText, "x"};

  Arena arena_;
  TypeResolver types_;
  Registry registry_;
  Context context_{.arena = &arena_, .types = &types_, .registry = &registry_};
};

TEST_F(LongContainersTest, InputAndOutput) {
  for (const Operand& operand : {texts_, json_, jsonb_, object_}) {
    const Type& type = BuiltinType(operand.first);
    EXPECT_EQ(StateWhenCancelled([&] { type.Parse(operand.second, context_); }), "57014");
    if (type.oid == oid::kJson) continue;
    const Value value = type.Parse(operand.second, context_);
    std::string text;
    EXPECT_EQ(StateWhenCancelled([&] { type.Print(value, context_, text); }), "57014");
  }
}

TEST_F(LongContainersTest, Arrays) {
  for (const char* name :
       {"array_append", "array_position", "array_positions", "array_remove", "array_to_string"}) {
    ExpectCancelled(name, {texts_, word_});
  }
  for (const char* name : {"||", "@>", "&&", "json_object"})
    ExpectCancelled(name, {texts_, texts_});
  ExpectCancelled("to_json", {texts_});
}

TEST_F(LongContainersTest, Json) {
  ExpectCancelled("->", {json_, {oid::kInt4, "-1"}});
  ExpectCancelled("json_array_length", {json_});
  ExpectCancelled("json_strip_nulls", {json_});
  ExpectCancelled("jsonb_strip_nulls", {object_});
  ExpectCancelled("jsonb_pretty", {jsonb_});
  ExpectCancelled("@>", {jsonb_, jsonb_});
  ExpectCancelled("@>", {object_, object_});
  ExpectCancelled("?", {jsonb_, word_});
  ExpectCancelled("?&", {object_, texts_});
  ExpectCancelled("||", {object_, object_});
  ExpectCancelled("-", {object_, texts_});
  ExpectCancelled("#-", {jsonb_, {oid::kTextArray, "{0}"}});
}

}  // namespace
}  // namespace throngdb
