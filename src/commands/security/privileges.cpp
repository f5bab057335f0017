#include "commands/security/privileges.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>
#include <vector>

#include "base/downcast.h"
#include "commands/databases/databases.h"
#include "commands/objects/lookup.h"
#include "commands/tables/sequences.h"
#include "commands/types/types.h"

namespace throngdb::ddl {
namespace {

using ast::ObjectType;

constexpr uint32_t kColumnPrivileges = PrivilegeMask("arwx");

// In the order of kPrivilegeLetters.
constexpr std::string_view kPrivilegeNames[] = {
    "insert",  "select", "update", "delete",    "truncate", "references", "trigger",
    "execute", "usage",  "create", "temporary", "connect",  "maintain"};

uint32_t MaskOf(std::string_view name, uint32_t allowed, std::string_view target) {
  if (name.empty()) return allowed;
  const auto* found = std::ranges::find(kPrivilegeNames, name == "temp" ? "temporary" : name);
  if (found == std::end(kPrivilegeNames)) {
    throw Error(sqlstate::kSyntaxError, "unrecognized privilege type \"{}\"", name);
  }
  const uint32_t mask = 1U << (found - kPrivilegeNames);
  if ((mask & allowed) != 0) return mask;
  std::string keyword(*found == "temporary" ? "temp" : name);
  for (char& letter : keyword) letter = static_cast<char>(std::toupper(letter));
  throw Error(sqlstate::kInvalidGrantOperation, "invalid privilege type {} for {}", keyword,
              target);
}

// Applies one GRANT or REVOKE.
class Granter {
 public:
  Granter(CommandContext& session, const ast::Grant& statement)
      : session_(session), statement_(statement) {
    for (const ast::RoleName& name : statement.grantees) {
      const bool everyone = name.type == ast::RoleName::Type::kPublic;
      if (everyone && statement.grant_option && !statement.revoke) {
        throw Error(sqlstate::kInvalidGrantOperation, "grant options can only be granted to roles");
      }
      grantees_.push_back(everyone ? kPublicRole : OpenRole(session, name).oid);
    }
  }

  void ApplyTo(Object& object) const {
    for (const ast::Grant::Privilege& privilege : statement_.privileges) {
      if (!privilege.columns.empty()) ApplyToColumns(object, privilege);
    }
    uint32_t mask = MaskFor(AclLetterOf(object), KindName(object));
    if (mask == 0) return;
    std::vector<AclItem> acl = EffectiveAcl(object);
    const Oid grantor = ChooseGrantor(object, acl, mask);
    Change(acl, object.owner, grantor, mask);
    object.acl = std::move(acl);
    if (!statement_.revoke || object.kind != ObjectKind::kTable) return;
    for (Column& column : Downcast<Table>(object).columns)
      Change(column, object, grantor, mask & kColumnPrivileges);
  }

  // Of the privileges that name no columns.
  uint32_t MaskFor(char letter, std::string_view target) const {
    const uint32_t possible = PossiblePrivileges(letter);
    if (statement_.privileges.empty()) return statement_.revoke ? possible : AllPrivileges(letter);
    uint32_t mask = 0;
    for (const ast::Grant::Privilege& privilege : statement_.privileges) {
      if (privilege.columns.empty()) mask |= MaskOf(privilege.name, possible, target);
    }
    return mask;
  }

  // `inherited` may also give grant options: it is a column's table's list.
  void Change(std::vector<AclItem>& acl, Oid owner, Oid grantor, uint32_t mask,
              const Acl& inherited = {}) const {
    for (const Oid grantee : grantees_) {
      AclItem& item = ItemFor(acl, grantee, grantor);
      if (statement_.revoke) {
        item.grantable &= ~mask;
        if (!statement_.grant_option) item.privileges &= ~mask;
      } else {
        item.privileges |= mask;
        if (statement_.grant_option) item.grantable |= mask;
      }
    }
    if (statement_.revoke) RevokeUnfounded(acl, owner, inherited);
    std::erase_if(acl, [](const AclItem& item) { return item.privileges == 0; });
  }

