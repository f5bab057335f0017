// Statements about functions, procedures and aggregates.
#pragma once

#include "parser/ast_routine.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// With FUNCTION or PROCEDURE next.
const ast::Statement* ParseCreateRoutine(Parser& p, bool or_replace);

// Each of these starts after the word that it is named for.
const ast::Statement* ParseCreateAggregate(Parser& p, bool or_replace);
const ast::Statement* ParseDo(Parser& p);
const ast::Statement* ParseCall(Parser& p);

// After the signature. Null if what follows is common to all objects, as RENAME TO is.
const ast::Statement* ParseAlterRoutine(Parser& p, const ast::ObjectName& routine);

}  // namespace throngdb::grammar
