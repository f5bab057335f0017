// SELECT, VALUES and TABLE, and the clauses that other statements borrow from them.
#pragma once

#include "parser/ast_query.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Whether a query starts here with a keyword, where an expression or a name might stand instead.
bool AtQuery(Parser& p, size_t ahead = 0);
// Whether a query starts with the parenthesis that is next, where a list of names might instead.
bool AtParenthesizedQuery(Parser& p);

ast::Select& ParseQuery(Parser& p);
ast::Select& ParseParenthesizedQuery(Parser& p);
// For a caller that has read WITH, which stood at this offset.
ast::Select& ParseQueryAfterWith(Parser& p, const ast::With& with, int with_offset);
// Reads any set operations, ORDER BY, LIMIT and so on after a query in parentheses.
ast::Select& ContinueQuery(Parser& p, ast::Select& first);

// The CREATE TABLE AS that the query stands for if it has INTO, or else the query.
const ast::Statement* ClaimInto(Parser& p, const ast::Statement* statement);

ast::With ParseOptionalWith(Parser& p);
ast::List<ast::Target> ParseTargets(Parser& p);
bool AtEndOfTarget(Parser& p, size_t ahead);
ast::List<ast::SortItem> ParseOptionalOrderBy(Parser& p);
ast::NullsOrder ParseNullsOrder(Parser& p);
bool ParseNullsNotDistinct(Parser& p);  // [NULLS [NOT] DISTINCT]

// SELECT * FROM name, or with `columns`, SELECT columns FROM name.
ast::Select& NewTableScan(Parser& p, const ast::QualifiedName& table, ast::Names columns = {});

}  // namespace throngdb::grammar
