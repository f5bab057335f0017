// Rules and policies, which are read only to be refused.
#pragma once

#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

void SkipCreateRule(Parser& p);
void SkipCreatePolicy(Parser& p);
bool SkipAlterPolicy(Parser& p);

}  // namespace throngdb::grammar
