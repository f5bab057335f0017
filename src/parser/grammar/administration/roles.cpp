#include "parser/grammar/administration/roles.h"

#include "parser/grammar/names.h"
#include "parser/grammar/sessions/settings.h"

namespace throngdb::grammar {
namespace {

void ParseRoleFlag(Parser& p, ast::RoleOptions& options) {
  using Flag = std::optional<bool> ast::RoleOptions::*;
  constexpr std::pair<std::string_view, Flag> kFlags[] = {
      {"superuser", &ast::RoleOptions::superuser},
      {"inherit", &ast::RoleOptions::inherit},
      {"createrole", &ast::RoleOptions::create_role},
      {"createdb", &ast::RoleOptions::create_database},
      {"login", &ast::RoleOptions::login},
      {"replication", &ast::RoleOptions::replication},
      {"bypassrls", &ast::RoleOptions::bypass_row_security},
  };
  const int offset = p.offset();
  const std::string_view word = p.TakeName();
  const bool negated = word.starts_with("no");
  for (const auto& [name, flag] : kFlags) {
    if (word.substr(negated ? 2 : 0) == name) return p.SetOnce(options.*flag, !negated, offset);
  }
  throw SyntaxError(fmt::format("unrecognized role option \"{}\"", word), offset);
}

// False if none is next.
bool ParseRoleOption(Parser& p, ast::RoleOptions& options) {
  const int offset = p.offset();
  if (p.Accept("password", "null")) {
    p.SetOnce(options.password, "", offset);
    options.password_is_null = true;
  } else if (p.Accept("password") || p.AcceptPhrase({"encrypted", "password"})) {
    p.SetOnce(options.password, p.TakeString(), offset);
  } else if (p.AcceptPhrase({"unencrypted", "password", Symbol::kString})) {
    throw NotImplemented("UNENCRYPTED PASSWORD is no longer supported", offset)
        .Hint("Remove UNENCRYPTED to store the password in encrypted form instead.");
  } else if (p.AcceptPhrase({"connection", "limit"})) {
    p.SetOnce(options.connection_limit, ParseSignedInteger(p), offset);
  } else if (p.AcceptPhrase({"valid", "until"})) {
    p.SetOnce(options.valid_until, p.TakeString(), offset);
  } else if (p.At("inherit") || p.AtName(kAsPlainWord)) {
    ParseRoleFlag(p, options);
  } else {
    return false;
  }
  return true;
}

bool ParseMembershipOption(Parser& p, ast::CreateRole& create) {
  const int offset = p.offset();
  ast::List<ast::RoleName>* roles = nullptr;
  if (p.AcceptPhrase({"sysid", Symbol::kInteger})) {
    p.Refuse("SYSID");
    return true;
  }
  if (p.Accept("in")) {
    p.ExpectAny({"role", "group"});
    roles = &create.member_of;
  } else if (p.AcceptAny({"role", "user"})) {
    roles = &create.members;
  } else if (p.Accept("admin")) {
    roles = &create.admins;
  } else {
    return false;
  }
  if (!std::exchange(*roles, ParseRoles(p)).empty()) p.RejectAsRedundant(offset);
  return true;
}

const ast::Statement* ParseRoleSetting(Parser& p, std::optional<ast::RoleName> role) {
  auto& alter = p.New<ast::AlterDefaultSetting>();
  alter.role = role;
  alter.is_alter_role = true;
  if (p.AcceptPhrase({"in", "database"})) alter.database = p.TakeName();
  alter.set = ParseSettingClause(p, /*of_routine=*/false);
  return &alter;
}

const ast::Statement* SkipChangeOfMembers(Parser& p) {
  p.Expect("user");
  ParseRoles(p);
  return p.RefuseStatement("changing members with ALTER ROLE");
}

}  // namespace

const ast::Statement* ParseCreateRole(Parser& p) {
  const bool is_user = p.At("user");
  p.Skip();
  auto& create = p.New<ast::CreateRole>();
  create.name = ParseNamedRole(p);
  p.Accept("with");
  while (ParseRoleOption(p, create.options) || ParseMembershipOption(p, create)) {
  }
  if (is_user && !create.options.login) create.options.login = true;
  return &create;
}

const ast::Statement* ParseAlterRole(Parser& p) {
  const bool is_group = p.At("group");
  p.Skip();
  if (!is_group && p.Accept("all")) return ParseRoleSetting(p, std::nullopt);
  if (p.Then("rename")) {
    auto& rename = p.New<ast::Rename>();
    rename.altered = ast::ObjectType::kRole;
    rename.object = {rename.altered, {ParseNamedRole(p)}};
    p.ExpectPhrase({"rename", "to"});
    rename.new_name = ParseNamedRole(p);
    return &rename;
  }
  const ast::RoleName role = ParseRole(p);
  if (is_group) {
    p.ExpectAny({"add", "drop"});
    return SkipChangeOfMembers(p);
  }
  if (p.AtAny({"in", "set", "reset"})) return ParseRoleSetting(p, role);
  auto& alter = p.New<ast::AlterRole>();
  alter.role = role;
  p.Accept("with");
  while (p.At("user") ? SkipChangeOfMembers(p) != nullptr : ParseRoleOption(p, alter.options)) {
  }
  return &alter;
}

const ast::Statement* ParseDropRole(Parser& p) {
  p.Skip();
  auto& drop = p.New<ast::Drop>();
  drop.type = ast::ObjectType::kRole;
  drop.if_exists = ParseIfExists(p);
  for (const ast::RoleName& role : ParseRoles(p)) {
    if (role.type != ast::RoleName::Type::kNamed) {
      p.Reject(Error(sqlstate::kInvalidParameterValue,
                     "cannot use special role specifier in DROP ROLE"));
    }
    p.Append(drop.names, {role.name});
  }
  return &drop;
}

const ast::Statement* ParseDropOwned(Parser& p) {
  auto& drop = p.New<ast::DisposeOwned>();
  p.Expect("by");
  drop.roles = ParseRoles(p);
  drop.cascade = ParseCascade(p);
  return &drop;
}

const ast::Statement* ParseReassignOwned(Parser& p) {
  auto& reassign = p.New<ast::DisposeOwned>();
  p.ExpectPhrase({"owned", "by"});
  reassign.roles = ParseRoles(p);
  p.Expect("to");
  reassign.new_owner = ParseRole(p);
  return &reassign;
}

}  // namespace throngdb::grammar
