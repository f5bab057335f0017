// The input is SQL text. The lexer, the grammar and the lifter must survive it, and agree about it.
#include "parser/parser.h"

#include "base/check.h"
#include "base/error.h"
#include "parser/ast_expression.h"
#include "parser/lexer.h"
#include "parser/literal_lifter.h"
#include "types/strings/encoding.h"

namespace throngdb {
namespace {

// Returns whether any has a flaw.
bool CheckTokens(std::string_view sql) {
  Lexer lexer(sql);
  bool has_flaw = false;
  for (size_t end = 0;;) {
    const Token token = lexer.Next();
    THRONG_CHECK(token.offset >= end && token.text == sql.substr(token.offset, token.text.size()));
    has_flaw = has_flaw || token.flaw != Token::Flaw::kNone;
    end = token.end();
    if (token.kind == Token::Kind::kEnd) {
      THRONG_CHECK(end == sql.size());
      return has_flaw;
    }
    THRONG_CHECK(!token.text.empty());
  }
}

// An error in here is a finding.
void CheckEachAlone(std::string_view sql, ast::List<ParsedStatement> statements,
                    Arena& arena) noexcept {
  for (const ParsedStatement& statement : statements) {
    const auto alone = ParseStatements(sql.substr(statement.offset, statement.length), arena);
    THRONG_CHECK(alone.size() == 1 && alone[0].tree->kind == statement.tree->kind);
  }
}

void CheckLiftedNumbers(std::string_view sql, Arena& arena) noexcept {
  LiteralLifter lifter;
  if (!lifter.Lift(sql)) return;
  for (const Literal& literal : lifter.literals()) {
    if (literal.kind == Literal::Kind::kString) continue;
    const auto& constant = ParseExpression(literal.text, arena).As<ast::Constant>();
    THRONG_CHECK(constant.integer == literal.integer);
    THRONG_CHECK(literal.kind != Literal::Kind::kNumeric || constant.text == literal.text);
  }
}

void Fuzz(std::string_view sql) {
  Arena arena;
  const bool has_flaw = CheckTokens(sql);
  CheckLiftedNumbers(sql, arena);
  try {
    ValidateUtf8(sql);
    const ast::List<ParsedStatement> statements = ParseStatements(sql, arena);
    THRONG_CHECK(!has_flaw);
    CheckEachAlone(sql, statements, arena);
  } catch (const Error& error) {
    THRONG_CHECK(error.diagnostic().byte_offset <= std::ssize(sql));
    THRONG_CHECK(!error.Is(sqlstate::kInternalError));
  }
}

}  // namespace
}  // namespace throngdb

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  throngdb::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