 private:
  // The owner, or else the role whose grant options cover most of `mask`, which shrinks to them.
  Oid ChooseGrantor(const Object& object, const std::vector<AclItem>& acl, uint32_t& mask) const {
    const Access& access = session_.access();
    if (access.HasPowersOf(object.owner)) return object.owner;
    Oid best = access.role();
    uint32_t covered = 0;
    for (const Oid role : access.roles()) {
      uint32_t options = 0;
      for (const AclItem& item : acl) options |= item.grantee == role ? item.grantable & mask : 0;
      if (std::popcount(options) > std::popcount(covered))
        std::tie(best, covered) = std::pair(role, options);
    }
    if (access.GivenBy(acl) == 0) throw PermissionDenied(object);
    if (covered == 0 || (covered != mask && !statement_.privileges.empty())) {
      Notice(
          session_, NoticeLevel::kWarning,
          Error(statement_.revoke ? sqlstate::kPrivilegeNotRevoked : sqlstate::kPrivilegeNotGranted,
                "{} privileges {} for \"{}\"", covered == 0 ? "no" : "not all",
                statement_.revoke ? "could be revoked" : "were granted", object.name));
    }
    mask = covered;
    return best;
  }

  // Every grant must lead back to the owner through grant options.
  void RevokeUnfounded(std::vector<AclItem>& acl, Oid owner, const Acl& inherited) const {
    std::vector<AclItem> founded = inherited.value_or(std::vector<AclItem>());
    const auto options_of = [&](Oid grantor) {
      const Access access(session_.catalog(), grantor);
      return access.HasPowersOf(owner) ? ~0U : access.GivenBy(founded, &AclItem::grantable);
    };
    for (bool grew = true; std::exchange(grew, false);) {
      for (const AclItem& item : acl) {
        const uint32_t options = item.grantable & options_of(item.grantor);
        uint32_t& known = ItemFor(founded, item.grantee, item.grantor).grantable;
        grew |= (options & ~known) != 0;
        known |= options;
      }
    }
    for (AclItem& item : acl) {
      const uint32_t options = options_of(item.grantor);
      if ((item.privileges & ~options) != 0 && !statement_.cascade) {
        throw Error(sqlstate::kDependentObjectsStillExist, "dependent privileges exist")
            .Hint("Use CASCADE to revoke them too.");
      }
      item.privileges &= options;
      item.grantable &= options;
    }
  }

  void ApplyToColumns(Object& object, const ast::Grant::Privilege& privilege) const {
    if (object.kind != ObjectKind::kTable) {
      throw Error(sqlstate::kInvalidGrantOperation,
                  "column privileges are only valid for relations");
    }
    auto& table = Downcast<Table>(object);
    for (const std::string_view name : privilege.columns) {
      uint32_t mask = MaskOf(privilege.name, kColumnPrivileges, "column");
      Column& column = table.columns[ColumnOf(table, name, "grant privileges on")];
      std::vector<AclItem> both = EffectiveAcl(table);
      if (column.acl) both.insert(both.end(), column.acl->begin(), column.acl->end());
      const Oid grantor = ChooseGrantor(table, both, mask);
      Change(column, table, grantor, mask);
    }
  }

  void Change(Column& column, const Object& table, Oid grantor, uint32_t mask) const {
    if (!column.acl.has_value()) column.acl.emplace();
    Change(*column.acl, table.owner, grantor, mask, table.acl);
    if (column.acl->empty()) column.acl.reset();
  }

