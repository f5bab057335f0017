// Publications and subscriptions, which are read only to be refused.
#pragma once

#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

void SkipCreatePublication(Parser& p);
bool SkipAlterPublication(Parser& p);
void SkipCreateSubscription(Parser& p);
bool SkipAlterSubscription(Parser& p);

}  // namespace throngdb::grammar
