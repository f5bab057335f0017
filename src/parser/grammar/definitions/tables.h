// CREATE of tables and views. Each rule starts after the word TABLE or VIEW.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

enum class TableForms : uint8_t { kAny, kOnlyAsQuery, kNotAsQuery };

const ast::Statement* ParseCreateTable(Parser& p, ast::Persistence persistence, TableForms forms);
void SkipCreateForeignTable(Parser& p);
const ast::Statement* ParseCreateMaterializedView(Parser& p, ast::Persistence persistence);
const ast::Statement* ParseCreateView(Parser& p, ast::Persistence persistence, bool or_replace,
                                      bool recursive);
// After REFRESH.
const ast::Statement* ParseRefresh(Parser& p);

// FOR VALUES or DEFAULT.
const ast::PartitionBound* ParsePartitionBound(Parser& p);

}  // namespace throngdb::grammar
