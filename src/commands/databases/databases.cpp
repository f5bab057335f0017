#include "commands/databases/databases.h"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/downcast.h"
#include "catalog/catalog_version.h"
#include "catalog/dumped_memberships.h"
#include "catalog/sequences.h"
#include "commands/databases/database_locale.h"
#include "commands/indexes/index_build.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/security/memberships.h"
#include "commands/tables/options.h"
#include "commands/tables/table_data.h"
#include "parser/ast_utility.h"
#include "runtime/fibers/fiber.h"
#include "types/collations/collation.h"

namespace throngdb::ddl {
namespace {

using ast::ObjectType;

constexpr std::chrono::seconds kPatienceWithSessions{5};
constexpr std::chrono::milliseconds kSessionPollInterval{5};

// In lower case and without punctuation, as names of encodings are compared.
std::string Folded(std::string_view name) {
  std::string folded;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter) != 0) folded.push_back(static_cast<char>(std::tolower(letter)));
  }
  return folded;
}

// Returns whether it is one of the options that ALTER DATABASE can change too.
bool ApplyAlterableOption(Database& database, const ast::Option& option) {
  if (option.name == "is_template") {
    database.is_template = option.has_value && option.AsBool();
  } else if (option.name == "allow_connections") {
    database.allows_connections = !option.has_value || option.AsBool();
  } else if (option.name == "connection_limit") {
    database.connection_limit = option.has_value ? IntegerOption(option) : -1;
    if (database.connection_limit < -1) {
      throw Error(sqlstate::kInvalidParameterValue, "invalid connection limit: {}", option.value);
    }
  } else {
    return false;
  }
  return true;
}

Error Unrecognized(const ast::Option& option) {
  return Error(sqlstate::kSyntaxError, "option \"{}\" not recognized", option.name)
      .At(option.offset);
}

void ApplyOption(CommandContext& session, Database& database, const ast::Option& option) {
  if (ApplyAlterableOption(database, option) || !option.has_value) return;
  const std::string_view name = option.name;
  const std::string folded = Folded(option.value);
  if (name == "owner") {
    const Role& owner = OpenRole(session, {.name = option.value});
    RequireMembership(session, owner);
    database.owner = owner.oid;
  } else if (name == "tablespace") {
    database.tablespace = OpenObject(session, ObjectType::kTablespace, {option.value},
                                     TableLockMode::kAccessShare, privilege::kCreate)
                              .oid;
    if (database.tablespace == kGlobalTablespace) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "pg_global cannot be used as default tablespace");
    }
  } else if (name == "encoding") {
    if (folded != "utf8" && folded != "unicode" && folded != "6") {
      throw Unsupported(fmt::format("database encoding \"{}\"", option.value));
    }
  } else if (name == "oid" || name == "collation_version") {
    throw Unsupported(fmt::format("database option {} = {}", name, option.value));
  } else if (name != "template" && name != "strategy" && !IsLocaleOption(option)) {
    throw Unrecognized(option);
  }
}

// Gives `copy`, which is in the new database, its own rows or position.
void CopyContents(CommandContext& session, const Table& source, Table& copy) {
  if (source.is_stored()) {
    copy.file = NewFile(session, FileKind::kHeap, copy.persistence, copy.tablespace);
    CopyRows(session, source, copy);
  } else if (source.relation_kind == RelationKind::kSequence) {
    StartCounter(copy.sequence, session.catalog_session().catalog().AllocateOid(),
                 GetSequencePosition(session.transaction(), source));
  }
}

