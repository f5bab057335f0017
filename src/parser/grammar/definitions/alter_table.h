// The actions of ALTER TABLE, which other relations share.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

ast::AlterAction ParseAlterAction(Parser& p, std::string_view table);

// ATTACH or DETACH PARTITION. An index has no bound.
ast::AlterAction ParsePartitionAction(Parser& p, bool is_index);

// [SET DATA] TYPE type [COLLATE collation], for the column that the action names.
void ParseNewColumnType(Parser& p, ast::AlterAction& action, int offset);
// After DROP CONSTRAINT, DROP COLUMN and the like.
ast::AlterAction ParseDropAction(Parser& p, ast::AlterAction::Type type);

}  // namespace throngdb::grammar
