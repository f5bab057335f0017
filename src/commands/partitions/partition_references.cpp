#include "commands/partitions/partition_references.h"

#include <memory>

#include "commands/partitions/partitions.h"
#include "commands/partitions/propagation.h"
#include "compiler/compiler.h"
#include "executor/constraints/violations.h"
#include "executor/execution.h"
#include "executor/frame.h"

namespace throngdb::ddl {

void ShutOutWritersOfParents(CommandContext& session, const Table& table) {
  for (const auto& key : table.constraints) {
    if (key->type == ConstraintKind::kForeignKey)
      LockFamily(session, key->referenced_table, TableLockMode::kShareRowExclusive);
  }
}

void RequireNoPendingSearches(CommandContext& session, const Table& table) {
  for (const auto& key : table.constraints) {
    if (const auto* referenced = session.catalog().Find<Table>(key->referenced_table))
      session.RequireNoDeferredChecks(*referenced, "ALTER TABLE");
  }
}

void RequireUnreferenced(CommandContext& session, const Table& former_parent,
                         const Table& detached) {
  for (const auto& key : ForeignKeysTo(session.catalog(), former_parent)) {
    if (!key->enforced) continue;
    const std::unique_ptr<Plan> plan = PlanSearchForChild(session, *key, detached);
    Arena arena;
    const ArenaScope scope(session.context(), arena);
    Execution children(session, *plan, {}, session.transaction().BeginCommandAtLatest(), arena);
    if (children.Next()) throw ReferencedPartition(session, *key, detached, children.row());
  }
}

}  // namespace throngdb::ddl
