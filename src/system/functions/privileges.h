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
inline constexpr int kPrivilegeCount = sizeof(kPrivilegeLetters) - 1;

void RegisterPrivilegeFunctions(Registry& registry);

}  // namespace throngdb::system
