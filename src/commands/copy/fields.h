// How a field is written within a line of text or CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/copy/options.h"

namespace throngdb {

struct CopyField {
  std::string_view text;
  bool is_null = false;  // It is the null string as it stands, with no quotes or escapes added.
};

class FieldSplitter {
 public:
  explicit FieldSplitter(const CopyOptions& options) : options_(options) {}

  // Stops after `most` fields. They last as long as the line, and until the next call.
  const std::vector<CopyField>& Split(std::string_view line, size_t most);

 private:
  // These start at the first quote or backslash of a field, and return the field's end.
  size_t Unescape(std::string_view line, size_t position);
  size_t Unquote(std::string_view line, size_t position);

  const CopyOptions& options_;
  std::vector<CopyField> fields_;
  std::string decoded_;
};

// Quotes or escapes, in place, the field that starts at `start` and ends with the line so far.
void EscapeField(const CopyOptions& options, bool force_quote, bool is_only_field, size_t start,
                 std::string& line);

}  // namespace throngdb
