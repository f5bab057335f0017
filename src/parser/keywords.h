#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace throngdb {

enum class KeywordCategory : uint8_t { kUnreserved, kColumnName, kTypeOrFunctionName, kReserved };

struct Keyword {
  std::string_view word;
  KeywordCategory category;
  bool bare_label;  // May name an output column without AS.
};

// The grammar's keywords, in alphabetical order.
std::span<const Keyword> AllKeywords();

}  // namespace throngdb
