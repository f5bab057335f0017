#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// After SEQUENCE.
const ast::Statement* ParseCreateSequence(Parser& p, ast::Persistence persistence);

bool AtSequenceOption(Parser& p, size_t ahead = 0);
// Any number of them.
ast::SequenceOptions ParseSequenceOptions(Parser& p);
// Rejects one that `options` has already.
void ParseSequenceOption(Parser& p, ast::SequenceOptions& options);

}  // namespace throngdb::grammar
