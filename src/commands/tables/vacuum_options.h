// The options of VACUUM and ANALYZE. Most only tune work that this server does not have.
#pragma once

#include <string_view>

#include "parser/ast_ddl.h"
#include "parser/ast_utility.h"

namespace throngdb::ddl {

bool IsSet(const ast::Vacuum& statement, std::string_view name);
// Whether it is written, and false.
bool IsCleared(const ast::Vacuum& statement, std::string_view name);
void CheckVacuumOptions(const ast::Vacuum& statement);

}  // namespace throngdb::ddl
