#include "session/upgrade.h"

#include <algorithm>

#include "base/log.h"
#include "commands/indexes/index_build.h"
#include "commands/indexes/text_rules.h"
#include "commands/objects/former_oids.h"
#include "commands/objects/lookup.h"
#include "commands/objects/stored_text.h"
#include "commands/partitions/partitions.h"
#include "session/protocol/absent_client.h"
#include "session/session.h"
#include "types/collations/collation.h"

namespace throngdb::inline session_layer {
namespace {

// Runs `step` under a savepoint. What is wrong with one definition must not keep the server down.
bool Attempt(Session& session, Oid object, std::string_view otherwise, FunctionRef<void()> step) {
  session.block().BeginInnerBlock();
  try {
    step();
  } catch (const Error& error) {
    const std::string_view state = error.diagnostic().sqlstate;
    // Resources and the disk: the next start may fare better.
    if (state.starts_with("53") || state.starts_with("58")) throw;
    session.block().EndInnerBlock(/*keep=*/false);
    Log(LogLevel::kWarning, R"({} of database "{}" {}: {})",
        ddl::Describe(session.commands(), {object}),
        session.statement().catalog().Get<Database>(session.statement().catalog().database()).name,
        otherwise, error.what());
    return false;
  }
  session.block().EndInnerBlock(/*keep=*/true);
  return true;
}

void Invalidate(Session& session, Oid index) {
  session.statement().catalog_session().Alter<Index>(
      index, [](Index& edited) { edited.valid = edited.ready = false; });
}

void RebuildOrInvalidate(Session& session, Oid index) {
  if (!Attempt(session, index, "could not be rebuilt, and is invalid until a REINDEX",
               [&] { ddl::RebuildIndex(session.commands(), index); })) {
    Invalidate(session, index);
  }
}

void UpgradeDatabase(Instance& instance, const Database& database, std::span<const Oid> objects) {
  AbsentClient client;
  Session session(instance, client, {.database = database.name, .is_server = true});
  session.block().BeginImplicit();
  std::vector<Oid> suspects;
  for (const Oid oid : objects) {
    const bool is_bound = Attempt(session, oid, "does not work, and must be defined again",
                                  [&] { ddl::BindStoredText(session.commands(), oid); });
    const auto* index = session.statement().catalog().Find<Index>(oid);
    if (is_bound && index != nullptr && index->valid && index->file != FileId::kNone &&
        ddl::MayHaveMixedEntries(session.statement().catalog(), *index)) {
      suspects.push_back(oid);
    }
  }
  for (const Oid oid : suspects) RebuildOrInvalidate(session, oid);
  session.block().CommitImplicit();
}

void RenumberStoredFunctions(Session& session) {
  const CatalogView before = session.statement().catalog();
  for (const Table* table : before.List<Table>()) {
    if (!ddl::StoresFunctionOids(before, *table)) continue;
    Attempt(session, table->oid, "still has the former oids of built-in functions",
            [&] { ddl::RenumberFunctionOids(session.commands(), *table); });
  }
}

void AdoptTextRulesIn(Instance& instance, const Database& database) {
  AbsentClient client;
  Session session(instance, client, {.database = database.name, .is_server = true});
  session.block().BeginImplicit();
  // Only format 1 has no text rules, and this transaction gives it some, so this happens once.
  if (database.text_rules.empty()) RenumberStoredFunctions(session);
  const CatalogView before = session.statement().catalog();
  for (const Index* index : before.List<Index>()) {
    if (index->file == FileId::kNone || !index->ready ||
        !ddl::HasStaleKeys(session.commands(), *index))
      continue;
    if (!index->valid) {
      Invalidate(session, index->oid);
      continue;
    }
    Log(LogLevel::kInfo, R"(rebuilding index "{}" of database "{}" for {})", index->name,
        database.name, TextRulesVersion());
    RebuildOrInvalidate(session, index->oid);
  }
  for (const Table* table : before.List<Table>()) {
    if (!table->has_stray_rows &&
        !(table->is_partitioned() && ddl::HasStaleBounds(session.commands(), *table)))
      continue;
    const bool fits =
        Attempt(session, table->oid, "is read in full until its rows are moved by an UPDATE",
                [&] { ddl::VerifyPartitions(session.commands(), table->oid); });
    session.statement().catalog_session().Alter<Table>(
        table->oid, [&](Table& edited) { edited.has_stray_rows = !fits; });
  }
  session.statement().catalog_session().Alter<Database>(
      database.oid, [](Database& edited) { edited.text_rules = TextRulesVersion(); });
  session.block().CommitImplicit();
}

}  // namespace

void UpgradeStoredSql(Instance& instance) {
  const CatalogView shared = instance.catalog().Newest(0);
  for (const Database* database : shared.List<Database>()) {
    const std::vector<Oid> objects =
        ddl::ObjectsWithStoredText(instance.catalog().Newest(database->oid));
    if (objects.empty()) continue;
    Log(LogLevel::kInfo, "upgrading {} definitions of database \"{}\"", objects.size(),
        database->name);
    UpgradeDatabase(instance, *database, objects);
  }
}

void AdoptTextRules(Instance& instance) {
  const CatalogView shared = instance.catalog().Newest(0);
  for (const Database* database : shared.List<Database>()) {
    const CatalogView catalog = instance.catalog().Newest(database->oid);
    if (database->text_rules != TextRulesVersion() ||
        std::ranges::any_of(catalog.List<Table>(), &Table::has_stray_rows)) {
      AdoptTextRulesIn(instance, *database);
    }
  }
}

}  // namespace throngdb::inline session_layer
