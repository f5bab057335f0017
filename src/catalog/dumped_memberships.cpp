#include "catalog/dumped_memberships.h"

#include <string>

#include "base/error.h"

namespace throngdb::inline catalog_layer {
namespace {

std::string MembershipPrefix(bool inherit, bool set) {
  return fmt::format("inherit {}, set {}, in role ", inherit, set);
}

}  // namespace

std::vector<ScopedSetting> MembershipsAsSettings(const CatalogView& catalog, const Role& member) {
  std::vector<ScopedSetting> settings;
  for (const Membership& held : member.member_of) {
    const bool inherit = held.inherit.value_or(member.inherit);
    if (inherit == member.inherit && held.set) continue;
    settings.push_back(
        {.name = fmt::format("{}{}", kMembershipSetting, settings.size() + 1),
         .value = MembershipPrefix(inherit, held.set) + catalog.Get<Role>(held.role).name});
  }
  return settings;
}

DumpedMembership ReadDumpedMembership(const ScopedSetting& setting) {
  for (const bool inherit : {false, true}) {
    for (const bool set : {false, true}) {
      const std::string prefix = MembershipPrefix(inherit, set);
      if (setting.value.starts_with(prefix))
        return {std::string_view(setting.value).substr(prefix.size()), inherit, set};
    }
  }
  throw Error(sqlstate::kInvalidParameterValue, R"(invalid value for parameter "{}": "{}")",
              setting.name, setting.value);
}

}  // namespace throngdb::inline catalog_layer
