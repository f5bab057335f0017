#include "commands/security/roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "auth/password.h"
#include "base/downcast.h"
#include "catalog/catalog_version.h"
#include "commands/objects/drop.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/security/memberships.h"
#include "commands/security/privileges.h"

namespace throngdb::ddl {
namespace {

void ApplyOptions(CommandContext& session, Role& role, const ast::RoleOptions& options) {
  role.superuser = options.superuser.value_or(role.superuser);
  role.inherit = options.inherit.value_or(role.inherit);
  role.create_role = options.create_role.value_or(role.create_role);
  role.create_database = options.create_database.value_or(role.create_database);
  role.login = options.login.value_or(role.login);
  role.replication = options.replication.value_or(role.replication);
  role.bypass_row_security = options.bypass_row_security.value_or(role.bypass_row_security);
  role.connection_limit = options.connection_limit.value_or(role.connection_limit);
  if (role.connection_limit < -1) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid connection limit: {}",
                role.connection_limit);
  }
  if (options.password.has_value()) {
    const bool is_empty = IsEmptyPassword(*options.password, role.name);
    if (is_empty && !options.password_is_null)
      Notice(session, "empty string is not a valid password, clearing password");
    role.password_verifier = is_empty ? "" : MakePasswordVerifier(*options.password);
  }
  if (options.valid_until.has_value()) {
    Arena arena;
    Context context = session.context();
    context.arena = &arena;
    role.valid_until = BuiltinType(oid::kTimestampTz).Parse(*options.valid_until, context).AsInt();
  }
}

void RequireMayGive(CommandContext& session, const ast::RoleOptions& options, bool to_new_role) {
  const auto require = [&](std::optional<bool> power, std::string_view to_create,
                           std::string_view to_alter) {
    if (to_new_role ? power == true : power.has_value())
      session.access().RequireSuperuser(to_new_role ? to_create : to_alter);
  };
  require(options.superuser, "create superusers",
          "alter superuser roles or change superuser attribute");
  require(options.replication, "create replication users",
          "alter replication roles or change replication attribute");
  require(options.bypass_row_security, "create bypassrls users", "change bypassrls attribute");
}

bool SetsOnlyPassword(const ast::RoleOptions& options) {
  return options.password && !options.inherit && !options.create_role && !options.create_database &&
         !options.login && !options.connection_limit && !options.valid_until;
}

bool Mentions(const Acl& acl, Oid role) {
  return acl.has_value() && std::ranges::any_of(*acl, [&](const AclItem& item) {
           return item.grantee == role || item.grantor == role;
         });
}

// Otherwise it has none, or that of the object that it is part of.
bool HasOwnOwner(const Object& object) {
  if (const auto* type = object.As<UserType>()) return !type->is_row_type && type->element == 0;
  return object.kind != ObjectKind::kIndex && object.kind != ObjectKind::kRole &&
         !IsOfType(object, ast::ObjectType::kType);
}

// "owner of" or "privileges for", or empty if the object does not need the role.
std::string_view TieTo(const Object& object, Oid role) {
  const auto* table = object.As<Table>();
  if (object.owner == role) return HasOwnOwner(object) ? "owner of" : "";
  const bool on_column =
      table != nullptr && std::ranges::any_of(table->columns, [&](const Column& column) {
        return Mentions(column.acl, role);
      });
  return on_column || Mentions(object.acl, role) ? "privileges for" : "";
}

void RequireUnused(CommandContext& session, const Role& role) {
  const CatalogView& catalog = session.catalog();
  std::vector<std::string> lines;
  for (const Oid database : {Oid{0}, catalog.database()}) {
    catalog.contents().ForEach(database, [&](const Object& object) {
      const std::string_view tie = TieTo(object, role.oid);
      if (!tie.empty()) lines.push_back(fmt::format("{} {}", tie, Describe(session, {object.oid})));
    });
  }
  for (const Database* database : catalog.List<Database>()) {
    if (database->oid == catalog.database()) continue;
    size_t count = 0;
    catalog.contents().ForEach(database->oid, [&](const Object& object) {
      if (!TieTo(object, role.oid).empty()) ++count;
    });
    if (count == 0) continue;
    lines.push_back(
        fmt::format("{} object{} in database {}", count, count == 1 ? "" : "s", database->name));
  }
  if (lines.empty()) return;
  throw Error(sqlstate::kDependentObjectsStillExist,
              "role \"{}\" cannot be dropped because some objects depend on it", role.name)
      .Detail(fmt::to_string(fmt::join(lines, "\n")));
}

void DropRole(CommandContext& session, const Role& role) {
  if (role.oid == session.current_role() || role.oid == session.statement().session_role()) {
    throw Error(sqlstate::kObjectInUse, "{} user cannot be dropped",
                role.oid == session.current_role() ? "current" : "session");
  }
  if (role.oid < kFirstUserOid) {
    throw Error(sqlstate::kDependentObjectsStillExist,
                "cannot drop role {} because it is required by the database system", role.name);
  }
  RequireUnused(session, role);
  for (const Role* member : session.catalog().List<Role>()) {
    if (std::ranges::count(member->member_of, role.oid, &Membership::role) > 0) {
      RemoveMember(session, role, member->oid);
    }
  }
  session.catalog_session().Drop(role.oid);
}

