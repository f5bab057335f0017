// The catalogs of schemas, databases, tablespaces and roles.
#include <algorithm>
#include <iterator>
#include <set>

#include "catalog/dumped_memberships.h"
#include "system/functions/privileges.h"
#include "system/relation.h"
#include "system/values.h"
#include "types/arrays/array.h"
#include "types/collations/collation.h"

namespace throngdb::system {
namespace {

void ScanSchemas(Scan& scan) {
  for (const Schema* schema : scan.Objects<Schema>("oid")) {
    scan.Emit({schema->oid, schema->name, schema->owner,
               AclArray(scan.catalog(), schema->acl, scan.arena())});
  }
}

// pg_dump writes out only how privileges differ from these.
void ScanInitialPrivileges(Scan& scan) {
  const Acl initial{{{kBootstrapRole, kBootstrapRole, PrivilegeMask("UC")},
                     {kPublicRole, kBootstrapRole, PrivilegeMask("U")}}};
  for (const Oid schema : {kCatalogSchema, kInformationSchema}) {
    scan.Emit({schema, kPgNamespace, AclArray(scan.catalog(), initial, scan.arena())});
  }
}

void ScanDatabases(Scan& scan) {
  for (const Database* database : scan.Objects<Database>("oid")) {
    const Locale& locale = database->locale;
    const std::string version = CollationVersion(database->collation);
    scan.Emit({database->oid, database->name, database->owner, locale.icu.empty() ? 'c' : 'i',
               database->is_template, database->allows_connections, database->connection_limit,
               database->tablespace, locale.collate, locale.ctype, NullIfEmpty(locale.icu),
               NullIfEmpty(version), AclArray(scan.catalog(), database->acl, scan.arena())});
  }
}

void ScanTablespaces(Scan& scan) {
  for (const Tablespace* space : scan.Objects<Tablespace>("oid")) {
    scan.Emit({space->oid, space->name, space->owner,
               AclArray(scan.catalog(), space->acl, scan.arena()),
               OptionsArray(space->options, scan.arena())});
  }
}

void ScanAuthid(Scan& scan) {
  for (const Role* role : scan.Objects<Role>("oid")) {
    scan.Emit({role->oid, role->name, role->superuser, role->inherit, role->create_role,
               role->create_database, role->login, role->replication, role->bypass_row_security,
               role->connection_limit, NullIfEmpty(role->password_verifier), role->valid_until});
  }
}

void ScanRoles(Scan& scan) {
  for (const Role* role : scan.Objects<Role>("oid")) {
    scan.Emit({role->name, role->superuser, role->inherit, role->create_role, role->create_database,
               role->login, role->replication, role->connection_limit, role->valid_until,
               role->bypass_row_security, SettingsArray(role->settings, 0, scan.arena()),
               role->oid});
  }
}

void EmitUsers(Scan& scan, bool with_passwords) {
  for (const Role* role : scan.Objects<Role>("usesysid")) {
    if (!role->login) continue;
    scan.Emit({role->name, role->oid, role->create_database, role->superuser, role->replication,
               role->bypass_row_security,
               with_passwords ? NullIfEmpty(role->password_verifier) : Value::Bytes("********"),
               role->valid_until, SettingsArray(role->settings, 0, scan.arena())});
  }
}

void ScanUsers(Scan& scan) { EmitUsers(scan, false); }

void ScanShadow(Scan& scan) { EmitUsers(scan, true); }

void ScanMemberships(Scan& scan) {
  for (const Role* member : scan.Objects<Role>("member")) {
    for (const Membership& membership : member->member_of) {
      scan.Emit({membership.role, member->oid, membership.grantor, membership.admin,
                 membership.inherit.value_or(member->inherit), membership.set});
    }
  }
}

void ScanDefaultSettings(Scan& scan) {
  for (const Database* database : scan.catalog().List<Database>()) {
    if (!database->settings.empty())
      scan.Emit({database->oid, 0, SettingsArray(database->settings, 0, scan.arena())});
  }
  for (const Role* role : scan.catalog().List<Role>()) {
    std::vector<ScopedSetting> settings = role->settings;
    if (scan.is_for_dump())
      std::ranges::copy(MembershipsAsSettings(scan.catalog(), *role), std::back_inserter(settings));
    std::set<Oid> databases;
    for (const ScopedSetting& setting : settings) databases.insert(setting.database);
    for (const Oid database : databases) {
      scan.Emit({database, role->oid, SettingsArray(settings, database, scan.arena())});
    }
  }
}

void ScanDefaultPrivileges(Scan& scan) {
  for (const DefaultPrivileges* each : scan.Objects<DefaultPrivileges>("oid")) {
    scan.Emit(
        {each->oid, each->owner, each->schema, each->letter, RelationAclArray(scan, each->acl)});
  }
}

void ScanGroups(Scan& scan) {
  const std::vector<const Role*> roles = scan.catalog().List<Role>();
  for (const Role* group : roles) {
    if (group->login) continue;
    std::vector<Value> members;
    for (const Role* role : roles) {
      if (std::ranges::count(role->member_of, group->oid, &Membership::role) > 0)
        members.push_back(Value::Int(role->oid));
    }
    scan.Emit({group->name, group->oid, MakeArray(BuiltinType(oid::kOid), members, scan.arena())});
  }
}

constexpr Relation kClusterCatalogs[] = {
    {kPgNamespace, "pg_namespace", ScanSchemas,
     "oid oid*, nspname name, nspowner oid, nspacl _aclitem"},
    {3394, "pg_init_privs", ScanInitialPrivileges,
     "objoid oid, classoid oid, objsubid int4=0, privtype char=i, initprivs _aclitem"},
    {kPgDatabase, "pg_database", ScanDatabases,
     "oid oid*, datname name, datdba oid, encoding int4=6, datlocprovider char, "
     "datistemplate bool, datallowconn bool, datconnlimit int4, datfrozenxid xid=0, "
     "datminmxid xid=0, dattablespace oid, datcollate text, datctype text, "
     "daticulocale text, datcollversion text, datacl _aclitem"},
    {kPgTablespace, "pg_tablespace", ScanTablespaces,
     "oid oid*, spcname name, spcowner oid, spcacl _aclitem, spcoptions _text"},
    {kPgAuthid, "pg_authid", ScanAuthid,
     "oid oid*, rolname name, rolsuper bool, rolinherit bool, rolcreaterole bool, "
     "rolcreatedb bool, rolcanlogin bool, rolreplication bool, rolbypassrls bool, "
     "rolconnlimit int4, rolpassword text, rolvaliduntil timestamptz"},
    {12000, "pg_roles", ScanRoles,
     "rolname name, rolsuper bool, rolinherit bool, rolcreaterole bool, rolcreatedb bool, "
     "rolcanlogin bool, rolreplication bool, rolconnlimit int4, rolpassword text=********, "
     "rolvaliduntil timestamptz, rolbypassrls bool, rolconfig _text, oid oid*"},
    {12014, "pg_user", ScanUsers,
     "usename name, usesysid oid*, usecreatedb bool, usesuper bool, userepl bool, "
     "usebypassrls bool, passwd text, valuntil timestamptz, useconfig _text"},
    {12005, "pg_shadow", ScanShadow,
     "usename name, usesysid oid*, usecreatedb bool, usesuper bool, userepl bool, "
     "usebypassrls bool, passwd text, valuntil timestamptz, useconfig _text"},
    {1261, "pg_auth_members", ScanMemberships,
     "roleid oid, member oid*, grantor oid, admin_option bool, +inherit_option bool, +set_option "
     "bool"},
    {kPgDefaultAcl, "pg_default_acl", ScanDefaultPrivileges,
     "oid oid*, defaclrole oid, defaclnamespace oid, defaclobjtype char, defaclacl _aclitem"},
    {2964, "pg_db_role_setting", ScanDefaultSettings,
     "setdatabase oid, setrole oid, setconfig _text"},
    {12010, "pg_group", ScanGroups, "groname name, grosysid oid, grolist _oid"},
};

}  // namespace

std::span<const Relation> ClusterCatalogs() { return kClusterCatalogs; }

}  // namespace throngdb::system
