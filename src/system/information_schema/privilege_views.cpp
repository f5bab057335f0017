// The views of information_schema that describe roles and privileges.
#include "system/functions/privileges.h"
#include "system/information_schema/standard.h"
#include "system/values.h"

namespace throngdb::system {
namespace {

struct Grant {
  std::string grantor;
  std::string grantee;
  std::string_view privilege;
  const char* grantable;
};

// One for each privilege in `mask` that each item gives.
std::vector<Grant> GrantsIn(const Scan& scan, const std::vector<AclItem>& acl, Oid owner,
                            uint32_t mask) {
  std::vector<Grant> grants;
  const Access& access = scan.session().access();
  for (const AclItem& item : acl) {
    if (item.grantee != kPublicRole && !access.HasPowersOf(item.grantee) &&
        !access.HasPowersOf(item.grantor))
      continue;
    for (int bit = 0; bit < kPrivilegeCount; ++bit) {
      if (((item.privileges & mask & ~privilege::kMaintain) >> bit & 1) == 0) continue;
      const auto* grantee = scan.catalog().Find<Role>(item.grantee);
      const bool owns = grantee != nullptr && (grantee->superuser || grantee->oid == owner);
      grants.push_back({RoleName(scan.catalog(), item.grantor),
                        grantee != nullptr ? grantee->name : "PUBLIC", PrivilegeName(bit),
                        YesOrNo(owns || (item.grantable >> bit & 1) != 0)});
    }
  }
  return grants;
}

void ScanTablePrivileges(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "table_name", "rpv")) {
    for (const Grant& grant : GrantsIn(scan, EffectiveAcl(*table), table->owner, ~0U)) {
      scan.Emit({grant.grantor, grant.grantee, DatabaseName(scan),
                 scan.catalog().SchemaName(*table), table->name, grant.privilege, grant.grantable,
                 YesOrNo(grant.privilege == "SELECT")});
    }
  }
}

void ScanColumnPrivileges(Scan& scan) {
  for (const Table* table : ShownRelations(scan, "table_name", "rpv")) {
    for (const Column& column : table->columns) {
      if (column.dropped) continue;
      std::vector<AclItem> acl = EffectiveAcl(*table);
      if (column.acl) acl.insert(acl.end(), column.acl->begin(), column.acl->end());
      for (const Grant& grant : GrantsIn(scan, acl, table->owner, PrivilegeMask("arwx"))) {
        scan.Emit({grant.grantor, grant.grantee, DatabaseName(scan),
                   scan.catalog().SchemaName(*table), table->name, column.name, grant.privilege,
                   grant.grantable});
      }
    }
  }
}

void ScanUsagePrivileges(Scan& scan) {
  const auto emit = [&](const Object& object, const char* kind) {
    for (const Grant& grant :
         GrantsIn(scan, EffectiveAcl(object), object.owner, PrivilegeMask("U"))) {
      scan.Emit({grant.grantor, grant.grantee, DatabaseName(scan),
                 scan.catalog().SchemaName(object), object.name, kind, grant.privilege,
                 grant.grantable});
    }
  };
  for (const Table* sequence : ShownRelations(scan, "object_name", "S")) {
    if (sequence->acl) emit(*sequence, "SEQUENCE");
  }
  for (const UserType* type : scan.catalog().List<UserType>()) {
    if (IsShownAsDomain(type->type)) emit(*type, "DOMAIN");
  }
}

void ScanRoutinePrivileges(Scan& scan) {
  for (const Routine* routine : scan.catalog().List<Routine>()) {
    const std::string_view schema = scan.catalog().SchemaName(*routine);
    for (const Grant& grant : GrantsIn(scan, EffectiveAcl(*routine), routine->owner, ~0U)) {
      scan.Emit({grant.grantor, grant.grantee, DatabaseName(scan), schema,
                 SpecificName(routine->function), DatabaseName(scan), schema, routine->name,
                 grant.privilege, grant.grantable});
    }
  }
}

std::vector<const Role*> EnabledRoles(const Scan& scan) {
  std::vector<const Role*> roles = scan.catalog().List<Role>();
  std::erase_if(roles,
                [&](const Role* role) { return !scan.session().access().HasPowersOf(role->oid); });
  return roles;
}

void ScanEnabledRoles(Scan& scan) {
  for (const Role* role : EnabledRoles(scan)) scan.Emit({role->name});
}

void ScanApplicableRoles(Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  for (const Role* member : EnabledRoles(scan)) {
    for (const Membership& membership : member->member_of) {
      scan.Emit({member->name, RoleName(catalog, membership.role), YesOrNo(membership.admin)});
    }
    if (member->oid == catalog.Get<Database>(catalog.database()).owner) {
      scan.Emit({member->name, RoleName(catalog, kDatabaseOwnerRole), "NO"});
    }
  }
}

constexpr const char* kRoutinePrivilegeColumns =
    "grantor name, grantee name, specific_catalog name, specific_schema name, specific_name name, "
    "routine_catalog name, routine_schema name, routine_name name, privilege_type varchar, "
    "is_grantable varchar";

constexpr Relation kStandardPrivilegeViews[] = {
    {13010, "table_privileges", ScanTablePrivileges,
     "grantor name, grantee name, table_catalog name, table_schema name, table_name name*, "
     "privilege_type varchar, is_grantable varchar, with_hierarchy varchar"},
    {13011, "role_table_grants", ScanTablePrivileges,
     "grantor name, grantee name, table_catalog name, table_schema name, table_name name*, "
     "privilege_type varchar, is_grantable varchar, with_hierarchy varchar"},
    {13019, "column_privileges", ScanColumnPrivileges,
     "grantor name, grantee name, table_catalog name, table_schema name, table_name name*, "
     "column_name name, privilege_type varchar, is_grantable varchar"},
    {13020, "role_column_grants", ScanColumnPrivileges,
     "grantor name, grantee name, table_catalog name, table_schema name, table_name name*, "
     "column_name name, privilege_type varchar, is_grantable varchar"},
    {13021, "usage_privileges", ScanUsagePrivileges,
     "grantor name, grantee name, object_catalog name, object_schema name, object_name name, "
     "object_type varchar, privilege_type varchar, is_grantable varchar"},
    {13022, "role_usage_grants", ScanUsagePrivileges,
     "grantor name, grantee name, object_catalog name, object_schema name, object_name name, "
     "object_type varchar, privilege_type varchar, is_grantable varchar"},
    {13035, "routine_privileges", ScanRoutinePrivileges, kRoutinePrivilegeColumns},
    {13036, "role_routine_grants", ScanRoutinePrivileges, kRoutinePrivilegeColumns},
    {13023, "enabled_roles", ScanEnabledRoles, "role_name name"},
    {13024, "applicable_roles", ScanApplicableRoles,
     "grantee name, role_name name, is_grantable varchar"},
};

}  // namespace

std::span<const Relation> StandardPrivilegeViews() { return kStandardPrivilegeViews; }

}  // namespace throngdb::system
