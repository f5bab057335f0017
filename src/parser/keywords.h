// SQL's keywords, and the quoting that depends on them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace throngdb {

enum class KeywordCategory : uint8_t { kUnreserved, kColumnName, kTypeOrFunctionName, kReserved };

struct Keyword {
  std::string_view word;
  KeywordCategory category;
  bool bare_label;  // May name an output column without AS.
};

// In alphabetical order.
std::vector<Keyword> AllKeywords();

// In double quotes unless the name would be read back unchanged without them.
std::string QuoteIdentifier(std::string_view name);

// `schema.name`, or only the name if the schema is empty.
std::string QuoteQualifiedName(std::string_view schema, std::string_view name);

}  // namespace throngdb
