// SET, RESET and SHOW. Each rule starts after its keyword unless it says otherwise.
#pragma once

#include "parser/ast_utility.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

const ast::Statement* ParseSet(Parser& p);
const ast::Set* ParseReset(Parser& p);
const ast::Statement* ParseShow(Parser& p);
void SkipAlterSystem(Parser& p);

// With SET or RESET next: a setting that a role, a database or a routine carries.
const ast::Set* ParseSettingClause(Parser& p, bool of_routine);

// Whether the token is a part of a setting's name, as the next one shows.
bool AtSettingName(Parser& p, size_t ahead = 0);
std::string_view ParseSettingName(Parser& p);

}  // namespace throngdb::grammar
