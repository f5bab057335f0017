#pragma once

#include <string_view>
#include <vector>

namespace throngdb::plpgsql {

// The SQLSTATEs that have this name: none, one, or for a few names two.
std::vector<std::string_view> CodesOfCondition(std::string_view name);

bool IsSqlState(std::string_view text);

}  // namespace throngdb::plpgsql
