#pragma once

#include "parser/ast_routine.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// With [CONSTRAINT] TRIGGER next.
const ast::Statement* ParseCreateTrigger(Parser& p, bool or_replace);

}  // namespace throngdb::grammar
