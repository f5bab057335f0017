// Foreign data, which is read only to be refused. See create.cpp and alter.cpp for where each rule
// starts.
#pragma once

#include "parser/ast_node.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

void SkipCreateForeignDataWrapper(Parser& p);
bool SkipAlterForeignDataWrapper(Parser& p);
void SkipCreateServer(Parser& p);
bool SkipAlterServer(Parser& p);

// Rather than a user whose name is `mapping`.
bool AtUserMapping(Parser& p);
void SkipCreateUserMapping(Parser& p);
const ast::Statement* SkipAlterUserMapping(Parser& p);
const ast::Statement* SkipDropUserMapping(Parser& p);

const ast::Statement* SkipImportForeignSchema(Parser& p);

}  // namespace throngdb::grammar
