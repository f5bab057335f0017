// SQL/XML, which is read only to be refused.
#pragma once

#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// False if none is next.
bool SkipXmlCall(Parser& p);
void SkipXmlTable(Parser& p);

}  // namespace throngdb::grammar
