#include "parser/lexer.h"

#include <gtest/gtest.h>

#include <string>

namespace throngdb {
namespace {

// A flawed token is marked with "!".
std::string Cut(std::string_view sql) {
  std::string tokens;
  Lexer lexer(sql);
  for (Token token = lexer.Next(); !token.text.empty(); token = lexer.Next())
    tokens += (token.flaw == Token::Flaw::kNone ? "|" : "|!") + std::string(token.text);
  return tokens;
}

TEST(LexerTest, GivesATrailingSignOnlyToOperatorsForeignToSql) {
  EXPECT_EQ(Cut("a<=-1"), "|a|<=|-|1");
  EXPECT_EQ(Cut("a*+-+1"), "|a|*|+|-|+|1");
  EXPECT_EQ(Cut("a@-1"), "|a|@-|1");
  EXPECT_EQ(Cut("a||--b\n+/* /* */ */c"), "|a||||+|c");
}

TEST(LexerTest, CutsNumbers) {
  EXPECT_EQ(Cut("1..2 .5e+3 1_0.0_1 0x_F"), "|1|..|2|.5e+3|1_0.0_1|0x_F");
  EXPECT_EQ(Cut("1a 1_ 1e+ 0x 0b12 $1a"), "|!1a|!1_|!1e+|!0x|!0b12|!$1a");
}

TEST(LexerTest, JoinsStringsOnlyAcrossLines) {
  EXPECT_EQ(Cut("'a' 'b' -- c\n'd'"), "|'a'|'b' -- c\n'd'");
  EXPECT_EQ(Cut(R"(e'\'' '\' $a$ $$ $a$ b'1''0')"), R"(|e'\''|'\'|$a$ $$ $a$|b'1'|'0')");
}

TEST(LexerTest, RunsWhatIsLeftOpenToTheEnd) {
  for (const std::string open : {"'a", "e'a\\", "\"a", "$a$ $b$", "/* /* */", "u&'"})
    EXPECT_EQ(Cut(open), "|!" + open);
}

// It would take hours if each sign looked at all the rest.
TEST(LexerTest, CutsARunOfSignsInLinearTime) {
  constexpr size_t kCount = 2'000'000;
  EXPECT_EQ(Cut(std::string(kCount, '+')).size(), 2 * kCount);
}

}  // namespace
}  // namespace throngdb
