// Which roles are members of which, and with what options.
#pragma once

#include <optional>

#include "catalog/object.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// What is not given keeps its value, or in a new membership its default.
struct MembershipOptions {
  std::optional<bool> admin;
  std::optional<bool> inherit;
  std::optional<bool> set;
};

void AddMember(CommandContext& session, const Role& role, Oid member, Oid grantor,
               const MembershipOptions& options = {});

// With any option, it only changes that one.
void RemoveMember(CommandContext& session, const Role& role, Oid member,
                  const MembershipOptions& options = {});

void GrantRole(CommandContext& session, const ast::GrantRole& statement);

// Grants what a setting of `MembershipsAsSettings` describes.
void RestoreMembership(CommandContext& session, Oid member, const ScopedSetting& setting);

}  // namespace throngdb::ddl
