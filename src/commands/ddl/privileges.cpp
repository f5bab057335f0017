#include "commands/ddl/privileges.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>
#include <vector>

#include "commands/ddl/lookup.h"
#include "commands/ddl/sequences.h"
#include "commands/ddl/types.h"

namespace throngdb::ddl {
namespace {

using ast::ObjectType;

constexpr uint32_t kColumnPrivileges = PrivilegeMask("arwx");
constexpr uint32_t kTablePrivileges = PrivilegeMask("arwdDxt");

// In the order of kPrivilegeLetters.
constexpr std::string_view kPrivilegeNames[] = {"insert",   "select",     "update",    "delete",
                                                "truncate", "references", "trigger",   "execute",
                                                "usage",    "create",     "temporary", "connect"};

uint32_t AllPrivilegesOn(const Object& object) {
  switch (object.kind) {
    case ObjectKind::kDatabase:
      return PrivilegeMask("CTc");
    case ObjectKind::kTablespace:
      return PrivilegeMask("C");
    case ObjectKind::kSchema:
      return PrivilegeMask("UC");
    case ObjectKind::kType:
      return PrivilegeMask("U");
    default:
      return IsOfType(object, ObjectType::kSequence) ? PrivilegeMask("rwU") : kTablePrivileges;
  }
}

std::vector<AclItem> DefaultAcl(const Object& object) {
  std::vector<AclItem> acl;
  if (object.kind == ObjectKind::kDatabase)
    acl.push_back({kPublicRole, object.owner, PrivilegeMask("Tc")});
  if (object.kind == ObjectKind::kType)
    acl.push_back({kPublicRole, object.owner, PrivilegeMask("U")});
  acl.push_back({object.owner, object.owner, AllPrivilegesOn(object)});
  return acl;
}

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

AclItem& ItemFor(std::vector<AclItem>& acl, Oid grantee, Oid grantor) {
  for (AclItem& item : acl) {
    if (item.grantee == grantee && item.grantor == grantor) return item;
  }
  return acl.emplace_back(AclItem{grantee, grantor});
}

// Applies one GRANT or REVOKE. Privileges are always granted in the owner's name.
class Granter {
 public:
  Granter(ExecutionContext& session, const ast::Grant& statement) : statement_(statement) {
    for (const ast::RoleName& name : statement.grantees) {
      const bool everyone = name.type == ast::RoleName::Type::kPublic;
      if (everyone && statement.grant_option && !statement.revoke) {
        throw Error(sqlstate::kInvalidGrantOperation, "grant options can only be granted to roles");
      }
      grantees_.push_back(everyone ? kPublicRole : OpenRole(session, name).oid);
    }
  }

  void ApplyTo(Object& object) const {
    uint32_t mask = statement_.privileges.empty() ? AllPrivilegesOn(object) : 0;
    for (const ast::Grant::Privilege& privilege : statement_.privileges) {
      if (privilege.columns.empty()) {
        mask |= MaskOf(privilege.name, AllPrivilegesOn(object), KindName(object));
      } else {
        ApplyToColumns(object, privilege);
      }
    }
    if (mask == 0) return;
    if (!object.acl.has_value()) object.acl = DefaultAcl(object);
    Change(*object.acl, object.owner, mask);
    if (!statement_.revoke || object.kind != ObjectKind::kTable) return;
    for (Column& column : static_cast<Table&>(object).columns) {
      Change(column, object.owner, mask & kColumnPrivileges);
    }
  }

 private:
  void ApplyToColumns(Object& object, const ast::Grant::Privilege& privilege) const {
    if (object.kind != ObjectKind::kTable) {
      throw Error(sqlstate::kInvalidGrantOperation,
                  "column privileges are only valid for relations");
    }
    auto& table = static_cast<Table&>(object);
    const uint32_t mask = MaskOf(privilege.name, kColumnPrivileges, "column");
    for (const std::string_view name : privilege.columns) {
      Change(table.columns[ColumnOf(table, name, "grant privileges on")], object.owner, mask);
    }
  }

  void Change(Column& column, Oid grantor, uint32_t mask) const {
    if (!column.acl.has_value()) column.acl.emplace();
    Change(*column.acl, grantor, mask);
    if (column.acl->empty()) column.acl.reset();
  }

  void Change(std::vector<AclItem>& acl, Oid grantor, uint32_t mask) const {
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
    std::erase_if(acl, [](const AclItem& item) { return item.privileges == 0; });
  }

  const ast::Grant& statement_;
  std::vector<Oid> grantees_;
};

const Object& OpenGranted(ExecutionContext& session, ObjectType type,
                          const ast::QualifiedName& name) {
  const Object& object = OpenObject(session, type, name, TableLockMode::kAccessShare);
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

std::vector<Oid> TargetsOf(ExecutionContext& session, const ast::Grant& statement) {
  std::vector<Oid> targets;
  for (const ast::QualifiedName& name : statement.objects) {
    if (!statement.all_in_schemas) {
      targets.push_back(OpenGranted(session, statement.type, name).oid);
      continue;
    }
    const Oid schema =
        OpenObject(session, ObjectType::kSchema, name, TableLockMode::kAccessShare).oid;
    for (const Object* object : session.catalog().Dependents(schema)) {
      const bool wanted =
          IsOfType(*object, statement.type) ||
          (statement.type == ObjectType::kTable && IsOfType(*object, ObjectType::kView));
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

void Grant(ExecutionContext& session, const ast::Grant& statement) {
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

void AlterOwner(ExecutionContext& session, const ast::AlterOwner& statement) {
  const ast::ObjectName& target = statement.object;
  const Object& object =
      target.type == ObjectType::kType || target.type == ObjectType::kDomain
          ? OpenAlteredType(session, target)
          : OpenObject(session, target.type, target.name, TableLockMode::kAccessShare);
  ChangeOwner(session, object.oid, OpenRole(session, statement.owner).oid);
}

void ChangeOwner(ExecutionContext& session, Oid object, Oid owner) {
  if (const Object* found = session.catalog().FindObject(object);
      found == nullptr || found->owner == owner)
    return;
  const Object& changed = session.catalog_session().Alter<Object>(object, [&](Object& edited) {
    TransferAcl(edited.acl, edited.owner, owner);
    if (edited.kind == ObjectKind::kTable) {
      for (Column& column : static_cast<Table&>(edited).columns) {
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
