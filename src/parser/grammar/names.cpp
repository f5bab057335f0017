#include "parser/grammar/names.h"

#include <fmt/format.h>

#include <string>

#include "parser/grammar/expressions/primaries.h"
#include "parser/literals.h"

namespace throngdb::grammar {
namespace {

// A subscript or a star is an error only where the whole path ends.
ast::Names ParseRestOfPath(Parser& p, std::string_view first) {
  ast::Names parts = p.ListOf({first});
  for (const ast::Accessor& step : ParseAccessors(p)) {
    if (step.type != ast::Accessor::Type::kField) p.Fail();
    p.Append(parts, step.field);
  }
  return parts;
}

Error TooManyDots(Parser& p, ast::Names parts, int offset) {
  return Error(sqlstate::kSyntaxError, "improper qualified name (too many dotted names): {}",
               JoinWithDots(p, parts))
      .At(offset);
}

Error ReservedRole(std::string_view name, int offset) {
  return Error(sqlstate::kReservedName, "role name \"{}\" is reserved", name).At(offset);
}

}  // namespace

std::string_view ParseName(Parser& p) { return p.TakeName(); }

ast::Names ParseColumnList(Parser& p) { return p.ParenthesizedList(ParseName); }

ast::Names ParseOptionalColumnList(Parser& p) {
  return p.At("(") ? ParseColumnList(p) : ast::Names();
}

ast::Names ParseDottedName(Parser& p, uint8_t uses) {
  ast::Names parts = p.ListOf({p.TakeName(uses)});
  while (p.Accept(".")) p.Append(parts, p.TakeName(kAsLabel));
  return parts;
}

std::string_view JoinWithDots(Parser& p, ast::Names parts) {
  if (parts.size() == 1) return parts[0];
  return p.arena().Copy(fmt::to_string(fmt::join(parts, ".")));
}

ast::QualifiedName Qualify(Parser& p, ast::Names parts, int offset) {
  const size_t count = parts.size();
  if (count > 3) p.Reject(TooManyDots(p, parts, offset));
  ast::QualifiedName name{.name = parts.back(), .offset = offset};
  if (count >= 2) name.schema = parts[count - 2];
  if (count >= 3) name.database = parts[0];
  return name;
}

ast::QualifiedName BuiltInName(std::string_view name, int offset) {
  return {.name = name, .schema = "pg_catalog", .offset = offset};
}

ast::QualifiedName ParseObjectName(Parser& p) { return Qualify(p, ParseDottedName(p)); }

ast::QualifiedName ParseRelationName(Parser& p) {
  const int offset = p.offset();
  const std::string_view first = p.TakeName();
  if (!p.At(".") && !p.At("[")) return {.name = first, .offset = offset};
  const ast::Names parts = ParseRestOfPath(p, first);
  if (parts.size() > 3) throw TooManyDots(p, parts, offset);
  return Qualify(p, parts, offset);
}

ast::QualifiedName ParseFunctionName(Parser& p) {
  if (!p.AtName()) return {.name = p.TakeName(kAsFunction)};
  const bool may_stand_alone = p.AtName(kAsFunction);
  const ast::Names parts = ParseRestOfPath(p, p.TakeName());
  if (parts.size() == 1 && !may_stand_alone) p.Fail();
  return Qualify(p, parts);
}

ast::QualifiedName ParseRelation(Parser& p) {
  const bool only = p.Accept("only");
  ast::QualifiedName name =
      only && p.At("(") ? p.InParentheses(ParseRelationName) : ParseRelationName(p);
  if (!only) p.Accept("*");
  name.only = only;
  return name;
}

ast::QualifiedName ParseOptionalCollation(Parser& p) {
  if (!p.At("collate")) return {};
  const int offset = p.Skip();
  return Qualify(p, ParseDottedName(p), offset);
}

bool AtOperator(Parser& p) {
  return p.AtAny(
      {Symbol::kOperator, "=", "<", ">", "<=", ">=", "<>", "+", "-", "*", "/", "%", "^"});
}

ast::Names ParseDottedOperator(Parser& p) {
  ast::Names parts;
  while (!AtOperator(p)) {
    p.Append(parts, p.TakeName());
    p.Expect(".");
  }
  p.Append(parts, p.TakeSpelling());
  return parts;
}

ast::QualifiedName ParseOperator(Parser& p) {
  const int offset = p.offset();
  if (p.Accept("operator")) return Qualify(p, p.InParentheses(ParseDottedOperator), offset);
  if (!AtOperator(p)) p.Fail();
  return {.name = p.TakeSpelling(), .offset = offset};
}

ast::RoleName ParseRole(Parser& p) {
  using enum ast::RoleName::Type;
  if (p.AcceptAny({"current_role", "current_user"})) return {kCurrentUser};
  if (p.Accept("session_user")) return {kSessionUser};
  const int offset = p.offset();
  const std::string_view name = p.TakeName(kAsUnreservedWord);
  if (name == "none") throw ReservedRole(name, offset);
  return name == "public" ? ast::RoleName{kPublic} : ast::RoleName{kNamed, name};
}

ast::List<ast::RoleName> ParseRoles(Parser& p) { return p.CommaList(ParseRole); }

std::string_view ParseNamedRole(Parser& p) {
  const int offset = p.offset();
  if (p.AtAny({"current_role", "current_user", "session_user"})) {
    const char* word = p.At("session_user") ? "SESSION_USER" : "CURRENT_USER";
    throw Error(sqlstate::kReservedName, "{} cannot be used as a role name here",
                p.At("current_role") ? "CURRENT_ROLE" : word)
        .At(offset);
  }
  const ast::RoleName role = ParseRole(p);
  if (role.type == ast::RoleName::Type::kPublic) throw ReservedRole("public", offset);
  return role.name;
}

std::string_view ParseString(Parser& p) { return p.TakeString(); }

std::string_view ParseWordOrString(Parser& p) {
  return p.At(Symbol::kString) ? p.TakeString() : p.TakeName(kAsUnreservedWord);
}

bool AtSettingWord(Parser& p) {
  return p.AtName(kAsUnreservedWord) || p.AtAny({Symbol::kString, "true", "false", "on"});
}

std::string_view ParseSettingWord(Parser& p) {
  return p.AtAny({"true", "false", "on"}) ? p.TakeSpelling() : ParseWordOrString(p);
}

bool AtSignedNumber(Parser& p) { return p.AtAny({Symbol::kInteger, Symbol::kNumber, "+", "-"}); }

std::string_view ParseSignedNumber(Parser& p) {
  const bool negative = p.At("-");
  p.AcceptAny({"+", "-"});
  if (p.At(Symbol::kInteger))
    return p.arena().Copy(std::to_string(negative ? -p.TakeInteger() : p.TakeInteger()));
  if (!p.At(Symbol::kNumber)) p.Fail();
  const std::string_view digits = DecimalOfToken(p.token().text, p.arena());
  p.Skip();
  return negative ? p.arena().Copy(fmt::format("-{}", digits)) : digits;
}

int32_t ParseSignedInteger(Parser& p) {
  if (p.Accept("-")) return -p.TakeInteger();
  p.Accept("+");
  return p.TakeInteger();
}

bool ParseIfExists(Parser& p) { return p.Accept("if", "exists"); }

bool ParseIfNotExists(Parser& p) {
  return p.At("if", "not") && p.AcceptPhrase({"if", "not", "exists"});
}

bool ParseCascade(Parser& p) { return !p.Accept("restrict") && p.Accept("cascade"); }

}  // namespace throngdb::grammar
