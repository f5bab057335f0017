#include "commands/copy/fields.h"

#include <algorithm>
#include <charconv>

namespace throngdb::inline commands_layer {
namespace {

// A backslash and a letter stand for the control character at the same position.
constexpr std::string_view kEscapeLetters = "bfnrtv";
constexpr std::string_view kEscapedControls = "\b\f\n\r\t\v";

// Decodes what follows a backslash, and removes it from `rest`, which is not empty.
char TakeEscape(std::string_view& rest) {
  const bool hex = rest[0] == 'x';
  const std::string_view digits = hex ? rest.substr(1, 2) : rest.substr(0, 3);
  unsigned number = 0;
  const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), number, hex ? 16 : 8);
  if (problem == std::errc()) {
    rest.remove_prefix(end - rest.data());
    return static_cast<char>(number);
  }
  const char c = rest[0];
  rest.remove_prefix(1);
  const size_t letter = kEscapeLetters.find(c);
  return letter == std::string_view::npos ? c : kEscapedControls[letter];
}

void EscapeText(char delimiter, size_t start, std::string& line) {
  const auto first = std::find_if(line.begin() + start, line.end(), [&](char c) {
    return static_cast<uint8_t>(c) < ' ' || c == '\\' || c == delimiter;
  });
  if (first == line.end()) return;
  const std::string rest(first, line.end());
  line.erase(first, line.end());
  for (const char c : rest) {
    const size_t control =
        static_cast<uint8_t>(c) < ' ' ? kEscapedControls.find(c) : std::string_view::npos;
    if (control != std::string_view::npos || c == '\\' || c == delimiter) line += '\\';
    line += control != std::string_view::npos ? kEscapeLetters[control] : c;
  }
}

}  // namespace

bool StartsField(std::string_view line, size_t position, char delimiter) {
  for (; position > 0 && line[position - 1] != delimiter; --position) {
    if (line[position - 1] != ' ' && line[position - 1] != '\t') return false;
  }
  return true;
}

bool IsBlankLine(std::string_view line, const CopyOptions& options) {
  return std::ranges::all_of(line, [&](char c) {
    return (c == ' ' || c == '\t' || c == '\x1A') && c != options.delimiter && c != options.quote;
  });
}

bool StartsLikeByteOrderMark(std::string_view text, Encoding encoding) {
  return text.starts_with(NeedsConversion(encoding) ? "\u00EF\u00BB\u00BF" : kByteOrderMark);
}

const std::vector<CopyField>& FieldSplitter::Split(std::string_view line, size_t most) {
  const bool csv = options_.csv();
  const char delimiter = options_.delimiter;
  const char special = csv ? options_.quote : '\\';
  fields_.clear();
  decoded_.clear();
  for (size_t start = 0; start <= line.size() && fields_.size() < most;) {
    size_t end = start;
    while (end < line.size() && line[end] != delimiter && line[end] != special) ++end;
    if (csv && end < line.size() && line[end] == special && !StartsField(line, end, delimiter))
      end = std::min(line.find(delimiter, end), line.size());
    CopyField& field = fields_.emplace_back();
    if (end == line.size() || line[end] == delimiter) {
      field.text = line.substr(start, end - start);
      field.is_null = field.text == options_.null;
    } else {
      decoded_.reserve(line.size());  // Earlier fields must not move, and decoding only shrinks.
      const size_t decoded_start = decoded_.size();
      decoded_ += line.substr(start, end - start);
      end = csv ? Unquote(line, end) : Unescape(line, end);
      field.text = std::string_view(decoded_).substr(decoded_start);
      field.is_null = !csv && line.substr(start, end - start) == options_.null;
      if (!csv && !field.is_null) ValidateUtf8(field.text);
    }
    start = end + 1;
  }
  return fields_;
}

size_t FieldSplitter::Unescape(std::string_view line, size_t position) {
  std::string_view rest = line.substr(position);
  while (!rest.empty() && rest[0] != options_.delimiter) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c != '\\') {
      decoded_ += c;
    } else if (!rest.empty()) {
      decoded_ += TakeEscape(rest);
    }
  }
  return line.size() - rest.size();
}

size_t FieldSplitter::Unquote(std::string_view line, size_t position) {
  const char quote = options_.quote;
  const char escape = options_.escape;
  for (++position;; ++position) {
    if (position == line.size())
      throw Error(sqlstate::kBadCopyFileFormat, "unterminated CSV quoted field");
    const char c = line[position];
    const char next = position + 1 < line.size() ? line[position + 1] : '\0';
    if (c == escape && (next == escape || next == quote)) {
      decoded_ += line[++position];
    } else if (c == quote) {
      break;
    } else {
      decoded_ += c;
    }
  }
  const size_t end = std::min(line.find(options_.delimiter, ++position), line.size());
  const std::string_view rest = line.substr(position, end - position);
  // Nobody can tell which of the quotes are data.
  if (rest.find(quote) != std::string_view::npos) {
    throw Error(sqlstate::kBadCopyFileFormat, "stray quote in CSV quoted field");
  }
  decoded_ += rest;
  return end;
}

void EscapeField(const CopyOptions& options, bool force_quote, bool is_only_field, size_t start,
                 std::string& line) {
  if (!options.csv()) return EscapeText(options.delimiter, start, line);
  const std::string_view field = std::string_view(line).substr(start);
  const bool needs_quotes =
      force_quote || field == options.null || (is_only_field && field == "\\.") ||
      std::ranges::any_of(field, [&](char c) {
        return c == options.delimiter || c == options.quote || c == '\n' || c == '\r';
      });
  if (!needs_quotes) return;
  const std::string text(field);
  line.resize(start);
  line += options.quote;
  for (const char c : text) {
    if (c == options.quote || c == options.escape) line += options.escape;
    line += c;
  }
  line += options.quote;
}

}  // namespace throngdb::inline commands_layer
