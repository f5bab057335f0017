#include "commands/ddl/partition_references.h"

#include "commands/ddl/inheritance.h"

namespace throngdb::ddl {

void ShutOutWritersOfParents(ExecutionContext& session, const Table& table) {
  for (const auto& key : table.constraints) {
    if (key->type == ConstraintKind::kForeignKey)
      LockFamily(session, key->referenced_table, TableLockMode::kShareRowExclusive);
  }
}

void RequireNoPendingSearches(ExecutionContext& session, const Table& table) {
  for (const auto& key : table.constraints) {
    if (const auto* referenced = session.catalog().Find<Table>(key->referenced_table))
      session.RequireNoDeferredChecks(*referenced, "ALTER TABLE");
  }
}

}  // namespace throngdb::ddl
