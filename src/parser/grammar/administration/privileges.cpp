#include "parser/grammar/administration/privileges.h"

#include "parser/grammar/definitions/signatures.h"
#include "parser/grammar/names.h"
#include "parser/grammar/sessions/settings.h"

namespace throngdb::grammar {
namespace {

using Privileges = ast::List<ast::Grant::Privilege>;

ast::Grant::Privilege ParsePrivilege(Parser& p) {
  if (p.Accept("alter", "system")) return {"alter system"};
  return {p.AtAny({"select", "references", "create"}) ? p.TakeSpelling() : p.TakeName(),
          ParseOptionalColumnList(p)};
}

// Reads through the privileges, which may yet turn out to be roles.
ast::Grant& ParseGrantHead(Parser& p) {
  auto& grant = p.New<ast::Grant>();
  grant.revoke = p.ExpectEither("revoke", "grant");
  grant.grant_option = grant.revoke && p.AcceptPhrase({"grant", "option", "for"});
  if (!p.Accept("all")) {
    grant.privileges = p.CommaList(ParsePrivilege);
    return grant;
  }
  p.Accept("privileges");
  if (p.At("(")) p.Append(grant.privileges, {.columns = ParseColumnList(p)});
  return grant;
}

ast::QualifiedName ParsePlainName(Parser& p) { return {p.TakeName()}; }

void ParseObjectsInSchemas(Parser& p, ast::Grant& grant) {
  using enum ast::ObjectType;
  if (p.Accept("sequences")) {
    grant.type = kSequence;
  } else if (p.Accept("functions")) {
    grant.type = kFunction;
  } else if (!p.Accept("tables")) {
    grant.type = p.ExpectEither("procedures", "routines") ? kProcedure : kRoutine;
  }
  p.ExpectPhrase({"in", "schema"});
  grant.all_in_schemas = true;
  grant.objects = p.CommaList(ParsePlainName);
}

// False if none is next.
bool SkipUnsupportedGrantObjects(Parser& p) {
  if (p.Accept("foreign", "server")) {
    p.Refuse("a foreign server");
  } else if (p.AcceptPhrase({"foreign", "data", "wrapper"})) {
    p.Refuse("a foreign-data wrapper");
  } else if (p.Accept("language")) {
    p.Refuse("a procedural language");
  } else if (p.AcceptPhrase({"large", "object"})) {
    p.Refuse("a large object");
    return !p.CommaList(ParseSignedNumber).empty();
  } else if (p.Accept("parameter")) {
    p.Refuse("a privilege on a parameter");
    return !p.CommaList(ParseSettingName).empty();
  } else {
    return false;
  }
  return !p.CommaList(ParseName).empty();
}

void ParseGrantObjects(Parser& p, ast::Grant& grant) {
  using enum ast::ObjectType;
  struct Kind {
    Wanted word;
    ast::ObjectType type;
    ast::QualifiedName (*parse_name)(Parser&);
  };
  static constexpr Kind kKinds[] = {
      {"table", kTable, ParseRelationName},      {"sequence", kSequence, ParseRelationName},
      {"function", kFunction, ParseRoutineName}, {"procedure", kProcedure, ParseRoutineName},
      {"routine", kRoutine, ParseRoutineName},   {"database", kDatabase, ParsePlainName},
      {"schema", kSchema, ParsePlainName},       {"tablespace", kTablespace, ParsePlainName},
      {"domain", kDomain, ParseObjectName},      {"type", kType, ParseObjectName},
  };
  if (p.Accept("all")) return ParseObjectsInSchemas(p, grant);
  const bool is_table_name = p.AtName() && p.AtAny({"to", "from", ",", ".", "["}, 1);
  if (!is_table_name) {
    if (SkipUnsupportedGrantObjects(p)) return;
    for (const Kind& kind : kKinds) {
      if (!p.Accept(kind.word)) continue;
      grant.type = kind.type;
      grant.objects = p.CommaList(kind.parse_name);
      return;
    }
  }
  grant.objects = p.CommaList(ParseRelationName);
}

void ParseGrantees(Parser& p, ast::Grant& grant) {
  p.Expect(grant.revoke ? SymbolOf("from") : SymbolOf("to"));
  grant.grantees = p.CommaList([](Parser& in) {
    in.Accept("group");
    return ParseRole(in);
  });
  if (!grant.revoke) grant.grant_option = p.AcceptPhrase({"with", "grant", "option"});
}

std::optional<ast::RoleName> ParseGrantor(Parser& p) {
  if (!p.AcceptPhrase({"granted", "by"})) return std::nullopt;
  return ParseRole(p);
}

const ast::Statement* FinishGrant(Parser& p, ast::Grant& grant) {
  p.Expect("on");
  ParseGrantObjects(p, grant);
  ParseGrantees(p, grant);
  grant.grantor = ParseGrantor(p);
  grant.cascade = grant.revoke && ParseCascade(p);
  return &grant;
}

void SetMembershipOption(Parser& p, ast::GrantRole& grant, std::string_view name, bool value,
                         int offset) {
  if (name == "admin") {
    grant.admin = value;
    grant.admin_option = value || grant.revoke;
  } else if (name == "inherit") {
    grant.inherit = value;
  } else if (name == "set") {
    grant.set = value;
  } else {
    p.Reject(SyntaxError(fmt::format("unrecognized role option \"{}\"", name), offset));
  }
}

const ast::Statement* FinishGrantRole(Parser& p, ast::GrantRole& grant, Privileges roles) {
  for (const ast::Grant::Privilege& role : roles) {
    if (!role.columns.empty()) {
      p.Reject(Error(sqlstate::kInvalidGrantOperation,
                     "column names cannot be included in GRANT/REVOKE ROLE"));
    }
    p.Append(grant.roles, role.name);
  }
  p.Expect(grant.revoke ? SymbolOf("from") : SymbolOf("to"));
  grant.grantees = ParseRoles(p);
  for (bool more = !grant.revoke && p.Accept("with"); more; more = p.Accept(",")) {
    const int offset = p.offset();
    const std::string_view name = p.TakeName(kAsLabel);
    SetMembershipOption(p, grant, name, p.Accept("option") || p.ExpectEither("true", "false"),
                        offset);
  }
  grant.grantor = ParseGrantor(p);
  grant.cascade = grant.revoke && ParseCascade(p);
  return &grant;
}

ast::ObjectType ParseDefaultPrivilegeTarget(Parser& p) {
  using enum ast::ObjectType;
  if (p.Accept("sequences")) return kSequence;
  if (p.AcceptAny({"functions", "routines"})) return kFunction;
  if (p.Accept("types")) return kType;
  if (p.Accept("schemas")) return kSchema;
  if (p.AcceptPhrase({"large", "objects"})) {
    p.Refuse("a large object");
  } else {
    p.Expect("tables");
  }
  return kTable;
}

}  // namespace

const ast::Statement* ParseGrantOrRevoke(Parser& p) {
  if (p.At("revoke") && p.ThenName() && p.Then("option", 2)) {
    auto& revoke = p.New<ast::GrantRole>();
    revoke.revoke = p.Accept("revoke");
    const int offset = p.offset();
    SetMembershipOption(p, revoke, p.TakeName(), false, offset);
    p.ExpectPhrase({"option", "for"});
    return FinishGrantRole(p, revoke, p.CommaList(ParsePrivilege));
  }
  const bool may_be_of_roles = !p.AtAny({"all", "grant"}, 1);
  ast::Grant& grant = ParseGrantHead(p);
  if (p.At("on") || !may_be_of_roles) return FinishGrant(p, grant);
  auto& membership = p.New<ast::GrantRole>();
  membership.revoke = grant.revoke;
  return FinishGrantRole(p, membership, grant.privileges);
}

const ast::Statement* ParseGrantOfPrivileges(Parser& p) {
  return FinishGrant(p, ParseGrantHead(p));
}

const ast::Statement* ParseAlterDefaultPrivileges(Parser& p) {
  auto& alter = p.New<ast::AlterDefaultPrivileges>();
  while (p.AtAny({"in", "for"})) {
    const int offset = p.offset();
    if (p.AcceptPhrase({"in", "schema"})) {
      if (!std::exchange(alter.schemas, p.CommaList(ParseName)).empty())
        p.RejectAsRedundant(offset);
      continue;
    }
    p.Skip();
    p.ExpectAny({"role", "user"});
    if (!std::exchange(alter.roles, ParseRoles(p)).empty()) p.RejectAsRedundant(offset);
  }
  ast::Grant& grant = ParseGrantHead(p);
  p.Expect("on");
  grant.type = ParseDefaultPrivilegeTarget(p);
  ParseGrantees(p, grant);
  grant.cascade = grant.revoke && ParseCascade(p);
  alter.grant = &grant;
  return &alter;
}

}  // namespace throngdb::grammar
