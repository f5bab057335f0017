// Calls of functions by name, and their windows.
#pragma once

#include <initializer_list>
#include <string_view>

#include "parser/ast_expression.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// The arguments in parentheses, without any FILTER or OVER after them.
ast::FunctionCall& ParseCallOf(Parser& p, const ast::QualifiedName& name);
// What follows the name in f(x) OVER w, date '2020-01-01' or pg_catalog.varchar(1) 'a'.
const ast::Expr* ParseCallOrTypedString(Parser& p, const ast::QualifiedName& name);

bool AtNamedArgument(Parser& p);
void ParseArgument(Parser& p, ast::FunctionCall& call);

// A call as in FROM or in a key of an index, where it needs no parentheses around it and takes no
// window. If the name turns out to have no arguments, that name.
struct CallOrName {
  const ast::Expr* call = nullptr;
  ast::QualifiedName name;
};
CallOrName ParseCallOrName(Parser& p);

// Null unless FILTER, or OVER, is next.
const ast::Expr* ParseOptionalFilter(Parser& p);
const ast::Window* ParseOptionalOver(Parser& p);
ast::Window ParseWindow(Parser& p);

// The call of a built-in that a piece of SQL's syntax stands for.
ast::FunctionCall& NewSqlCall(Parser& p, std::string_view name,
                              std::initializer_list<const ast::Expr*> arguments, int offset);

// NFC, NFD, NFKC or NFKD, as a string.
const ast::Expr* ParseNormalForm(Parser& p);

}  // namespace throngdb::grammar
