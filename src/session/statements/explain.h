#pragma once

#include "executor/portal/portal.h"
#include "parser/ast_utility.h"

namespace throngdb::inline session_layer {

// Gives the lines of EXPLAIN. The portal has the plan and the parameters of the statement inside.
void RunExplain(StatementContext& session, Portal& portal, const ast::Explain& statement,
                RowSink sink);

}  // namespace throngdb::inline session_layer
