#pragma once

#include <string>
#include <string_view>

namespace throngdb::inline types_layer {

// The escape character is a backslash: LIKE ... ESCAPE goes through like_escape() first.
bool MatchesLike(std::string_view text, std::string_view pattern);

// What every match of the pattern starts with.
std::string LikePrefix(std::string_view pattern);

}  // namespace throngdb::inline types_layer
