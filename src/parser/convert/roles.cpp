// Statements about roles and privileges.
#include "parser/convert/converter.h"

namespace throngdb {

void Converter::SetRoleOption(const DefElem& option, ast::RoleOptions& options) {
  using Flag = std::optional<bool> ast::RoleOptions::*;
  constexpr std::pair<std::string_view, Flag> kFlags[] = {
      {"superuser", &ast::RoleOptions::superuser},
      {"inherit", &ast::RoleOptions::inherit},
      {"createrole", &ast::RoleOptions::create_role},
      {"createdb", &ast::RoleOptions::create_database},
      {"canlogin", &ast::RoleOptions::login},
      {"isreplication", &ast::RoleOptions::replication},
      {"bypassrls", &ast::RoleOptions::bypass_row_security},
  };
  const auto set = [&](auto& field, auto value) {
    if (field.has_value()) throw ConflictingOptions(option.location);
    field = value;
  };
  const std::string_view name = option.defname;
  for (const auto& [flag_name, flag] : kFlags) {
    if (name == flag_name) return set(options.*flag, NodeAs<Boolean>(option.arg).boolval);
  }
  if (name == "connectionlimit") {
    set(options.connection_limit, NodeAs<Integer>(option.arg).ival);
  } else if (name == "password") {
    set(options.password, ToOption(option).value);
    options.password_is_null = option.arg == nullptr;
  } else if (name == "validUntil") {
    set(options.valid_until, ToOption(option).value);
  } else {
    throw Unsupported(name == "sysid" ? "SYSID" : "changing members with ALTER ROLE");
  }
}

const ast::Statement* Converter::ToCreateRole(const CreateRoleStmt& raw) {
  auto& create = New<ast::CreateRole>();
  create.name = Text(raw.role);
  for (size_t i = 0; i < LengthOf(raw.options); ++i) {
    const auto& option = ItemAt<DefElem>(raw.options, i);
    const std::string_view name = option.defname;
    ast::List<ast::RoleName>* roles = nullptr;
    if (name == "addroleto") roles = &create.member_of;
    if (name == "rolemembers") roles = &create.members;
    if (name == "adminmembers") roles = &create.admins;
    if (roles == nullptr) {
      SetRoleOption(option, create.options);
      continue;
    }
    if (!roles->empty()) throw ConflictingOptions(option.location);
    *roles = ToRoles(&NodeAs<::List>(option.arg));
  }
  if (raw.stmt_type == ROLESTMT_USER && !create.options.login) create.options.login = true;
  return &create;
}

const ast::Statement* Converter::ToAlterRole(const AlterRoleStmt& raw) {
  auto& alter = New<ast::AlterRole>();
  alter.role = ToRole(*raw.role);
  for (size_t i = 0; i < LengthOf(raw.options); ++i) {
    SetRoleOption(ItemAt<DefElem>(raw.options, i), alter.options);
  }
  return &alter;
}

const ast::Statement* Converter::ToGrant(const GrantStmt& raw) {
  auto& grant = New<ast::Grant>();
  grant.revoke = !raw.is_grant;
  grant.privileges = Map<AccessPriv>(raw.privileges, [&](const AccessPriv& privilege) {
    return ast::Grant::Privilege{Text(privilege.priv_name), ToNames(privilege.cols)};
  });
  grant.type = ToObjectType(raw.objtype);
  grant.objects = Map<::Node>(raw.objects, [&](const ::Node& object) {
    return ToObjectName(raw.objtype, &object, nullptr).name;
  });
  grant.all_in_schemas = raw.targtype == ACL_TARGET_ALL_IN_SCHEMA;
  grant.grantees = ToRoles(raw.grantees);
  grant.grantor = ToOptionalRole(raw.grantor);
  grant.grant_option = raw.grant_option;
  grant.cascade = raw.behavior == DROP_CASCADE;
  return &grant;
}

const ast::Statement* Converter::ToAlterDefaultPrivileges(const AlterDefaultPrivilegesStmt& raw) {
  auto& alter = New<ast::AlterDefaultPrivileges>();
  for (size_t i = 0; i < LengthOf(raw.options); ++i) {
    const auto& option = ItemAt<DefElem>(raw.options, i);
    const bool is_roles = std::string_view(option.defname) == "roles";
    if (is_roles ? !alter.roles.empty() : !alter.schemas.empty())
      throw ConflictingOptions(option.location);
    if (is_roles) {
      alter.roles = ToRoles(&NodeAs<::List>(option.arg));
    } else {
      alter.schemas = ToNames(&NodeAs<::List>(option.arg));
    }
  }
  alter.grant = &ToGrant(*raw.action)->As<ast::Grant>();
  return &alter;
}

const ast::Statement* Converter::ToGrantRole(const GrantRoleStmt& raw) {
  auto& grant = New<ast::GrantRole>();
  grant.revoke = !raw.is_grant;
  grant.roles = Map<AccessPriv>(raw.granted_roles, [&](const AccessPriv& role) {
    if (role.cols != nullptr || role.priv_name == nullptr) {
      throw Error(sqlstate::kInvalidGrantOperation,
                  "column names cannot be included in GRANT/REVOKE ROLE");
    }
    return Text(role.priv_name);
  });
  grant.grantees = ToRoles(raw.grantee_roles);
  grant.grantor = ToOptionalRole(raw.grantor);
  grant.admin_option = raw.admin_opt;
  return &grant;
}

}  // namespace throngdb
