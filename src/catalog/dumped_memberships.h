// How the INHERIT and SET options of memberships pass through pg_dumpall.
//
// It does not ask PostgreSQL 15 for them. But it copies a role's settings, and writes those before
// its GRANTs. So a dump is shown a setting for each such membership, and ALTER ROLE SET makes the
// membership of it. The GRANT that follows keeps the options.
#pragma once

#include <string_view>
#include <vector>

#include "catalog/catalog_view.h"
#include "catalog/object.h"

namespace throngdb::inline catalog_layer {

// Starts the names of those settings.
inline constexpr std::string_view kMembershipSetting = "throngdb_dump.membership_";

struct DumpedMembership {
  std::string_view role;
  bool inherit = true;
  bool set = true;
};

// Of the memberships that a plain GRANT would not give back.
std::vector<ScopedSetting> MembershipsAsSettings(const CatalogView& catalog, const Role& member);

// Throws 22023 if it is malformed.
DumpedMembership ReadDumpedMembership(const ScopedSetting& setting);

}  // namespace throngdb::inline catalog_layer