void RevokeAll(Object& object, Oid role) {
  const auto revoke = [&](Acl& acl) {
    if (!acl.has_value()) return;
    std::erase_if(
        *acl, [&](const AclItem& item) { return item.grantee == role || item.grantor == role; });
  };
  revoke(object.acl);
  if (object.kind != ObjectKind::kTable) return;
  for (Column& column : Downcast<Table>(object).columns) {
    revoke(column.acl);
    if (column.acl.has_value() && column.acl->empty()) column.acl.reset();
  }
}

// Locks and returns the objects, of this database or of all, that need the role.
std::vector<const Object*> LockTiedTo(CommandContext& session, Oid role) {
  const CatalogView catalog = session.catalog();
  std::vector<const Object*> objects;
  for (const Oid database : {Oid{0}, catalog.database()}) {
    catalog.contents().ForEach(database, [&](const Object& object) {
      if (TieTo(object, role).empty()) return;
      const bool exclusively = object.owner == role && database != 0;
      const Object* locked = session.catalog_session().LockObject(
          object.oid, exclusively ? TableLockMode::kAccessExclusive : TableLockMode::kAccessShare);
      if (locked != nullptr) objects.push_back(locked);
    });
  }
  return objects;
}

}  // namespace

void DisposeOwned(CommandContext& session, const ast::DisposeOwned& statement) {
  const Oid heir =
      statement.new_owner.has_value() ? OpenRole(session, *statement.new_owner).oid : 0;
  if (heir != 0) RequireMembership(session, session.catalog().Get<Role>(heir));
  std::vector<ObjectRef> doomed;
  for (const ast::RoleName& name : statement.roles) {
    const Role& role = OpenRole(session, name);
    RequirePowersOf(session, role);
    if (role.oid < kFirstUserOid) {
      throw Error(sqlstate::kDependentObjectsStillExist,
                  "cannot {} objects owned by role {} because they are required by the database "
                  "system",
                  heir != 0 ? "reassign ownership of" : "drop", role.name);
    }
    for (const Object* object : LockTiedTo(session, role.oid)) {
      if (heir != 0) {
        if (object->owner == role.oid && object->kind != ObjectKind::kDefaultPrivileges)
          ChangeOwner(session, object->oid, heir);
      } else if (object->owner != role.oid) {
        session.catalog_session().Alter<Object>(
            object->oid, [&](Object& edited) { RevokeAll(edited, role.oid); });
      } else if (!IsShared(object->kind)) {
        doomed.push_back({object->oid});
      }
    }
  }
  DropObjects(session, doomed, BehaviorOf(statement.cascade));
}

void CreateRole(CommandContext& session, const ast::CreateRole& statement) {
  RequireMayGive(session, statement.options, /*to_new_role=*/true);
  if (!session.access().creates_roles())
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied to create role");
  ClaimGlobalName(session, ObjectKind::kRole, statement.name);
  Role draft;
  draft.name = statement.name;
  ApplyOptions(session, draft, statement.options);
  const Role& role = session.catalog_session().Create(std::move(draft));
  const Oid grantor = session.current_role();
  for (const ast::RoleName& name : statement.member_of) {
    AddMember(session, OpenRole(session, name), role.oid, grantor);
  }
  for (const ast::RoleName& name : statement.admins) {
    AddMember(session, role, OpenRole(session, name).oid, grantor, {.admin = true});
  }
  for (const ast::RoleName& name : statement.members) {
    AddMember(session, role, OpenRole(session, name).oid, grantor);
  }
}

void AlterRole(CommandContext& session, const ast::AlterRole& statement) {
  session.catalog_session().Alter<Role>(OpenRole(session, statement.role).oid, [&](Role& role) {
    if (role.name.starts_with("pg_")) {
      throw Error(sqlstate::kReservedName, "role name \"{}\" is reserved", role.name);
    }
    RequireMayGive(session, statement.options, /*to_new_role=*/false);
    if (role.oid != session.current_role() || !SetsOnlyPassword(statement.options)) {
      RequirePowerOver(session, role);
      if (role.replication)
        session.access().RequireSuperuser(
            "alter replication roles or change replication attribute");
    }
    ApplyOptions(session, role, statement.options);
  });
}

void DropRoles(CommandContext& session, const ast::Drop& statement) {
  for (const ast::QualifiedName& name : statement.names) {
    if (const Object* role =
            FindObject(session, statement.type, name, TableLockMode::kAccessExclusive)) {
      DropRole(session, *role->As<Role>());
    } else {
      SkipOrThrow(session, statement.if_exists, Missing(session, statement.type, name));
    }
  }
}

}  // namespace throngdb::ddl