void CopyDatabase(CommandContext& session, Oid source, Oid target) {
  CatalogSession& catalog = session.catalog_session();
  const CatalogView original = catalog.catalog().Newest(source);
  std::vector<ObjectPtr> objects;
  original.contents().ForEach(source, [&](const Object& object) {
    if (!original.IsTemporary(object)) objects.push_back(object.Copy());
  });
  SortForPutting(objects);
  catalog.Within(target, [&] {
    for (const ObjectPtr& object : objects) {
      YieldPoint();
      const std::shared_ptr<Object> copy = object->Copy();
      if (const auto* table = object->As<Table>()) {
        CopyContents(session, *table, Downcast<Table>(*copy));
      } else if (object->kind == ObjectKind::kIndex) {
        Downcast<Index>(*copy).file = FileId::kNone;
      }
      catalog.CreateIn(target, copy);
    }
    for (const Index* index : catalog.view().List<Index>()) {
      if (index->valid || index->parent != 0 ||
          catalog.view().Get<Table>(index->table).is_partitioned()) {
        RebuildIndex(session, index->oid, /*heap_is_new=*/true);
      } else {
        catalog.Drop(index->oid);
      }
    }
  });
}

std::vector<int32_t> OtherSessions(CommandContext& session, Oid database) {
  std::vector<int32_t> pids = session.catalog_session().catalog().SessionsIn(database);
  std::erase(pids, session.statement().pid());
  return pids;
}

void ChangeSettings(CommandContext& session, std::vector<ScopedSetting>& settings, Oid database,
                    const ast::Set& set) {
  using Action = ast::Set::Action;
  const bool all = set.action == Action::kResetAll;
  ScopedSetting change = all ? ScopedSetting() : session.settings().CheckSetting(set);
  change.database = database;
  const auto is_named = [&](const ScopedSetting& setting) {
    return setting.database == database &&
           (all ? session.settings().MaySet(setting.name) : setting.name == change.name);
  };
  if (set.action != Action::kValue && set.action != Action::kFromCurrent) {
    std::erase_if(settings, is_named);
    return;
  }
  const auto found = std::ranges::find_if(settings, is_named);
  (found != settings.end() ? *found : settings.emplace_back()) = std::move(change);
}

}  // namespace

void RequireCreateDatabase(CommandContext& session, std::string_view verb) {
  if (session.access().creates_databases()) return;
  throw Error(sqlstate::kInsufficientPrivilege, "permission denied to {} database", verb);
}

void CreateDatabase(CommandContext& session, const ast::CreateDatabase& statement) {
  RequireOwnTransaction(session, "CREATE DATABASE");
  RequireCreateDatabase(session, "create");
  std::string_view template_name = "template1";
  std::set<std::string_view> seen;
  for (const ast::Option& option : statement.options) {
    if (!seen.insert(option.name).second) {
      throw Error(sqlstate::kSyntaxError, "conflicting or redundant options").At(option.offset);
    }
    if (option.name == "template" && option.has_value) template_name = option.value;
  }
  const Object* found = FindObject(session, ObjectType::kDatabase, {template_name},
                                   TableLockMode::kShare, kNeedsNothing);
  if (found == nullptr) {
    throw Error(sqlstate::kInvalidCatalogName, "template database \"{}\" does not exist",
                template_name);
  }
  const Database& source = *found->As<Database>();

  if (!source.is_template) session.access().RequireOwner(source);
  Database database;
  database.name = statement.name;
  database.owner = session.current_role();
  database.tablespace = source.tablespace;
  database.text_rules = TextRulesVersion();
  database.has_postgres_text_hash =
      source.has_postgres_text_hash || source.oid == kTemplate0Database;
  for (const ast::Option& option : statement.options) ApplyOption(session, database, option);
  ClaimGlobalName(session, ObjectKind::kDatabase, database.name);
  RequireNoOtherSessions(session, source, "source database");
  database.locale = ChooseLocale(statement.options, source,
                                 session.catalog_session().catalog().Newest(source.oid));
  CopyDatabase(session, source.oid, session.catalog_session().Create(std::move(database)).oid);
}

