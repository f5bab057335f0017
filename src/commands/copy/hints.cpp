#include "commands/copy/hints.h"

#include <algorithm>
#include <cctype>

#include "types/type.h"

namespace throngdb {
namespace {

size_t CountFields(std::string_view line, char delimiter, char quote) {
  size_t count = 1;
  bool quoted = false;
  for (const char c : line) {
    if (c == quote) quoted = !quoted;
    if (c == delimiter && !quoted) ++count;
  }
  return count;
}

std::string DelimiterHint(const RefusedLine& refused) {
  struct Candidate {
    char delimiter;
    const char* name;
    const char* literal;
  };
  constexpr Candidate kCandidates[] = {{';', "semicolons", "';'"},
                                       {',', "commas", "','"},
                                       {'\t', "tabs", "E'\\t'"},
                                       {'|', "bars", "'|'"}};
  const CopyOptions& options = refused.options;
  const auto fits = [&](char delimiter) {
    return CountFields(refused.line, delimiter, options.quote) == refused.columns.size();
  };
  if (fits(options.delimiter) || refused.columns.size() < 2) return {};
  for (const Candidate& candidate : kCandidates) {
    if (!fits(candidate.delimiter)) continue;
    return fmt::format("The fields seem to be separated by {}. Use the option{} DELIMITER {}.",
                       candidate.name, options.csv() ? "" : "s FORMAT csv and", candidate.literal);
  }
  return {};
}

bool SameIgnoringCase(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  });
}

std::string FieldHint(const RefusedLine& refused) {
  const std::string_view field = refused.field;
  if (SameIgnoringCase(field, refused.column->name)) {
    if (refused.line_number == 1)
      return "The first line seems to name the columns. Use the option HEADER.";
    return "This line seems to name the columns. Only the first line may be a header.";
  }
  if (field.empty()) {
    return refused.options.csv()
               ? "To load a quoted empty field as null, use the option FORCE_NULL."
               : "To load an empty field as null, use the option NULL ''.";
  }
  for (const std::string_view marker : {"NULL", "\\N", "NA", "N/A", "#N/A", "None"}) {
    if (SameIgnoringCase(field, marker))
      return fmt::format("To load it as null, use the option NULL '{}'.", field);
  }
  if (refused.column->type->category == TypeCategory::kNumeric &&
      field.find_first_not_of("0123456789+-., ") == std::string_view::npos &&
      field.find(',') != std::string_view::npos) {
    return "Write numbers with a decimal point and no thousands separators.";
  }
  return {};
}

}  // namespace

std::string EncodingHint(const Error& error, const CopyOptions& options, bool starts_as_utf16) {
  if (!error.Is(sqlstate::kCharacterNotInRepertoire)) return {};
  if (starts_as_utf16) return "The data seems to be in UTF-16. Save it as UTF-8.";
  if (NeedsConversion(options.encoding) || error.diagnostic().message.ends_with(": 0x00"))
    return {};
  return "The data is not in UTF-8. Name its encoding, as with the option ENCODING 'WIN1252'.";
}

std::string LineHint(const RefusedLine& refused) {
  const std::string_view line = refused.line;
  if (refused.line_number == 1 && line.starts_with("\xEF\xBB\xBF")) {
    return "The data starts with a byte-order mark. Save it as UTF-8 without one.";
  }
  if (line.find_first_not_of(" \t\x1A") == std::string_view::npos) {
    return "The line is blank, and every line is read as a row. Remove it.";
  }
  if (std::string hint = DelimiterHint(refused); !hint.empty()) return hint;
  if (refused.column != nullptr) return FieldHint(refused);
  return {};
}

}  // namespace throngdb
