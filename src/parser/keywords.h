#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace throngdb::inline parser_layer {

enum class KeywordCategory : uint8_t { kUnreserved, kColumnName, kTypeOrFunctionName, kReserved };

struct Keyword {
  std::string_view word;
  KeywordCategory category;
  bool bare_label;  // May name an output column without AS.
};

// The keywords of PostgreSQL 15, in alphabetical order. No later one restricts a name.
std::vector<Keyword> AllKeywords();

}  // namespace throngdb::inline parser_layer
