#include "commands/security/memberships.h"

#include <algorithm>

#include "catalog/access.h"
#include "catalog/dumped_memberships.h"
#include "commands/command_context.h"
#include "commands/objects/lookup.h"

namespace throngdb::ddl {
namespace {

// CREATEROLE is enough, but not for a role that would make its member a superuser.
void RequireAdminOf(CommandContext& session, const Role& role) {
  if (role.superuser) session.access().RequireSuperuser("alter superusers");
  if (session.access().creates_roles() ||
      IsAdminOf(session.catalog(), session.current_role(), role.oid))
    return;
  throw Error(sqlstate::kInsufficientPrivilege, "must have admin option on role \"{}\"", role.name);
}

// Returns whether that changes what the membership allows.
bool ApplyMembershipOptions(const MembershipOptions& options, const Role& member,
                            Membership& held) {
  const Membership before = held;
  held.admin = options.admin.value_or(held.admin);
  if (options.inherit) held.inherit = options.inherit;
  held.set = options.set.value_or(held.set);
  return held.admin != before.admin || held.set != before.set ||
         held.inherit.value_or(member.inherit) != before.inherit.value_or(member.inherit);
}

}  // namespace

void AddMember(CommandContext& session, const Role& role, Oid member, Oid grantor,
               const MembershipOptions& options) {
  RequireAdminOf(session, role);
  if (grantor != session.current_role()) session.access().RequireSuperuser("set grantor");
  if (role.oid == kDatabaseOwnerRole || member == kDatabaseOwnerRole) {
    throw Error(sqlstate::kInvalidGrantOperation,
                "the members and memberships of pg_database_owner are fixed");
  }
  session.catalog_session().Alter<Role>(member, [&](Role& edited) {
    if (std::ranges::count(RolesOf(session.catalog(), role.oid, Through::kAny), member) > 0) {
      throw Error(sqlstate::kInvalidGrantOperation, R"(role "{}" is a member of role "{}")",
                  role.name, edited.name);
    }
    const auto held = std::ranges::find(edited.member_of, role.oid, &Membership::role);
    if (held == edited.member_of.end()) {
      edited.member_of.push_back({role.oid, grantor});
      ApplyMembershipOptions(options, edited, edited.member_of.back());
    } else if (ApplyMembershipOptions(options, edited, *held)) {
      held->grantor = grantor;
    } else {
      Notice(session,
             fmt::format(R"(role "{}" is already a member of role "{}")", edited.name, role.name));
    }
  });
}

void RemoveMember(CommandContext& session, const Role& role, Oid member,
                  const MembershipOptions& options) {
  session.catalog_session().Alter<Role>(member, [&](Role& edited) {
    const auto held = std::ranges::find(edited.member_of, role.oid, &Membership::role);
    if (held == edited.member_of.end()) {
      Notice(session, NoticeLevel::kWarning,
             Error(sqlstate::kWarning, R"(role "{}" is not a member of role "{}")", edited.name,
                   role.name));
    } else if (options.admin || options.inherit || options.set) {
      ApplyMembershipOptions(options, edited, *held);
    } else {
      edited.member_of.erase(held);
    }
  });
}

void GrantRole(CommandContext& session, const ast::GrantRole& statement) {
  const Oid grantor = statement.grantor.has_value() ? OpenRole(session, *statement.grantor).oid
                                                    : session.current_role();
  MembershipOptions options{statement.admin, statement.inherit, statement.set};
  if (statement.admin_option) options.admin = !statement.revoke;
  for (const std::string_view name : statement.roles) {
    const Role& role = OpenRole(session, {.name = name});
    for (const ast::RoleName& grantee : statement.grantees) {
      const Oid member = OpenRole(session, grantee).oid;
      if (statement.revoke) {
        RequireAdminOf(session, role);
        RemoveMember(session, role, member, options);
      } else {
        AddMember(session, role, member, grantor, options);
      }
    }
  }
}

void RestoreMembership(CommandContext& session, Oid member, const ScopedSetting& setting) {
  const DumpedMembership dumped = ReadDumpedMembership(setting);
  AddMember(session, OpenRole(session, {.name = dumped.role}), member, session.current_role(),
            {.inherit = dumped.inherit, .set = dumped.set});
}

}  // namespace throngdb::ddl
