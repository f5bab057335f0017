// What SQL scripts cannot show: that the definitions fit together, and that lower layers serve an
// extension that they have never heard of.

#include "extensions/extensions.h"

#include <gtest/gtest.h>

#include <set>

#include "catalog/catalog_version.h"
#include "catalog/catalog_view.h"
#include "catalog/extension_set.h"
#include "indexes/gin/gin.h"
#include "indexes/methods.h"
#include "runtime/sqlstate_of.h"
#include "types/core/signature.h"
#include "types/resolution/resolution.h"

namespace throngdb {
namespace {

TEST(Extensions, ShareNoSymbolAndNoOid) {
  const ExtensionSet set(AvailableExtensions());
  Registry registry;
  set.AddTo(registry);
  std::set<std::string_view> symbols;
  std::set<Oid> types;
  for (const ExtensionDefinition* extension : set.definitions()) {
    for (const ExtensionFunction& function : extension->functions) {
      EXPECT_TRUE(symbols.insert(function.symbol).second) << function.symbol;
      EXPECT_FALSE(builtin::ParseFunctionEntry(function.entry, registry.extension_types()).empty());
    }
    for (const ExtensionType& type : extension->types) {
      EXPECT_TRUE(types.insert(type.oid).second) << type.name;
      EXPECT_EQ(FindBuiltinType(type.oid), nullptr) << type.name;
    }
  }
  std::set<Oid> classes;
  for (const OperatorClass& each : set.operator_classes().all()) {
    EXPECT_TRUE(classes.insert(each.oid).second) << each.name;
    EXPECT_EQ(set.operator_classes().Find(*each.method, each.name), &each);
    EXPECT_EQ(FindIndexMethod(each.method->name), each.method);
  }
}

// A word, which contains its letters.
constexpr Oid kWord = 1990;
constexpr Oid kWordRepresentations[] = {oid::kText};
constexpr ExtensionType kWordTypes[] = {{kWord, "word", TypeCategory::kUser, kWordRepresentations}};

constexpr FunctionEntry kWordOperators[] = {
    {"@>(word|text, char) bool index contains", [](const Call& call) {
       return Value::Bool(call.Bytes(0).find(static_cast<char>(call.Int(1))) != std::string::npos);
     }}};

std::vector<std::string> LettersOf(Value word) {
  std::set<std::string> letters;
  for (const char letter : word.AsBytes()) letters.emplace(1, letter);
  return {letters.begin(), letters.end()};
}

constexpr ServedTest kWordTests[] = {
    {IndexTest::kContains, [](Value letter) {
       return KeySearch{.ranges = {{std::string(1, static_cast<char>(letter.AsInt()))}}};
     }}};

constexpr OperatorClass kWordClasses[] = {{.method = &kGinMethod,
                                           .name = "word_ops",
                                           .type = kWord,
                                           .terms_of = LettersOf,
                                           .tests = kWordTests}};

constexpr ExtensionDefinition kWords = {.name = "words",
                                        .types = kWordTypes,
                                        .operators = kWordOperators,
                                        .operator_classes = kWordClasses};
constexpr const ExtensionDefinition* kOnlyWords[] = {&kWords};

class NewExtension : public testing::Test {
 protected:
  static constexpr Oid kDatabase = 20000;

  NewExtension() { set_.AddTo(registry_); }

  CatalogView View(bool is_created) const {
    const auto version = std::make_shared<CatalogVersion>(set_);
    if (is_created) {
      const auto extension = std::make_shared<Extension>();
      extension->database = kDatabase;
      extension->oid = kDatabase + 1;
      extension->name = kWords.name;
      version->Put(extension);
    }
    return {version, kDatabase};
  }

  ExtensionSet set_{kOnlyWords};
  Registry registry_;
};

TEST_F(NewExtension, IsFoundOnlyWhereItWasCreated) {
  const auto resolve = [&](const CatalogView& view) {
    return ResolveOperator(registry_, view, "@>", oid::kText, oid::kChar).function;
  };
  EXPECT_EQ(resolve(View(true))->extension, "words");
  EXPECT_EQ(SqlStateOf([&] { resolve(View(false)); }), "42883");
  EXPECT_EQ(View(true).GetOperatorClass(kGinMethod, "word_ops").type, kWord);
  EXPECT_EQ(SqlStateOf([&] { View(false).GetOperatorClass(kGinMethod, "word_ops"); }), "42704");
}

TEST_F(NewExtension, TypeGetsItsComparisons) {
  EXPECT_EQ(ResolveOperator(registry_, View(true), "<", kWord, kWord).function->comparison,
            Comparison::kLess);
}

TEST_F(NewExtension, ClassServesItsOperator) {
  const CatalogView view = View(true);
  const KeyPart part{.key_class =
                         set_.operator_classes().DefaultFor(kGinMethod, view.TypeOf(kWord))};
  const KeyPart parts[] = {part, part};
  const Value row[] = {Value::Null(), Value::Bytes("eve")};
  EXPECT_EQ(kGinMethod.scheme->keys_of(parts, row), (std::vector<std::string>{"\1e", "\1v"}));

  const Function& contains = *ResolveOperator(registry_, view, "@>", kWord, oid::kChar).function;
  EXPECT_EQ(part.key_class->Find(IndexTestOf(contains, /*key_is_on_left=*/false)), nullptr);
  const KeyCondition condition{1, IndexTestOf(contains, /*key_is_on_left=*/true), Value::Int('v')};
  EXPECT_EQ(kGinMethod.scheme->search_for(parts, {&condition, 1}).parts.at(0).ranges.at(0).low,
            "\1v");
}

}  // namespace
}  // namespace throngdb
