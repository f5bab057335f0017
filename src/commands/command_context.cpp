#include "commands/command_context.h"

#include "executor/constraints/deferred_checks.h"

namespace throngdb::inline commands_layer {

void CommandContext::RequireNoDeferredChecks(const Table& table, std::string_view command) const {
  if (statement().has_deferred_checks() && statement().deferred_checks().IsWaitingOn(table.oid)) {
    throw Error(sqlstate::kObjectInUse, "cannot {} \"{}\" because it has pending trigger events",
                command, table.name);
  }
}

}  // namespace throngdb::inline commands_layer
