// What the views of information_schema share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "system/relation.h"

namespace throngdb::system {

inline std::string_view DatabaseName(const Scan& scan) {
  return scan.catalog().Get<Database>(scan.catalog().database()).name;
}

inline const char* YesOrNo(bool truth) { return truth ? "YES" : "NO"; }

inline std::string SpecificName(const Function& function) {
  return fmt::format("{}_{}", function.name, function.oid);
}

// Clients see the wrapper of an extension's type as a base type.
inline bool IsShownAsDomain(const Type& type) { return type.is_domain() && type.extension.empty(); }

// The relations whose relkind is among `letters`, but for other sessions' temporary ones, those on
// which the role has no privilege, and those whose name the reader does not want.
std::vector<const Table*> ShownRelations(const Scan& scan, std::string_view name_column,
                                         std::string_view letters);

}  // namespace throngdb::system
