// What extends the server in SQL: operators, casts, languages, text search and so on. All of it is
// read only to be refused.
#pragma once

#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

void SkipCreateAccessMethod(Parser& p);
void SkipCreateCast(Parser& p);
void SkipCreateConversion(Parser& p);
void SkipCreateLanguage(Parser& p);
void SkipCreateTransform(Parser& p);

void SkipCreateEventTrigger(Parser& p);
bool SkipAlterEventTrigger(Parser& p);

void SkipCreateOperator(Parser& p);
bool SkipAlterOperator(Parser& p);
void SkipCreateOperatorClass(Parser& p);
void SkipCreateOperatorFamily(Parser& p);
bool SkipAlterOperatorFamily(Parser& p);

void SkipCreateTextSearch(Parser& p);
bool SkipAlterTextSearchConfiguration(Parser& p);
bool SkipAlterTextSearchDictionary(Parser& p);

}  // namespace throngdb::grammar
