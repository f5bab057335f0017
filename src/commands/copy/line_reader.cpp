#include "commands/copy/line_reader.h"

#include "commands/copy/fields.h"

namespace throngdb::inline commands_layer {
namespace {

constexpr uint8_t kNotAscii = 0x80;

bool IsLineBreak(char c) { return c == '\n' || c == '\r'; }

}  // namespace

LineReader::LineReader(CopyInput& input, const CopyOptions& options, bool may_start_with_text)
    : input_(input), options_(options), may_start_with_text_(may_start_with_text) {
  const auto mark = [&](char c) { is_special_[static_cast<uint8_t>(c)] = true; };
  for (const char c : {'\0', '\n', '\r', options.csv() ? options.quote : '\\'}) mark(c);
  if (options.csv()) mark(options.escape);
}

bool LineReader::Next() {
  if (finished_) return false;
  first_line_number_ = ++line_number_;
  if (line_number_ == 1) ReadStart();
  bits_seen_ = 0;
  return options_.csv() ? NextCsv() : NextText();
}

void LineReader::ReadStart() {
  if (!input_.Ensure(2)) return;
  const std::string_view start = input_.window().substr(0, 2);
  starts_as_utf16_ = start == "\xFF\xFE" || start == "\xFE\xFF" || start[0] == 0 || start[1] == 0;
  if (!input_.Ensure(kByteOrderMark.size()) || !input_.window().starts_with(kByteOrderMark) ||
      IsByteOrderMarkData())
    return;
  if (NeedsConversion(options_.encoding)) {
    throw Error(sqlstate::kBadCopyFileFormat,
                "the data starts with the byte-order mark of UTF-8, but is being read as {}",
                EncodingName(options_.encoding))
        .Hint("Use the option ENCODING 'UTF8'.");
  }
  input_.Consume(kByteOrderMark.size());
}

// PostgreSQL's dumps do not escape a first value that starts with U+FEFF, and must load unchanged.
// Their lines end in a bare newline, unlike those of the programs that write the mark.
bool LineReader::IsByteOrderMarkData() {
  if (options_.csv() || options_.header != CopyOptions::Header::kNone || !may_start_with_text_)
    return false;
  size_t position = FindSpecial(0);
  while (Peek(position) == '\\') position = FindSpecial(position + 2);
  return Peek(position) != '\r';
}

bool LineReader::NextCsv() {
  if (Peek(0) == '\\' && IsLastCsvMarker()) return TakeLast(0);
  bool quoted = false;
  size_t position = FindSpecial(0);
  for (; position < input_.window().size(); position = FindSpecial(position + 1)) {
    const char c = input_.window()[position];
    if (c == '\0') {
      Take(position + 1, 0);  // Throws.
    } else if (IsLineBreak(c)) {
      const bool paired = c == '\r' && Peek(position + 1) == '\n';
      if (!quoted) {
        // On Windows, a CRLF that is written in text mode gains a second CR.
        const bool doubled = c == '\r' && Peek(position + 1) == '\r' && Peek(position + 2) == '\n';
        Take(position, doubled ? 3 : paired ? 2 : 1);
        return true;
      }
      if (!paired) ++line_number_;
    } else if (!quoted) {
      quoted = c == options_.quote && StartsField(input_.window(), position, options_.delimiter);
    } else if (c == options_.escape &&
               (Peek(position + 1) == options_.quote || Peek(position + 1) == options_.escape)) {
      ++position;
    } else {
      quoted = c != options_.quote;
    }
  }
  return TakeLast(position);
}

// psql 15 ends its data with the marker. With more lines after it, it is a value like any other.
bool LineReader::IsLastCsvMarker() {
  if (Peek(1) != '.' || !IsLineBreak(Peek(2))) return false;
  size_t position = 3;
  while (IsLineBreak(Peek(position))) ++position;
  return position == input_.window().size();
}

bool LineReader::NextText() {
  size_t position = FindSpecial(0);
  for (; position < input_.window().size(); position = FindSpecial(position + 1)) {
    const char c = input_.window()[position];
    if (c == '\0') {
      Take(position + 1, 0);  // Throws.
    } else if (IsLineBreak(c)) {
      Take(position, TextEndingBytes(position));
      return true;
    } else if (IsTextMarker(position)) {
      break;
    } else if (Peek(position + 1) != '\0') {
      bits_seen_ |= Peek(++position);  // Skips what the backslash escapes.
    }
  }
  return TakeLast(position);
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

size_t LineReader::TextEndingBytes(size_t position) {
  const char c = input_.window()[position];
  Ending found = Ending::kNewline;
  if (c == '\r') {
    const bool paired = ending_ != Ending::kReturn && Peek(position + 1) == '\n';
    found = paired ? Ending::kReturnNewline : Ending::kReturn;
  }
  if (ending_ == Ending::kUnknown) ending_ = found;
  if (found != ending_) {
    throw Error(sqlstate::kBadCopyFileFormat, "literal {} found in data",
                c == '\r' ? "carriage return" : "newline")
        .Hint(R"(Every line must end as the first does. Within a field, write "\n" or "\r".)");
  }
  return found == Ending::kReturnNewline ? 2 : 1;
}

bool LineReader::IsTextMarker(size_t position) {
  if (Peek(position + 1) != '.') return false;
  char next = Peek(position + 2);
  bool matches = true;
  if (ending_ == Ending::kReturnNewline) {
    matches = next == '\r';
    if (matches) next = Peek(position + 3);
  }
  const bool ends_line = IsLineBreak(next);
  if (ending_ != Ending::kUnknown)
    matches = matches && (next == '\r') == (ending_ == Ending::kReturn);
  if (ends_line && matches) return true;
  throw Error(sqlstate::kBadCopyFileFormat, "end-of-copy marker {}",
              ends_line ? "does not match previous newline style" : "corrupt");
}

bool LineReader::TakeLast(size_t bytes) {
  finished_ = true;
  Take(bytes, 0);
  return bytes > 0;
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

}  // namespace throngdb::inline commands_layer
