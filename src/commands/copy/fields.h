// How a field is written within a line of text or CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/copy/options.h"

namespace throngdb::inline commands_layer {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Whether only blanks lie between the start of a field of CSV and `position`, which is outside
// quotes. Only there does a quote open a quoted field: elsewhere it is data, as in `5" long`.
bool StartsField(std::string_view line, size_t position, char delimiter);

// It has only blanks, or the end-of-file character of DOS, and so not even a delimiter.
bool IsBlankLine(std::string_view line, const CopyOptions& options);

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

// Whether the text, once in this encoding, would start as a byte-order mark does.
bool StartsLikeByteOrderMark(std::string_view text, Encoding encoding);

}  // namespace throngdb::inline commands_layer