  CommandContext& session_;
  const ast::Grant& statement_;
  std::vector<Oid> grantees_;
};

void ChangeDefaults(CommandContext& session, const Granter& granter, Oid role, Oid schema,
                    ObjectType type) {
  const char letter = type == ObjectType::kSequence ? 's'
                      : type == ObjectType::kType   ? 'T'
                      : type == ObjectType::kSchema ? 'n'
                      : type == ObjectType::kTable  ? 'r'
                                                    : 'f';
  DefaultPrivileges defaults;
  defaults.letter = letter == 's' ? 'S' : letter;
  defaults.name = DefaultPrivileges::NameFor(role, defaults.letter);
  defaults.owner = role;
  defaults.schema = schema;

  CatalogSession& catalog = session.catalog_session();
  const Object* old = catalog.ClaimName(defaults.kind, schema, defaults.name);
  if (old != nullptr) old = catalog.LockObject(old->oid, TableLockMode::kAccessExclusive);
  const std::vector<AclItem> usual =
      schema != 0 ? std::vector<AclItem>() : Sorted(BuiltinAcl(letter, role));
  std::vector<AclItem> acl = old != nullptr ? *old->acl : usual;
  granter.Change(acl, role, role,
                 granter.MaskFor(letter, letter == 'r' ? "relation" : KindName(type)));
  defaults.acl = Sorted(std::move(acl));
  if (old == nullptr) {
    if (defaults.acl != usual) catalog.Create(std::move(defaults));
  } else if (defaults.acl == usual) {
    catalog.Drop(old->oid);
  } else {
    catalog.Alter<Object>(old->oid, [&](Object& edited) { edited.acl = defaults.acl; });
  }
}

const Object& OpenGranted(CommandContext& session, ObjectType type,
                          const ast::QualifiedName& name) {
  const Object& object =
      OpenObject(session, type, name, TableLockMode::kAccessShare, kNeedsNothing);
  if (type == ObjectType::kSequence) RequireType(object, type);
  if (object.kind == ObjectKind::kIndex ||
      (type == ObjectType::kTable && IsOfType(object, ObjectType::kType))) {
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is {} {}", object.name,
                object.kind == ObjectKind::kIndex ? "an" : "a", KindName(object));
  }
  if (object.kind == ObjectKind::kType && object.As<UserType>()->element != 0) {
    throw Error(sqlstate::kInvalidGrantOperation, "cannot set privileges of array types");
  }
  return object;
}

std::vector<Oid> TargetsOf(CommandContext& session, const ast::Grant& statement) {
  std::vector<Oid> targets;
  for (const ast::QualifiedName& name : statement.objects) {
    if (!statement.all_in_schemas) {
      targets.push_back(OpenGranted(session, statement.type, name).oid);
      continue;
    }
    const Oid schema = OpenObject(session, ObjectType::kSchema, name, TableLockMode::kAccessShare,
                                  privilege::kUsage)
                           .oid;
    for (const Object* object : session.catalog().Dependents(schema)) {
      const bool wanted =
          IsOfType(*object, statement.type) || (statement.type == ObjectType::kTable &&
                                                (IsOfType(*object, ObjectType::kView) ||
                                                 IsOfType(*object, ObjectType::kMaterializedView)));
      if (wanted && session.catalog_session().LockObject(object->oid,
                                                         TableLockMode::kAccessShare) != nullptr) {
        targets.push_back(object->oid);
      }
    }
  }
  return targets;
}

void TransferAcl(Acl& acl, Oid from, Oid to) {
  if (!acl.has_value()) return;
  std::vector<AclItem> merged;
  for (const AclItem& old : *acl) {
    AclItem& item = ItemFor(merged, old.grantee == from ? to : old.grantee,
                            old.grantor == from ? to : old.grantor);
    item.privileges |= old.privileges;
    item.grantable |= old.grantable;
  }
  acl = std::move(merged);
}

}  // namespace

