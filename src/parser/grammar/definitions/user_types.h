// Statements about types, domains and collations.
#pragma once

#include "parser/ast_ddl.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// Each starts after the word that names the kind of object.
const ast::Statement* ParseCreateType(Parser& p);
const ast::Statement* ParseCreateDomain(Parser& p);
const ast::Statement* ParseCreateCollation(Parser& p);

// These start after the name. Null if what follows is common to all objects, as RENAME TO is.
const ast::Statement* ParseAlterType(Parser& p, const ast::QualifiedName& name, int offset);
const ast::Statement* ParseAlterDomain(Parser& p, const ast::QualifiedName& name);

}  // namespace throngdb::grammar
