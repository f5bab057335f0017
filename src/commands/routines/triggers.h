#pragma once

#include "commands/command_context.h"
#include "parser/ast_routine.h"
#include "transaction/locks/modes.h"

namespace throngdb::ddl {

void CreateTrigger(CommandContext& session, const ast::CreateTrigger& statement);
void DropTrigger(CommandContext& session, const ast::Drop& statement);

// Locks its table. Throws 42704 if there is none.
const Trigger& OpenTrigger(CommandContext& session, const ast::ObjectName& name,
                           TableLockMode mode);
// Throws 42710 if the table has a trigger of this name.
void RequireFreeTriggerName(const Table& table, std::string_view name);
// Edits the trigger and its copies in partitions.
void AlterTrigger(CommandContext& session, Oid trigger, FunctionRef<void(Trigger&)> edit);
// Of the named trigger, or if the name is empty, of all. `only` leaves their copies as they are.
void SetTriggerState(CommandContext& session, const Table& table, std::string_view name,
                     TriggerState state, bool only);

}  // namespace throngdb::ddl
