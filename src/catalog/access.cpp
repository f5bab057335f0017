#include "catalog/access.h"

#include <algorithm>

#include "catalog/catalog_version.h"

namespace throngdb::inline catalog_layer {
namespace {

// By the letter that acldefault takes.
struct KindPrivileges {
  char kind;
  uint32_t all;
  uint32_t of_everyone;
};
constexpr KindPrivileges kKinds[] = {
    {'r', PrivilegeMask("arwdDxt"), 0},
    {'c', PrivilegeMask("arwx"), 0},
    {'s', PrivilegeMask("rwU"), 0},
    {'d', PrivilegeMask("CTc"), PrivilegeMask("Tc")},
    {'f', PrivilegeMask("X"), PrivilegeMask("X")},
    {'l', PrivilegeMask("U"), PrivilegeMask("U")},
    {'L', PrivilegeMask("rw"), 0},
    {'n', PrivilegeMask("UC"), 0},
    {'t', PrivilegeMask("C"), 0},
    {'F', PrivilegeMask("U"), 0},
    {'S', PrivilegeMask("U"), 0},
    {'T', PrivilegeMask("U"), PrivilegeMask("U")},
};

const KindPrivileges& PrivilegesOf(char kind) {
  const auto* found = std::ranges::find(kKinds, kind, &KindPrivileges::kind);
  if (found == std::end(kKinds)) {
    throw Error(sqlstate::kInvalidParameterValue, "unrecognized object type abbreviation: {}",
                static_cast<int>(kind));
  }
  return *found;
}

bool IsPublicCatalog(const Object& object) {
  const auto* table = object.As<Table>();
  return table != nullptr && table->computed != nullptr;
}

}  // namespace

Access::Access(const CatalogView& catalog, Oid role)
    : role_(role), roles_(RolesOf(catalog, role, Through::kInherit)) {
  const auto* definition = catalog.Find<Role>(role);
  if (definition == nullptr) return;
  superuser_ = definition->superuser;
  creates_roles_ = superuser_ || definition->create_role;
  creates_databases_ = superuser_ || definition->create_database;
  bypasses_row_security_ = superuser_ || definition->bypass_row_security;
}

bool Access::HasPowersOf(Oid role) const {
  return superuser_ || std::ranges::find(roles_, role) != roles_.end();
}

uint32_t Access::GivenBy(const Acl& acl, uint32_t AclItem::* field) const {
  uint32_t given = 0;
  if (!acl.has_value()) return given;
  for (const AclItem& item : *acl) {
    if (item.grantee == kPublicRole || std::ranges::count(roles_, item.grantee) > 0)
      given |= item.*field;
  }
  return given;
}

uint32_t Access::HeldOnAllData(const Object& object) const {
  const bool reads = HasPowersOf(kReadAllDataRole);
  const bool writes = HasPowersOf(kWriteAllDataRole);
  if (object.kind == ObjectKind::kSchema) return reads || writes ? privilege::kUsage : 0;
  if (object.kind != ObjectKind::kTable) return 0;
  const bool maintains = HasPowersOf(kMaintainRole) || HasPowersOf(object.owner);
  return (maintains ? privilege::kMaintain : 0) | (reads ? privilege::kSelect : 0) |
         (writes ? PrivilegeMask("awd") : 0);
}

uint32_t Access::Held(const Object& object) const {
  if (superuser_) return ~0U;
  if (object.acl.has_value()) return GivenBy(object.acl) | HeldOnAllData(object);
  const KindPrivileges& defaults = PrivilegesOf(AclLetterOf(object));
  if (HasPowersOf(object.owner))
    return defaults.all | (object.kind == ObjectKind::kTable ? privilege::kMaintain : 0);
  return defaults.of_everyone | HeldOnAllData(object) |
         (IsPublicCatalog(object) ? privilege::kSelect : 0);
}

uint32_t Access::Held(const Table& table, int column) const {
  return Held(table) | GivenBy(table.columns[column].acl);
}

uint32_t Access::HeldOnAnyColumn(const Table& table) const {
  uint32_t held = Held(table);
  for (const Column& column : table.columns) held |= GivenBy(column.acl);
  return held;
}

uint32_t Access::Grantable(const Object& object) const {
  return HasPowersOf(object.owner) ? ~0U : GivenBy(object.acl, &AclItem::grantable);
}

bool Access::IsUnderRowSecurity(const Table& table) const {
  return table.row_security && !bypasses_row_security_ &&
         (table.forces_row_security || !HasPowersOf(table.owner));
}

void Access::RefuseRowSecurity(const Table& table) const {
  if (!IsUnderRowSecurity(table)) return;
  throw Unsupported(fmt::format("row-level security on table \"{}\"", table.name))
      .Hint("A role with BYPASSRLS may use the table, and so may its owner unless it is forced.");
}

void Access::Require(const Object& object, uint32_t privileges) const {
  if ((Held(object) & privileges) == 0) throw PermissionDenied(object);
}

void Access::RequireOwner(const Object& object) const {
  if (HasPowersOf(object.owner)) return;
  throw Error(sqlstate::kInsufficientPrivilege, "must be owner of {} {}", KindName(object),
              object.name);
}

void Access::RequireSuperuser(std::string_view action) const {
  if (!superuser_) throw Error(sqlstate::kInsufficientPrivilege, "must be superuser to {}", action);
}

Error PermissionDenied(const Object& object) {
  return {sqlstate::kInsufficientPrivilege, "permission denied for {} {}", KindName(object),
          object.name};
}

std::vector<Oid> RolesOf(const CatalogView& catalog, Oid role, Through through) {
  const auto* database = catalog.Find<Database>(catalog.database());
  std::vector<Oid> roles = {role};
  const auto reach = [&](Oid other) {
    if (std::ranges::count(roles, other) == 0) roles.push_back(other);
  };
  for (size_t next = 0; next < roles.size();) {
    const auto* member = catalog.Find<Role>(roles[next++]);
    if (member == nullptr) continue;
    const auto follow = [&](const Membership& membership) {
      if (through == Through::kInherit ? membership.inherit.value_or(member->inherit)
                                       : through == Through::kAny || membership.set)
        reach(membership.role);
    };
    if (database != nullptr && member->oid == database->owner) follow({kDatabaseOwnerRole});
    std::ranges::for_each(member->member_of, follow);
  }
  return roles;
}

bool MayBecome(const CatalogView& catalog, Oid member, Oid role) {
  return Access(catalog, member).superuser() ||
         std::ranges::count(RolesOf(catalog, member, Through::kSet), role) > 0;
}

bool IsMemberOf(const CatalogView& catalog, Oid member, Oid role) {
  return Access(catalog, member).superuser() ||
         std::ranges::count(RolesOf(catalog, member, Through::kAny), role) > 0;
}

bool IsAdminOf(const CatalogView& catalog, Oid member, Oid role) {
  if (Access(catalog, member).superuser()) return true;
  return std::ranges::any_of(RolesOf(catalog, member, Through::kAny), [&](Oid oid) {
    const auto* holder = catalog.Find<Role>(oid);
    return holder != nullptr && std::ranges::any_of(holder->member_of, [&](const Membership& held) {
             return held.role == role && held.admin;
           });
  });
}

char AclLetterOf(const Object& object) {
  switch (object.kind) {
    case ObjectKind::kTable:
      return object.As<Table>()->relation_kind == RelationKind::kSequence ? 's' : 'r';
    case ObjectKind::kDatabase:
      return 'd';
    case ObjectKind::kSchema:
      return 'n';
    case ObjectKind::kTablespace:
      return 't';
    case ObjectKind::kType:
      return 'T';
    case ObjectKind::kRoutine:
      return 'f';
    default:
      return 'r';
  }
}

uint32_t AllPrivileges(char letter) { return PrivilegesOf(letter).all; }

uint32_t PossiblePrivileges(char letter) {
  return AllPrivileges(letter) | (letter == 'r' ? privilege::kMaintain : 0);
}

std::vector<AclItem> BuiltinAcl(char letter, Oid owner) {
  const KindPrivileges& privileges = PrivilegesOf(letter);
  std::vector<AclItem> items;
  if (privileges.of_everyone != 0) items.push_back({kPublicRole, owner, privileges.of_everyone});
  if (letter != 'c') items.push_back({owner, owner, privileges.all});
  return items;
}

std::vector<AclItem> EffectiveAcl(const Object& object) {
  if (object.acl) return *object.acl;
  std::vector<AclItem> acl = BuiltinAcl(AclLetterOf(object), object.owner);
  if (IsPublicCatalog(object)) acl.push_back({kPublicRole, object.owner, privilege::kSelect});
  return acl;
}

Acl InitialAcl(const CatalogView& catalog, const Object& object) {
  const auto* table = object.As<Table>();
  const auto* type = object.As<UserType>();
  const char letter = AclLetterOf(object);
  const bool has_privileges = table != nullptr
                                  ? table->relation_kind != RelationKind::kCompositeType
                              : type != nullptr ? !type->is_row_type && type->element == 0
                                                : letter == 'n' || letter == 'f';
  if (!has_privileges) return std::nullopt;
  const auto defaults_in = [&](Oid schema) {
    return catalog.contents().FindByName(
        catalog.database(), ObjectKind::kDefaultPrivileges, schema,
        DefaultPrivileges::NameFor(object.owner, letter == 's' ? 'S' : letter));
  };
  const Object* everywhere = defaults_in(0);
  const Object* here = object.schema != 0 ? defaults_in(object.schema) : nullptr;
  if (everywhere == nullptr && here == nullptr) return std::nullopt;
  std::vector<AclItem> acl =
      everywhere != nullptr ? *everywhere->acl : BuiltinAcl(letter, object.owner);
  for (const AclItem& added : here != nullptr ? *here->acl : std::vector<AclItem>()) {
    AclItem& item = ItemFor(acl, added.grantee, added.grantor);
    item.privileges |= added.privileges;
    item.grantable |= added.grantable;
  }
  acl = Sorted(std::move(acl));
  return acl == Sorted(BuiltinAcl(letter, object.owner)) ? Acl() : acl;
}

AclItem& ItemFor(std::vector<AclItem>& acl, Oid grantee, Oid grantor) {
  for (AclItem& item : acl) {
    if (item.grantee == grantee && item.grantor == grantor) return item;
  }
  return acl.emplace_back(AclItem{grantee, grantor});
}

std::vector<AclItem> Sorted(std::vector<AclItem> acl) {
  std::ranges::sort(acl);
  return acl;
}

}  // namespace throngdb::inline catalog_layer
