#include "parser/literal_lifter.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <vector>

#include "base/error.h"
#include "parser/ast_query.h"
#include "parser/parser.h"

namespace throngdb {
namespace {

std::string KeyOf(std::string_view sql) {
  LiteralLifter lifter;
  return lifter.Lift(sql) ? std::string(lifter.key()) : "declined";
}

TEST(LiteralLifterTest, KeysIgnoreValuesButNotKinds) {
  EXPECT_EQ(KeyOf("set a = a + -5 where b='x'"), KeyOf("set a = a + 71 where b='it''s'"));
  EXPECT_EQ(KeyOf("select 1, 1.5"), KeyOf("select 0xFF, 1_000.5"));
  EXPECT_NE(KeyOf("select 1"), KeyOf("select 2147483648"));
  EXPECT_NE(KeyOf("select 1"), KeyOf("select 1.0"));
  EXPECT_NE(KeyOf("select 1"), KeyOf("select '1'"));
  EXPECT_NE(KeyOf("select (1::text)"), KeyOf("select (-1::text)"));
  EXPECT_NE(KeyOf("select t1.\"1\" -- 1"), KeyOf("select t1.\"2\" -- 1"));
}

TEST(LiteralLifterTest, DeclinesFlawsParametersAndRareStrings) {
  for (const char* sql :
       {"select E'\\''", "select $$'$$", "select $1", "select 'a'\n'b'", "select 1x",
        "select U&'a'", "select 'open", "select /* /* */", "select \x01"}) {
    EXPECT_EQ(KeyOf(sql), "declined") << sql;
  }
}

// Prints an expression as a cached plan would see it, with a placeholder for each constant that is
// a lifted literal. Checks that such a constant has the literal's value.
class Shape {
 public:
  explicit Shape(std::span<const Literal> literals) : literals_(literals), used_(literals.size()) {}

  std::string Of(const ast::Expr* expr) {
    if (expr == nullptr) return "_";
    if (const auto* op = expr->If<ast::Operator>()) {
      return fmt::format("({} {} {})", Of(op->left), op->name.name, Of(op->right));
    }
    if (const auto* cast = expr->If<ast::Cast>()) return "cast " + Of(cast->operand);
    if (const auto* constant = expr->If<ast::Constant>()) return Of(*constant);
    return "other";
  }

  std::string PinnedTexts() const {
    std::string texts;
    for (size_t i = 0; i < literals_.size(); ++i) {
      texts += fmt::format("|{}", used_[i] ? "?" : literals_[i].text);
    }
    return texts;
  }

 private:
  std::string Of(const ast::Constant& constant) {
    using Type = ast::Constant::Type;
    constexpr Type kTypes[] = {Type::kInteger, Type::kBigInteger, Type::kNumeric, Type::kString};
    for (size_t i = 0; i < literals_.size(); ++i) {
      const Literal& literal = literals_[i];
      if (literal.offset != constant.offset) continue;
      EXPECT_EQ(constant.type, kTypes[static_cast<int>(literal.kind)]);
      EXPECT_EQ(constant.integer, literal.integer);
      if (constant.type >= Type::kNumeric) {
        EXPECT_EQ(constant.text, literal.text);
      }
      used_[i] = true;
      return fmt::format("${}", i);
    }
    return fmt::format("{}{}", constant.integer, constant.text);
  }

  std::span<const Literal> literals_;
  std::vector<bool> used_;
};

TEST(LiteralLifterTest, TextsThatWouldShareAPlanParseAlike) {
  constexpr std::string_view kPieces[] = {
      "5",  "7",      "-5",         "-",     "-",     "+",     "*",    "<",   "!=", "^",
      " ",  " ",      "(",          ")",     "1.5",   ".5",    "a",    "1e2", "''", "'b''c'",
      "\n", "::text", "2147483648", "/*'*/", "--'\n", "\"'\"", "0x1F", "1_0", "0b1"};
  std::mt19937 random(1);
  std::map<std::string, std::string> shapes;
  LiteralLifter lifter;
  Arena arena;
  int shared = 0;
  for (int round = 0; round < 60'000; ++round) {
    std::string sql = "select a=";
    for (auto count = 1 + random() % 5; count > 0; --count)
      sql += kPieces[random() % std::size(kPieces)];
    if (!lifter.Lift(sql)) continue;
    arena.Reset();
    const ast::Select* select = nullptr;
    try {
      select = &ParseStatement(sql, arena).As<ast::Select>();
    } catch (const Error&) {
      continue;
    }
    SCOPED_TRACE(sql);
    Shape shape(lifter.literals());
    const std::string printed = shape.Of(select->targets[0].expr);
    const auto [entry, added] =
        shapes.emplace(std::string(lifter.key()) + shape.PinnedTexts(), printed);
    ASSERT_EQ(entry->second, printed);
    shared += added ? 0 : 1;
  }
  EXPECT_GT(shared, 1000);
}

}  // namespace
}  // namespace throngdb
