#include "commands/copy/hints.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "catalog/table.h"
#include "commands/copy/fields.h"
#include "types/core/type.h"

namespace throngdb::inline commands_layer {
namespace {

size_t CountFields(std::string_view line, char delimiter, char quote) {
  size_t count = 1;
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == quote)
      quoted = !quoted && (StartsField(line, i, delimiter) || line[i - 1] == quote);
    if (line[i] == delimiter && !quoted) ++count;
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

std::vector<std::string_view> NamesIn(std::string_view header, char delimiter) {
  std::vector<std::string_view> names;
  for (std::string_view rest = header; !rest.empty() && names.size() <= kMaxColumns;) {
    std::string_view name = rest.substr(0, rest.find(delimiter));
    rest.remove_prefix(std::min(rest.size(), name.size() + 1));
    name.remove_prefix(std::min(name.size(), name.find_first_not_of("\" ")));
    names.push_back(name.substr(0, name.find_last_not_of("\" ") + 1));
  }
  return names;
}

// COPY goes by the order of fields, whatever their header says.
std::string HeaderHint(const RefusedLine& refused) {
  if (refused.options.header != CopyOptions::Header::kPresent) return {};
  const std::vector<std::string_view> names = NamesIn(refused.header, refused.options.delimiter);
  const auto known = std::ranges::count_if(refused.columns, [&](const CopyColumn& column) {
    return std::ranges::any_of(
        names, [&](std::string_view name) { return SameIgnoringCase(name, column.name); });
  });
  const bool agrees =
      std::ranges::equal(names, refused.columns, SameIgnoringCase, {}, &CopyColumn::name);
  if (agrees || known == 0 || (names.size() == refused.columns.size() && known < std::ssize(names)))
    return {};
  return "The header's columns are not the table's, in the table's order. List the file's columns "
         "after the table's name.";
}

std::string NumberHint(std::string_view field) {
  if (field.find_first_of("0123456789") == std::string_view::npos) return {};
  const bool is_plain = field.find_first_not_of("0123456789+-., ") == std::string_view::npos;
  if (is_plain && field.find(',') != std::string_view::npos) {
    return "Write numbers with a decimal point and no thousands separators.";
  }
  if (field.ends_with(".0")) return "Write whole numbers without a decimal point.";
  return "Write numbers in plain digits, as in -1234, with no units or other marks.";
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
  const bool is_bad_number =
      refused.column->type->category == TypeCategory::kNumeric && refused.is_malformed;
  return is_bad_number ? NumberHint(field) : "";
}

}  // namespace

std::string EncodingHint(const Error& error, const CopyOptions& options, bool starts_as_utf16) {
  if (!error.Is(sqlstate::kCharacterNotInRepertoire)) return {};
  if (starts_as_utf16) return "The data seems to be in UTF-16. Save it as UTF-8.";
  if (NeedsConversion(options.encoding) || error.diagnostic().message.ends_with(": 0x00"))
    return {};
  return "The data is not in UTF-8. Name its encoding, as with the option ENCODING 'WIN1252'.";
}

bool IsHeaderInOtherOrder(std::string_view header, const CopyOptions& options,
                          std::span<const CopyColumn> columns) {
  const std::vector<std::string_view> names = NamesIn(header, options.delimiter);
  std::vector<std::string_view> wanted;
  for (const CopyColumn& column : columns) wanted.push_back(column.name);
  return !std::ranges::equal(names, wanted, SameIgnoringCase) &&
         std::ranges::is_permutation(names, wanted, SameIgnoringCase);
}

std::string QuotingHint(const Error& error, const CopyOptions& options, std::string_view line,
                        uint64_t line_number) {
  if (!error.Is(sqlstate::kBadCopyFileFormat) ||
      !error.diagnostic().message.ends_with("CSV quoted field"))
    return {};
  for (const char delimiter : {';', ',', '\t', '|'}) {
    const std::string between_fields = {options.quote, delimiter, options.quote};
    if (delimiter != options.delimiter && line.find(between_fields) != std::string_view::npos)
      return {};  // The delimiter is the likelier cause.
  }
  if (options.escape != '\\' &&
      line.find(std::string{'\\', options.quote}) != std::string_view::npos)
    return R"(The quotes seem to be escaped with backslashes. Use the option ESCAPE '\'.)";
  return fmt::format(
      "In the row that starts on line {0}, a field that starts with {1} must end with one, and "
      "each "
      "{1} within it must be written {2}{1}.",
      line_number, options.quote, options.escape);
}

std::string LineHint(const RefusedLine& refused) {
  const std::string_view line = refused.line;
  if (line.starts_with(kByteOrderMark)) {
    return "The line starts with a byte-order mark, as where two files were joined. Remove it.";
  }
  if (line == "\\.") return "The end marker is followed by more lines. Remove it, or them.";
  if (line.find_first_not_of(" \t\x1A") == std::string_view::npos) {
    return "The line is blank, and is read as a row. Remove it.";
  }
  if (std::string hint = DelimiterHint(refused); !hint.empty()) return hint;
  if (std::string hint = HeaderHint(refused); !hint.empty()) return hint;
  if (refused.column != nullptr) return FieldHint(refused);
  const CopyOptions& options = refused.options;
  if (line.ends_with(options.delimiter) &&
      CountFields(line, options.delimiter, options.quote) == refused.columns.size() + 1) {
    return "The line ends with a delimiter, which starts one more field. Remove it.";
  }
  return {};
}

}  // namespace throngdb::inline commands_layer
