#include "catalog/bootstrap.h"

#include <memory>
#include <string_view>

#include "catalog/access.h"
#include "catalog/extension_set.h"
#include "types/collations/collation.h"

namespace throngdb::inline catalog_layer {
namespace {

template <typename T>
T& Add(std::vector<ObjectPtr>& objects, Oid oid, std::string_view name) {
  const auto object = std::make_shared<T>();
  object->oid = oid;
  object->name = name;
  object->owner = kBootstrapRole;
  objects.push_back(object);
  return *object;
}

Acl SchemaAcl(Oid owner) {
  return {{{owner, owner, PrivilegeMask("UC")}, {kPublicRole, owner, PrivilegeMask("U")}}};
}

Database& AddDatabase(std::vector<ObjectPtr>& objects, Oid oid, std::string_view name,
                      std::string_view comment, const Locale& locale) {
  auto& schema = Add<Schema>(objects, kPublicSchema, "public");
  schema.database = oid;
  schema.owner = kDatabaseOwnerRole;
  schema.acl = SchemaAcl(kDatabaseOwnerRole);
  schema.comment = "standard public schema";

  auto& database = Add<Database>(objects, oid, name);
  database.comment = comment;
  database.locale = locale;
  database.text_rules = TextRulesVersion();
  database.has_postgres_text_hash = true;
  return database;
}

void Preinstall(std::vector<ObjectPtr>& objects, const ExtensionDefinition& definition) {
  for (const Oid database : {kTemplate1Database, kTemplate0Database, kPostgresDatabase}) {
    auto& extension = Add<Extension>(objects, definition.preinstalled_as, definition.name);
    extension.database = database;
    extension.home = kCatalogSchema;
    extension.version = definition.version;
    extension.comment = definition.comment;
  }
}

void MakeTemplate(Database& database) {
  database.is_template = true;
  database.acl = {{kPublicRole, kBootstrapRole, PrivilegeMask("c")},
                  {kBootstrapRole, kBootstrapRole, PrivilegeMask("CTc")}};
}

}  // namespace

std::vector<ObjectPtr> InitialObjects(const Locale& locale, const ExtensionSet& extensions) {
  std::vector<ObjectPtr> objects;
  auto& superuser = Add<Role>(objects, kBootstrapRole, "postgres");
  superuser.superuser = true;
  superuser.create_role = true;
  superuser.create_database = true;
  superuser.login = true;
  superuser.replication = true;
  superuser.bypass_row_security = true;
  constexpr std::pair<Oid, std::string_view> kPredefinedRoles[] = {
      {kDatabaseOwnerRole, "pg_database_owner"},
      {kReadAllSettingsRole, "pg_read_all_settings"},
      {kReadAllStatisticsRole, "pg_read_all_stats"},
      {kSignalBackendRole, "pg_signal_backend"},
      {kCheckpointRole, "pg_checkpoint"},
      {kReadServerFilesRole, "pg_read_server_files"},
      {kWriteServerFilesRole, "pg_write_server_files"},
      {kReadAllDataRole, "pg_read_all_data"},
      {kWriteAllDataRole, "pg_write_all_data"},
  };
  for (const auto& [oid, name] : kPredefinedRoles) Add<Role>(objects, oid, name);
  Add<Role>(objects, kMonitorRole, "pg_monitor").member_of = {
      {kReadAllSettingsRole, kBootstrapRole}, {kReadAllStatisticsRole, kBootstrapRole}};

  Add<Tablespace>(objects, kDefaultTablespace, "pg_default");
  Add<Tablespace>(objects, kGlobalTablespace, "pg_global");

  MakeTemplate(AddDatabase(objects, kTemplate1Database, "template1",
                           "default template for new databases", locale));
  Database& pristine =
      AddDatabase(objects, kTemplate0Database, "template0", "unmodifiable empty database", locale);
  MakeTemplate(pristine);
  pristine.allows_connections = false;
  AddDatabase(objects, kPostgresDatabase, "postgres", "default administrative connection database",
              locale);
  for (const ExtensionDefinition* definition : extensions.definitions()) {
    if (definition->preinstalled_as != oid::kNone) Preinstall(objects, *definition);
  }
  return objects;
}

void AddLaterRoles(std::vector<ObjectPtr>& stored) {
  if (std::ranges::count(stored, kMaintainRole, &Object::oid) == 0)
    Add<Role>(stored, kMaintainRole, "pg_maintain");
}

std::vector<ObjectPtr> SystemSchemas() {
  std::vector<ObjectPtr> objects;
  auto& catalog = Add<Schema>(objects, kCatalogSchema, "pg_catalog");
  catalog.acl = SchemaAcl(kBootstrapRole);
  catalog.comment = "system catalog schema";
  Add<Schema>(objects, kInformationSchema, "information_schema").acl = SchemaAcl(kBootstrapRole);
  return objects;
}

}  // namespace throngdb::inline catalog_layer
