#include "parser/grammar/sessions/copy.h"

#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/modifications.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

using CopyOption = ast::Copy::CopyOption;

CopyOption NewCopyOption(std::string_view name, std::string_view value, int offset) {
  return {{.name = name, .value = value, .has_value = true, .offset = offset}};
}

void SetCopyColumns(Parser& p, CopyOption& option, ast::Names columns) {
  option.columns = columns;
  option.value = JoinWithDots(p, columns);
}

CopyOption ParseCopyOption(Parser& p) {
  CopyOption option{{.offset = p.offset()}};
  option.name = p.TakeName(kAsLabel);
  if (p.AtAny({",", ")"})) return option;
  option.has_value = true;
  option.star = p.At("*");
  if (p.At("(")) {
    SetCopyColumns(p, option, p.ParenthesizedList(ParseSettingWord));
  } else if (option.star || p.At("default")) {
    option.value = p.TakeSpelling();
  } else {
    option.value = AtSignedNumber(p) ? ParseSignedNumber(p) : ParseSettingWord(p);
  }
  return option;
}

CopyOption ParseForceOption(Parser& p, int offset) {
  std::string_view name = "force_not_null";
  if (!p.AcceptPhrase({"not", "null"}))
    name = p.ExpectEither("quote", "null") ? "force_quote" : "force_null";
  CopyOption option = NewCopyOption(name, "*", offset);
  option.star = p.Accept("*");
  if (!option.star) SetCopyColumns(p, option, p.CommaList(ParseName));
  return option;
}

// The syntax without parentheses.
std::optional<CopyOption> ParseOldCopyOption(Parser& p) {
  const int offset = p.offset();
  if (p.AtAny({"binary", "csv"})) return NewCopyOption("format", p.TakeSpelling(), offset);
  if (p.AtAny({"freeze", "header"})) return NewCopyOption(p.TakeSpelling(), "true", offset);
  if (p.Accept("force")) return ParseForceOption(p, offset);
  if (!p.AtAny({"delimiter", "null", "quote", "escape", "encoding"})) return std::nullopt;
  const std::string_view name = p.TakeSpelling();
  if (name != "encoding") p.Accept("as");
  return NewCopyOption(name, p.TakeString(), offset);
}

void ParseCopyOptions(Parser& p, ast::Copy& copy) {
  p.Accept("with");
  if (p.At("(")) {
    for (const CopyOption& option : p.ParenthesizedList(ParseCopyOption))
      p.Append(copy.options, option);
    return;
  }
  while (const std::optional<CopyOption> option = ParseOldCopyOption(p))
    p.Append(copy.options, *option);
}

void ParseCopySource(Parser& p, ast::Copy& copy) {
  if (p.At("(")) {
    copy.query = ClaimInto(p, p.InParentheses(ParsePlannable));
    if (copy.query->Is<ast::CreateTableAs>()) p.Refuse("COPY (SELECT INTO)");
    p.Expect("to");
    return;
  }
  if (p.At("binary")) p.Append(copy.options, NewCopyOption("format", "binary", p.Skip()));
  copy.table = ParseRelationName(p);
  copy.columns = ParseOptionalColumnList(p);
  copy.is_from = p.ExpectEither("from", "to");
}

}  // namespace

const ast::Statement* ParseCopy(Parser& p) {
  auto& copy = p.New<ast::Copy>();
  ParseCopySource(p, copy);
  const bool is_program = p.Accept("program");
  if (is_program) p.Refuse("COPY with PROGRAM");
  if (!p.AcceptAny({"stdin", "stdout"})) copy.file = p.TakeString();
  if (copy.query == nullptr && p.AtAny({"using", "delimiters"})) {
    p.Accept("using");
    const int offset = p.offset();
    p.Expect("delimiters");
    p.Append(copy.options, NewCopyOption("delimiter", p.TakeString(), offset));
  }
  ParseCopyOptions(p, copy);
  const int where_offset = p.offset();
  if (copy.query == nullptr) copy.where = ParseExprAfter(p, "where");
  if (is_program && !copy.file) throw SyntaxError("STDIN/STDOUT not allowed with PROGRAM");
  if (copy.where != nullptr && !copy.is_from)
    throw SyntaxError("WHERE clause not allowed with COPY TO", where_offset);
  return &copy;
}

}  // namespace throngdb::grammar
