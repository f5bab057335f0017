// Shows and tests the privileges that GRANT has stored.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "catalog/catalog_view.h"
#include "types/core/registry.h"

namespace throngdb::system {

// An aclitem[], or null for the defaults.
Value AclArray(const CatalogView& catalog, const Acl& acl, Arena& arena);

// "SELECT" and so on, for a bit of a privilege mask.
std::string_view PrivilegeName(int bit);
class Scan;

inline constexpr int kPrivilegeCount = sizeof(kPrivilegeLetters) - 1;

// For a dump, MAINTAIN is an item of its own. pg_dump would otherwise write it with the rest as
// ALL.
Value RelationAclArray(Scan& scan, const Acl& acl);

void RegisterPrivilegeFunctions(Registry& registry);

}  // namespace throngdb::system
