#include "commands/copy/line_reader.h"

namespace throngdb {
namespace {

constexpr uint8_t kNotAscii = 0x80;

Error StrayLineBreak(char c, bool csv) {
  const char* name = c == '\r' ? "carriage return" : "newline";
  return Error(sqlstate::kBadCopyFileFormat, "{} {} found in data", csv ? "unquoted" : "literal",
               name)
      .Hint(fmt::format("Every line must end as the first does. Within a field, {}.",
                        csv ? "put line breaks in quotes" : R"(write "\n" or "\r")"));
}

}  // namespace

LineReader::LineReader(CopyInput& input, const CopyOptions& options)
    : input_(input), options_(options) {
  const auto mark = [&](char c) { is_special_[static_cast<uint8_t>(c)] = true; };
  for (const char c : {'\0', '\n', '\r', '\\'}) mark(c);
  if (options.csv()) {
    mark(options.quote);
    mark(options.escape);
  }
}

bool LineReader::Next() {
  if (finished_) return false;
  if (++line_number_ == 1 && input_.Ensure(2)) {
    const std::string_view start = input_.window().substr(0, 2);
    starts_as_utf16_ = start == "\xFF\xFE" || start == "\xFE\xFF" || start[0] == 0 || start[1] == 0;
  }
  bits_seen_ = 0;
  const bool csv = options_.csv();
  bool quoted = false;
  size_t position = FindSpecial(0);
  for (; position < input_.window().size(); position = FindSpecial(position + 1)) {
    const char c = input_.window()[position];
    if (c == '\0') {
      Take(position + 1, 0);  // Throws.
    } else if (c == '\n' || c == '\r') {
      if (!quoted) {
        Take(position, EndingBytes(position));
        return true;
      }
      if (c == (ending_ == Ending::kNewline ? '\n' : '\r')) ++line_number_;
    } else if (c == '\\' && (!csv || position == 0) && IsEndMarker(position)) {
      break;
    } else if (!csv) {
      // Skips what the backslash escapes.
      if (input_.Ensure(position + 2) && Peek(position + 1) != '\0') bits_seen_ |= Peek(++position);
    } else if (c == options_.quote) {
      quoted = !quoted;
    } else if (quoted && c == options_.escape) {
      const char next = Peek(position + 1);
      if (next == options_.quote || next == options_.escape) ++position;
    }
  }
  finished_ = true;
  Take(position, 0);
  return position > 0;
}

// Gives the size of the window if the data ends first.
size_t LineReader::FindSpecial(size_t position) {
  while (input_.Ensure(position + 1)) {
    const std::string_view window = input_.window();
    uint8_t bits = 0;
    for (; position < window.size(); ++position) {
      const auto byte = static_cast<uint8_t>(window[position]);
      if (is_special_[byte]) break;
      bits |= byte;
    }
    bits_seen_ |= bits;
    if (position < window.size()) break;
  }
  return position;
}

size_t LineReader::EndingBytes(size_t position) {
  const char c = input_.window()[position];
  Ending found = Ending::kNewline;
  if (c == '\r') {
    const bool paired = ending_ != Ending::kReturn && Peek(position + 1) == '\n';
    found = paired ? Ending::kReturnNewline : Ending::kReturn;
  }
  if (ending_ == Ending::kUnknown) ending_ = found;
  if (found != ending_) throw StrayLineBreak(c, options_.csv());
  return found == Ending::kReturnNewline ? 2 : 1;
}

// In CSV, what only looks like the marker is data.
bool LineReader::IsEndMarker(size_t position) {
  if (Peek(position + 1) != '.') return false;
  char next = Peek(position + 2);
  bool matches = true;
  if (ending_ == Ending::kReturnNewline) {
    matches = next == '\r';
    if (matches) next = Peek(position + 3);
  }
  const bool ends_line = next == '\n' || next == '\r';
  if (ending_ != Ending::kUnknown)
    matches = matches && (next == '\r') == (ending_ == Ending::kReturn);
  if (ends_line && matches) return true;
  if (options_.csv()) return false;
  throw Error(sqlstate::kBadCopyFileFormat, "end-of-copy marker {}",
              ends_line ? "does not match previous newline style" : "corrupt");
}

void LineReader::Take(size_t bytes, size_t ending_bytes) {
  line_ = input_.window().substr(0, bytes);
  input_.Consume(bytes + ending_bytes);
  if ((bits_seen_ & kNotAscii) == 0 && !line_.ends_with('\0')) return;
  if (NeedsConversion(options_.encoding)) {
    converted_.clear();
    ConvertToUtf8(line_, options_.encoding, converted_);
    line_ = converted_;
  } else {
    ValidateUtf8(line_);
  }
}

}  // namespace throngdb
