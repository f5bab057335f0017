#pragma once

#include <string>
#include <string_view>

namespace throngdb::inline types_layer {

// Adds double quotes if SQL needs them: for upper case, odd characters or a keyword.
std::string QuoteIdentifier(std::string_view name);

// 'it''s', or E'a\\b' if there is a backslash.
std::string QuoteLiteral(std::string_view text);

}  // namespace throngdb::inline types_layer
