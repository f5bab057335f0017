#include "parser/plpgsql/reader.h"

#include <algorithm>

#include "parser/ast_expression.h"
#include "parser/parser.h"
#include "runtime/fibers/fiber.h"
#include "types/core/support.h"
#include "types/strings/encoding.h"

namespace throngdb::plpgsql {

Reader::Reader(std::string_view body, const Heading& heading, Program& program)
    : body_(body), heading_(heading), program_(program), lexer_(body) {
  Take();
  AddLabel(heading.name);
  for (const std::string& name : heading.given) {
    const size_t number = AddVariable({.name = name, .typed = Variable::Type::kGiven});
    if (number < heading.parameter_count)
      AddName(fmt::format("${}", number + 1), static_cast<int>(number));
  }
}

bool Reader::PeekAny(Words words) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return next_.Is(word); });
}

Token Reader::Take() {
  YieldPoint();
  const Token taken = std::exchange(next_, lexer_.Next());
  taken_until_ = taken.end();
  line_ += static_cast<int>(
      std::count(body_.begin() + taken.offset, body_.begin() + next_.offset, '\n'));
  return taken;
}

bool Reader::Accept(std::string_view word) { return AcceptAny({word}); }

bool Reader::AcceptAny(Words words) {
  if (!PeekAny(words)) return false;
  Take();
  return true;
}

void Reader::Expect(std::string_view word) {
  if (!Accept(word)) Fail();
}

void Reader::Fail() const {
  if (next_.kind == Token::Kind::kEnd)
    throw Error(sqlstate::kSyntaxError, "syntax error at end of input");
  throw Error(sqlstate::kSyntaxError, "syntax error at or near \"{}\"", next_.text);
}

std::string Reader::TakeName() {
  constexpr size_t kLongestNameBytes = 63;
  if (!next_.is_name() && next_.kind != Token::Kind::kParameter) Fail();
  return std::string(ClipToBytes(Take().Name(), kLongestNameBytes));
}

std::vector<std::string> Reader::TakeDottedName() {
  std::vector<std::string> names = {TakeName()};
  while (Accept(".")) names.push_back(TakeName());
  return names;
}

std::string Reader::TakeString() {
  if (next_.kind != Token::Kind::kString) Fail();
  Arena arena;
  const auto* constant = ParseExpression(Take().text, arena).If<ast::Constant>();
  if (constant == nullptr) Fail();
  return std::string(constant->text);
}

std::string_view Reader::TextFrom(size_t start) const {
  return body_.substr(start, std::max(taken_until_, start) - start);
}

std::string_view Reader::TakeText(Words ends) {
  const size_t start = next_.offset;
  for (int depth = 0; depth > 0 || !PeekAny(ends); Take()) {
    if (PeekAny({"(", "["})) ++depth;
    if (PeekAny({")", "]"})) --depth;
    if (depth < 0 || (next_.Is(";") && depth > 0)) {
      throw Error(sqlstate::kSyntaxError, "mismatched parentheses at or near \"{}\"", next_.text);
    }
    if (next_.kind == Token::Kind::kEnd) Fail();
    if (next_.Is(";")) {
      throw Error(sqlstate::kSyntaxError, "missing \"{}\" at end of SQL expression",
                  builtin::Uppercase(*ends.begin()));
    }
  }
  if (start == next_.offset)
    throw Error(sqlstate::kSyntaxError, "missing expression at or near \"{}\"", next_.text);
  return TextFrom(start);
}

Sql& Reader::AddSql(std::string text) {
  return program_.sql.emplace_back(
      Sql{.text = std::move(text), .scope = scope_, .number = program_.sql.size()});
}

Sql* Reader::AddExpression(std::string_view text) {
  Sql& sql = AddSql(fmt::format("SELECT {}", text));
  sql.is_expression = true;
  return &sql;
}

void Reader::AddName(std::string name, int variable) {
  scope_ = &program_.names.emplace_back(Name{std::move(name), variable, scope_});
}

int Reader::AddVariable(Variable variable) {
  const auto number = static_cast<int>(program_.variables.size());
  variable.scope = scope_;
  if (variable.line == 0) variable.line = line_;
  AddName(variable.name, number);
  program_.variables.push_back(std::move(variable));
  return number;
}

// Types are not known yet, so a label is tried before a variable with fields.
Meaning Reader::Find(const std::vector<std::string>& names) const {
  const std::vector<std::string_view> views(names.begin(), names.end());
  const Meaning scalar = LookUp(scope_, views, [](int) { return false; });
  return scalar.variable != kNoVariable ? scalar : LookUp(scope_, views, [](int) { return true; });
}

void ParseSqlBody(std::string_view body, const Heading& heading, Program& program) {
  class SqlReader : Reader {
   public:
    using Reader::Reader;

    void Read(std::string_view text) {
      Arena arena;
      Statements& statements = program().main.body;
      for (const ParsedStatement& parsed : ParseStatements(text, arena)) {
        statements.push_back(
            {.kind = Statement::Kind::kPerform,
             .line = static_cast<int>(statements.size() + 1),
             .sql = &AddSql(std::string(text.substr(parsed.offset, parsed.length)))});
      }
      const bool has_result = heading().result != Heading::Result::kVoid &&
                              heading().result != Heading::Result::kProcedure;
      if (has_result && !statements.empty()) statements.back().kind = Statement::Kind::kResult;
    }
  };
  program.main.kind = Statement::Kind::kBlock;
  program.conflict = NameConflict::kUseColumn;
  SqlReader(body, heading, program).Read(body);
}

}  // namespace throngdb::plpgsql
