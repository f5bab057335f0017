#include "parser/parser.h"

#include <algorithm>

#include "parser/ast_utility.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/parser_state.h"
#include "parser/grammar/queries/queries.h"
#include "parser/grammar/statements.h"

namespace throngdb::inline parser_layer {
namespace {

using grammar::Parser;
using grammar::Symbol;

const ast::Statement* ParseOrReject(Parser& p) {
  const ast::Statement* tree = ClaimInto(p, ParseAnyStatement(p));
  if (!p.At(";") && !p.At(Symbol::kEnd)) p.Fail();
  const Diagnostic* diagnostic = p.TakeRejection();
  if (diagnostic == nullptr) return tree;
  auto& rejected = p.New<ast::Rejected>();
  rejected.diagnostic = diagnostic;
  return &rejected;
}

ast::List<ParsedStatement> ParseScript(Parser& p) {
  ast::List<ParsedStatement> statements;
  for (int start = 0;; start = p.Skip() + 1) {
    if (!p.At(";") && !p.At(Symbol::kEnd)) {
      const ast::Statement* tree = ParseOrReject(p);
      p.Append(statements, {tree, start, p.offset() - start});
    }
    if (p.At(Symbol::kEnd)) return statements;
  }
}

void RequireCleanEnd(Parser& p) {
  p.Expect(Symbol::kEnd);
  if (const Diagnostic* diagnostic = p.TakeRejection()) throw Error(*diagnostic);
}

}  // namespace

ast::List<ParsedStatement> ParseStatements(std::string_view sql, Arena& arena) {
  Parser parser(sql, arena, Vocabulary::kCurrent);
  return ParseScript(parser);
}

const ast::Statement& ParseStatement(std::string_view sql, Arena& arena, Vocabulary vocabulary) {
  Parser parser(sql, arena, vocabulary);
  const ast::List<ParsedStatement> statements = ParseScript(parser);
  if (statements.size() != 1) throw Error(sqlstate::kSyntaxError, "expected one statement");
  if (const auto* rejected = statements[0].tree->If<ast::Rejected>()) rejected->Throw();
  return *statements[0].tree;
}

const ast::Expr& ParseExpression(std::string_view sql, Arena& arena, Vocabulary vocabulary) {
  Parser parser(sql, arena, vocabulary);
  const ast::Expr* expr = ParseExpr(parser);
  RequireCleanEnd(parser);
  return *expr;
}

const ast::TypeName& ParseTypeName(std::string_view sql, Arena& arena) {
  if (sql.find_first_not_of(" \t\n\r\f") == std::string_view::npos) {
    throw Error(sqlstate::kSyntaxError, "invalid type name \"{}\"", sql);
  }
  Parser parser(sql, arena, Vocabulary::kCurrent);
  const ast::TypeName* type = parser.Keep(ParseType(parser));
  RequireCleanEnd(parser);
  return *type;
}

}  // namespace throngdb::inline parser_layer

namespace throngdb::ast {

bool Option::AsBool() const {
  const auto is = [&](std::string_view word) {
    return std::ranges::equal(value, word, {}, FoldedChar);
  };
  if (!has_value || is("true") || is("on") || is("1")) return true;
  if (is("false") || is("off") || is("0")) return false;
  throw Error(sqlstate::kSyntaxError, "{} requires a Boolean value", name);
}

}  // namespace throngdb::ast
