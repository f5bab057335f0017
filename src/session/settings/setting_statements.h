// SET, RESET and SHOW.
#pragma once

#include "executor/portal/portal.h"
#include "parser/ast_utility.h"
#include "session/settings/session_settings.h"

namespace throngdb::inline session_layer {

void RunSet(const ast::Set& statement, SessionSettings& settings, TransactionBlock& block);
void RunSetTransaction(const ast::SetTransaction& statement, SessionSettings& settings,
                       TransactionBlock& block);
void RunShow(const ast::Show& statement, SessionSettings& settings, RowSink sink);

}  // namespace throngdb::inline session_layer
