#include "commands/databases/tablespaces.h"

#include <filesystem>
#include <utility>

#include "catalog/catalog_version.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/tables/options.h"
#include "runtime/fibers/fiber.h"
#include "runtime/io/disk.h"
#include "table/table_store.h"

namespace throngdb::ddl {
namespace {

constexpr size_t kMaxLocationBytes = 900;

std::string FolderIn(const std::string& location) { return location + "/throngdb"; }

// Dropped files are removed in the background, and not at all while a backup runs.
void RemoveOnceEmpty(Disk& disk, const std::string& folder) {
  const Instant deadline = MonotonicNow() + std::chrono::seconds(5);
  for (bool empty = false; !empty && MonotonicNow() < deadline;) {
    RunBlocking([&] { empty = disk.List(folder).empty(); });
    if (!empty) SleepFor(std::chrono::milliseconds(10));
  }
  RunBlocking([&] { disk.Remove(folder); });
}

std::string CheckedLocation(std::string_view location) {
  while (location.size() > 1 && location.ends_with('/')) location.remove_suffix(1);
  if (!location.starts_with('/')) {
    throw Error(sqlstate::kInvalidObjectDefinition, "tablespace location must be an absolute path");
  }
  if (location.size() > kMaxLocationBytes) {
    throw Error(sqlstate::kInvalidObjectDefinition, "tablespace location \"{}\" is too long",
                location);
  }
  return std::string(location);
}

// DROP TABLESPACE removes the folder, so no two tablespaces may share one.
void ClaimFolder(Disk& disk, const std::string& location) {
  if (!disk.Exists(location)) {
    throw Error(sqlstate::kUndefinedFile, "directory \"{}\" does not exist", location);
  }
  const std::string folder = FolderIn(location);
  if (disk.Exists(folder)) {
    throw Error(sqlstate::kObjectInUse, "directory \"{}\" already in use as a tablespace", folder);
  }
  disk.MakeDirectory(folder);
}

bool IsInUse(const CatalogView& catalog, Oid tablespace) {
  bool used = false;
  for (const Database* database : catalog.List<Database>()) {
    used |= database->tablespace == tablespace;
    catalog.contents().ForEach(database->oid, [&](const Object& object) {
      if (const auto* table = object.As<Table>()) used |= table->tablespace == tablespace;
      if (const auto* index = object.As<Index>()) used |= index->tablespace == tablespace;
    });
  }
  return used;
}

}  // namespace

void CreateTablespace(CommandContext& session, const ast::CreateTablespace& statement) {
  RequireOwnTransaction(session, "CREATE TABLESPACE");
  session.access().RequireSuperuser("create a tablespace");
  Tablespace tablespace;
  tablespace.name = statement.name;
  tablespace.owner = statement.owner.has_value() ? OpenRole(session, *statement.owner).oid
                                                 : session.current_role();
  tablespace.location = CheckedLocation(statement.location);
  ClaimGlobalName(session, ObjectKind::kTablespace, tablespace.name);
  SetOptions(tablespace.options, OptionsOf::kTablespace, statement.options);
  Disk& disk = session.transaction().store().disk();
  RunBlocking([&] { ClaimFolder(disk, tablespace.location); });
  session.catalog_session().Create(std::move(tablespace));
}

void DropTablespace(CommandContext& session, const ast::Drop& statement) {
  RequireOwnTransaction(session, "DROP TABLESPACE");
  const ast::QualifiedName& name = statement.names.front();
  const Object* tablespace =
      FindObject(session, statement.type, name, TableLockMode::kAccessExclusive);
  if (tablespace == nullptr) {
    return SkipOrThrow(session, statement.if_exists, Missing(session, statement.type, name));
  }
  if (tablespace->oid < kFirstUserOid) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for tablespace {}", name.name);
  }
  if (IsInUse(session.catalog(), tablespace->oid)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "tablespace \"{}\" is not empty",
                name.name);
  }
  const std::string folder = FolderIn(tablespace->As<Tablespace>()->location);
  session.catalog_session().Drop(tablespace->oid);
  session.block().CommitAndBegin();

  // After the checkpoint, recovery never replays anything into the folder.
  TableStore& store = session.transaction().store();
  store.AwaitRetirement();
  store.Checkpoint();
  try {
    RemoveOnceEmpty(store.disk(), std::filesystem::path(store.data_directory()) / folder);
  } catch (const Error& error) {
    Notice(session, NoticeLevel::kWarning, error);
  }
}

Oid ChooseTablespace(CommandContext& session, std::string_view name, Persistence persistence) {
  const Object* tablespace = nullptr;
  if (!name.empty()) {
    tablespace = &OpenObject(session, ast::ObjectType::kTablespace, {name},
                             TableLockMode::kAccessShare, kNeedsNothing);
  } else if (persistence != Persistence::kTemporary) {
    const std::string setting = session.settings().Show("default_tablespace").value_or("");
    tablespace = FindObject(session, ast::ObjectType::kTablespace, {setting},
                            TableLockMode::kAccessShare, kNeedsNothing);
  }
  if (tablespace == nullptr) return 0;
  if (tablespace->oid == kGlobalTablespace) {
    throw Error(sqlstate::kInvalidParameterValue,
                "only shared relations can be placed in pg_global tablespace");
  }
  const CatalogView& catalog = session.catalog();
  if (tablespace->oid == catalog.Get<Database>(catalog.database()).tablespace) return 0;
  session.access().Require(*tablespace, privilege::kCreate);
  return tablespace->oid;
}

void RequireInheritableTablespace(std::string_view name, Oid chosen) {
  if (name.empty() || chosen != 0) return;
  throw Error(sqlstate::kFeatureNotSupported,
              "cannot specify default tablespace for partitioned relations");
}

std::string DirectoryOf(CommandContext& session, Oid tablespace) {
  const CatalogView& catalog = session.catalog();
  if (tablespace == 0) tablespace = catalog.Get<Database>(catalog.database()).tablespace;
  const std::string& location = catalog.Get<Tablespace>(tablespace).location;
  return location.empty() ? location : FolderIn(location);
}

}  // namespace throngdb::ddl
