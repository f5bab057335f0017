#include "parser/grammar/options.h"

#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

void ParseDefinedValue(Parser& p, Definition& definition) {
  definition.has_value = p.Accept("=");
  if (!definition.has_value) return;
  const bool is_reserved = p.AtName(kAsLabel) && !p.AtName(kAsUnreservedWord);
  if (p.At(Symbol::kString) || is_reserved || p.At("none")) {
    definition.is_string = true;
    definition.value = p.At(Symbol::kString) ? p.TakeString() : p.TakeSpelling();
  } else if (p.At("operator", "(")) {
    p.Skip();
    definition.value = JoinWithDots(p, p.InParentheses(ParseDottedOperator));
  } else if (AtOperator(p) && !p.AtAny({Symbol::kInteger, Symbol::kNumber}, 1)) {
    definition.value = p.TakeSpelling();
  } else if (AtSignedNumber(p)) {
    definition.value = ParseSignedNumber(p);
  } else if (AtOperator(p)) {
    p.Skip();
  } else {
    const RoutineType type = ParseRoutineType(p);
    if (type.is_set || type.reference.of_column)
      p.Refuse(type.is_set ? "SETOF" : "%TYPE", type.reference.name.name.offset);
    const ast::QualifiedName& name = definition.type.emplace(type.reference.name).name;
    ast::Names parts;
    for (const std::string_view part : {name.database, name.schema, name.name}) {
      if (!part.empty()) p.Append(parts, part);
    }
    definition.value = JoinWithDots(p, parts);
  }
}

Definition ParseDefinition(Parser& p, bool is_plain_pair) {
  Definition definition{{.offset = p.offset()}};
  definition.name = p.TakeName(is_plain_pair ? kAsPlainWord : kAsLabel);
  if (is_plain_pair && !p.At("=")) p.Fail();
  ParseDefinedValue(p, definition);
  return definition;
}

ast::Option ParseStorageOption(Parser& p) {
  Definition definition{{.offset = p.offset()}};
  ast::Names parts = p.ListOf({p.TakeName(kAsLabel)});
  if (p.Accept(".")) p.Append(parts, p.TakeName(kAsLabel));
  definition.name = JoinWithDots(p, parts);
  ParseDefinedValue(p, definition);
  return static_cast<const ast::Option&>(definition);
}

ast::Option ParseUtilityOption(Parser& p) {
  ast::Option option{.offset = p.offset()};
  option.name = p.AcceptAny({"analyze", "analyse"}) ? "analyze" : p.TakeName(kAsUnreservedWord);
  option.has_value = AtSettingWord(p) || AtSignedNumber(p);
  if (option.has_value)
    option.value = AtSettingWord(p) ? ParseSettingWord(p) : ParseSignedNumber(p);
  return option;
}

}  // namespace

ast::List<Definition> ParseDefinitions(Parser& p, bool are_plain_pairs) {
  return p.ParenthesizedList([&](Parser& in) { return ParseDefinition(in, are_plain_pairs); });
}

ast::List<ast::Option> ToOptions(Parser& p, ast::List<Definition> definitions) {
  ast::List<ast::Option> options;
  for (const ast::Option& option : definitions) p.Append(options, option);
  return options;
}

ast::List<ast::Option> ParseOptionalDefinitions(Parser& p) {
  return p.Accept("with") ? ToOptions(p, ParseDefinitions(p)) : ast::List<ast::Option>();
}

ast::List<ast::Option> ParseStorageOptions(Parser& p) {
  return p.ParenthesizedList(ParseStorageOption);
}

ast::List<ast::Option> ParseUtilityOptions(Parser& p) {
  return p.ParenthesizedList(ParseUtilityOption);
}

void ParseFlagOption(Parser& p, Wanted keyword, std::string_view name,
                     ast::List<ast::Option>& options) {
  if (p.At(keyword)) p.Append(options, {.name = name, .offset = p.Skip()});
}

bool IsTrue(Parser& p, const ast::Option& option) {
  try {
    return option.AsBool();
  } catch (Error& error) {
    p.Reject(std::move(error));
    return false;
  }
}

bool SkipForeignOptions(Parser& p, bool altering) {
  if (!p.AcceptPhrase({"options", "("})) return false;
  do {
    const bool has_verb = altering && p.AtAny({"add", "set", "drop"}) && p.ThenName(kAsLabel);
    const bool drops = has_verb && p.At("drop");
    if (has_verb) p.Skip();
    p.TakeName(kAsLabel);
    if (!drops) p.TakeString();
  } while (p.Accept(","));
  p.Expect(")");
  return true;
}

}  // namespace throngdb::grammar
