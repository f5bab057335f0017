#pragma once

#include "parser/lexer.h"
#include "parser/plpgsql/program.h"

namespace throngdb::plpgsql {

using Words = std::initializer_list<std::string_view>;

// Reads the tokens of a body, and adds names, variables and pieces of SQL to its program.
class Reader {
 public:
  Reader(std::string_view body, const Heading& heading, Program& program);

  int line() const { return line_; }

 protected:
  const Token& Peek() const { return next_; }
  Token PeekSecond() const { return Lexer(lexer_).Next(); }
  bool PeekAny(Words words) const;
  Token Take();
  bool Accept(std::string_view word);
  bool AcceptAny(Words words);
  void Expect(std::string_view word);
  std::string TakeName();
  std::vector<std::string> TakeDottedName();
  std::string TakeString();
  [[noreturn]] void Fail() const;

  // The text up to one of `ends` that is outside parentheses, which is left unread.
  std::string_view TakeText(Words ends);
  std::string_view TextFrom(size_t start) const;
  const Sql* TakeExpression(Words ends) { return AddExpression(TakeText(ends)); }
  const Sql* TakeQuery(Words ends) { return &AddSql(std::string(TakeText(ends))); }
  Sql& AddSql(std::string text);
  Sql* AddExpression(std::string_view text);

  void AddLabel(std::string label) { AddName(std::move(label), kNoVariable); }
  void AddName(std::string name, int variable);
  int AddVariable(Variable variable);
  Meaning Find(const std::vector<std::string>& names) const;
  Variable& VariableAt(int number) const { return program_.variables[number]; }

  const Heading& heading() const { return heading_; }
  Program& program() const { return program_; }
  const Name* scope() const { return scope_; }
  void ReturnToScope(const Name* outer) { scope_ = outer; }

 private:
  std::string_view body_;
  const Heading& heading_;
  Program& program_;
  const Name* scope_ = nullptr;
  Lexer lexer_;
  Token next_;
  size_t taken_until_ = 0;
  int line_ = 1;  // Of the next token.
};

}  // namespace throngdb::plpgsql
