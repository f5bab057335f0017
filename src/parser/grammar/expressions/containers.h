// Databases, schemas, tablespaces and extensions.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Each starts after the word that names the kind of object.
const ast::Statement* ParseCreateDatabase(Parser& p);
const ast::Statement* ParseCreateSchema(Parser& p);
const ast::Statement* ParseCreateTablespace(Parser& p);
const ast::Statement* ParseCreateExtension(Parser& p);

// After the name. Null if what follows is common to all objects, as RENAME TO is.
const ast::Statement* ParseAlterDatabase(Parser& p, std::string_view name);

}  // namespace throngdb::grammar
