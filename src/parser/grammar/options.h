// The kinds of option list.
#pragma once

#include "parser/ast_expression.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// `name [= value]` in a list that defines an object. A word is read as the name of a type.
struct Definition : ast::Option {
  std::optional<ast::TypeName> type;
  bool is_string = false;  // Or a reserved word.
};
// With `are_plain_pairs`, each has a value, and a name that is no keyword.
ast::List<Definition> ParseDefinitions(Parser& p, bool are_plain_pairs = false);
// [WITH (definitions)]
ast::List<ast::Option> ParseOptionalDefinitions(Parser& p);
ast::List<ast::Option> ToOptions(Parser& p, ast::List<Definition> definitions);

// (fillfactor = 70, toast.autovacuum_enabled)
ast::List<ast::Option> ParseStorageOptions(Parser& p);

// (ANALYZE, FORMAT JSON)
ast::List<ast::Option> ParseUtilityOptions(Parser& p);
// If the keyword is next, takes it as an option of the given name.
void ParseFlagOption(Parser& p, Wanted keyword, std::string_view name,
                     ast::List<ast::Option>& options);

// Whether the option is true. Rejects any value that is not a Boolean.
bool IsTrue(Parser& p, const ast::Option& option);

// [OPTIONS (name 'value')] of foreign data. When altering, each may say ADD, SET or DROP.
bool SkipForeignOptions(Parser& p, bool altering = false);

}  // namespace throngdb::grammar
