// The SQL that the catalog keeps, as text.
#pragma once

#include <string>

#include "binder/definitions.h"

namespace throngdb::inline deparse_layer {

// As pg_get_expr and pg_get_viewdef, with names qualified as the host's search path requires.
std::string DeparseExpression(BindHost& host, const StoredSql& expression,
                              const ExpressionScope& scope, bool pretty);
// As within pg_get_indexdef: in parentheses unless it looks like a function call.
std::string DeparseIndexKey(BindHost& host, const StoredSql& expression, const Table& table,
                            bool pretty);
std::string DeparseView(BindHost& host, const Table& view, bool pretty);
std::string DeparseStandardBody(BindHost& host, const Routine& routine);

// Text that binds to the same under any search path, and may be bound over other column types.
std::string DeparseForRebinding(BindHost& host, const StoredSql& expression,
                                const ExpressionScope& scope);

}  // namespace throngdb::inline deparse_layer