void AlterDatabase(CommandContext& session, const ast::AlterDatabase& statement) {
  const Oid oid =
      OpenObject(session, ObjectType::kDatabase, {statement.name}, TableLockMode::kAccessShare).oid;
  session.catalog_session().Alter<Database>(oid, [&](Database& database) {
    for (const ast::Option& option : statement.options) {
      if (option.name == "tablespace") throw Unsupported("moving a database to another tablespace");
      if (!ApplyAlterableOption(database, option)) throw Unrecognized(option);
    }
    if (!database.allows_connections && oid == session.catalog().database()) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "cannot disallow connections for current database");
    }
  });
}

void DropDatabase(CommandContext& session, const ast::Drop& statement) {
  RequireOwnTransaction(session, "DROP DATABASE");
  const ast::QualifiedName& name = statement.names.front();
  const Object* found = FindObject(session, statement.type, name, TableLockMode::kAccessExclusive);
  if (found == nullptr) {
    return SkipOrThrow(session, statement.if_exists, Missing(session, statement.type, name));
  }
  const Database& database = *found->As<Database>();
  if (database.is_template)
    throw Error(sqlstate::kWrongObjectType, "cannot drop a template database");
  if (database.oid == session.catalog().database()) {
    throw Error(sqlstate::kObjectInUse, "cannot drop the currently open database");
  }
  if (statement.force) {
    for (const int32_t pid : OtherSessions(session, database.oid))
      session.signals().SignalBackend(pid, Interrupt::kTerminate);
  }
  RequireNoOtherSessions(session, database, "database");

  CatalogSession& catalog = session.catalog_session();
  catalog.DropAllIn(database.oid);
  const auto is_for_it = [&](const ScopedSetting& setting) {
    return setting.database == database.oid;
  };
  for (const Role* role : catalog.view().List<Role>()) {
    if (std::ranges::none_of(role->settings, is_for_it)) continue;
    catalog.Alter<Role>(role->oid,
                        [&](Role& edited) { std::erase_if(edited.settings, is_for_it); });
  }
  catalog.Drop(database.oid);
}

void AlterDefaultSetting(CommandContext& session, const ast::AlterDefaultSetting& statement) {
  Oid database = 0;
  if (!statement.database.empty()) {
    database = OpenObject(session, ObjectType::kDatabase, {statement.database},
                          TableLockMode::kAccessShare,
                          statement.role.has_value() ? kNeedsNothing : kNeedsOwner)
                   .oid;
  }
  CatalogSession& catalog = session.catalog_session();
  if (statement.role.has_value() && statement.set->action == ast::Set::Action::kValue &&
      statement.set->name.starts_with(kMembershipSetting)) {
    RestoreMembership(session, OpenRole(session, *statement.role).oid,
                      session.settings().CheckSetting(*statement.set));
  } else if (statement.role.has_value()) {
    catalog.Alter<Role>(OpenRole(session, *statement.role).oid, [&](Role& role) {
      if (role.oid != session.current_role()) RequirePowerOver(session, role);
      ChangeSettings(session, role.settings, database, *statement.set);
    });
  } else if (database != 0) {
    catalog.Alter<Database>(database, [&](Database& edited) {
      ChangeSettings(session, edited.settings, 0, *statement.set);
    });
  } else {
    throw Unsupported("ALTER ROLE ALL without IN DATABASE");
  }
}

void RequireNoOtherSessions(CommandContext& session, const Database& database,
                            std::string_view what) {
  const Instant deadline = MonotonicNow() + kPatienceWithSessions;
  while (const size_t count = OtherSessions(session, database.oid).size()) {
    if (MonotonicNow() >= deadline) {
      throw Error(sqlstate::kObjectInUse, "{} \"{}\" is being accessed by other users", what,
                  database.name)
          .Detail(fmt::format("There {} {} other session{} using the database.",
                              count == 1 ? "is" : "are", count, count == 1 ? "" : "s"));
    }
    SleepFor(kSessionPollInterval);
  }
}

}  // namespace throngdb::ddl
