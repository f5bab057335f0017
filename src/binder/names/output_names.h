#pragma once

#include <string_view>

#include "parser/ast_query.h"

namespace throngdb::binder {

// What a select list calls an expression that has no alias. Empty if nothing suggests a name.
std::string_view SuggestName(const ast::Expr& syntax);

}  // namespace throngdb::binder