void Grant(CommandContext& session, const ast::Grant& statement) {
  if (statement.grantor.has_value() &&
      OpenRole(session, *statement.grantor).oid != session.current_role()) {
    throw Error(sqlstate::kFeatureNotSupported, "grantor must be current user");
  }
  const std::vector<Oid> targets = TargetsOf(session, statement);
  const Granter granter(session, statement);
  for (const Oid oid : targets) {
    session.catalog_session().Alter<Object>(oid, [&](Object& object) { granter.ApplyTo(object); });
  }
}

void AlterDefaultPrivileges(CommandContext& session, const ast::AlterDefaultPrivileges& statement) {
  const ast::Grant& grant = *statement.grant;
  if (!std::ranges::all_of(grant.privileges,
                           [](const auto& each) { return each.columns.empty(); })) {
    throw Error(sqlstate::kInvalidGrantOperation, "default privileges cannot be set for columns");
  }
  if (grant.type == ObjectType::kSchema && !statement.schemas.empty()) {
    throw Error(sqlstate::kInvalidGrantOperation,
                "cannot use IN SCHEMA clause when using GRANT/REVOKE ON SCHEMAS");
  }
  const Granter granter(session, grant);
  const ast::RoleName self{ast::RoleName::Type::kCurrentUser};
  for (const ast::RoleName& name :
       statement.roles.empty() ? std::span(&self, 1) : statement.roles) {
    const Role& role = OpenRole(session, name);
    RequirePowersOf(session, role);
    if (statement.schemas.empty()) ChangeDefaults(session, granter, role.oid, 0, grant.type);
    for (const std::string_view schema : statement.schemas) {
      const Object& found = OpenObject(session, ObjectType::kSchema, {schema},
                                       TableLockMode::kAccessShare, kNeedsNothing);
      ChangeDefaults(session, granter, role.oid, found.oid, grant.type);
    }
  }
}

void RequireTransferable(CommandContext& session, const Object& object, Oid owner) {
  if (session.access().superuser()) return;
  const CatalogView& catalog = session.catalog();
  RequireMembership(session, catalog.Get<Role>(owner));
  if (object.kind == ObjectKind::kDatabase) RequireCreateDatabase(session, "change owner of");
  if (object.kind == ObjectKind::kSchema) RequireOnDatabase(session, privilege::kCreate);
  if (object.schema != 0 && !catalog.IsTemporary(object))
    Access(catalog, owner).Require(catalog.Get<Schema>(object.schema), privilege::kCreate);
}

void AlterOwner(CommandContext& session, const ast::AlterOwner& statement) {
  const ast::ObjectName& target = statement.object;
  const Object& object =
      target.type == ObjectType::kType || target.type == ObjectType::kDomain
          ? OpenAlteredType(session, target)
          : OpenObject(session, target.type, target.name, TableLockMode::kAccessShare);
  const Oid owner = OpenRole(session, statement.owner).oid;
  if (owner != object.owner) RequireTransferable(session, object, owner);
  ChangeOwner(session, object.oid, owner);
}

void ChangeOwner(CommandContext& session, Oid object, Oid owner) {
  if (const Object* found = session.catalog().FindObject(object);
      found == nullptr || found->owner == owner)
    return;
  const Object& changed = session.catalog_session().Alter<Object>(object, [&](Object& edited) {
    TransferAcl(edited.acl, edited.owner, owner);
    if (edited.kind == ObjectKind::kTable) {
      for (Column& column : Downcast<Table>(edited).columns) {
        TransferAcl(column.acl, edited.owner, owner);
      }
    }
    edited.owner = owner;
  });
  if (const auto* type = changed.As<UserType>()) {
    ChangeOwner(session, type->array_type, owner);
    ChangeOwner(session, type->relation, owner);
  }
  if (const auto* table = changed.As<Table>()) {
    ChangeOwner(session, table->row_type, owner);
    for (const auto& index : table->indexes) ChangeOwner(session, index->oid, owner);
    for (const Table* sequence : OwnedSequences(session, object)) {
      ChangeOwner(session, sequence->oid, owner);
    }
  }
}

}  // namespace throngdb::ddl
