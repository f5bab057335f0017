#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "commands/copy/input.h"
#include "commands/copy/options.h"

namespace throngdb::inline commands_layer {

// Cuts text or CSV data into lines. A line goes on past a quoted or escaped line break.
//
// CSV comes from people's programs, and its lines may end in any mix of ways. The text format is
// for dumps, in which a line that ends unlike the first is a sign of damage.
class LineReader {
 public:
  // `may_start_with_text`: the first field could be a value that begins with U+FEFF.
  LineReader(CopyInput& input, const CopyOptions& options, bool may_start_with_text);

  // False at the end of the data, or at the marker `\.`.
  bool Next();

  // In valid UTF-8, without its ending. Valid until the next call.
  std::string_view line() const { return line_; }
  // Counts the quoted line breaks too.
  uint64_t line_number() const { return line_number_; }
  uint64_t first_line_number() const { return first_line_number_; }
  bool starts_as_utf16() const { return starts_as_utf16_; }

 private:
  enum class Ending : uint8_t { kUnknown, kNewline, kReturn, kReturnNewline };

  char Peek(size_t position) {
    return input_.Ensure(position + 1) ? input_.window()[position] : '\0';
  }
  void ReadStart();
  bool IsByteOrderMarkData();
  size_t FindSpecial(size_t position);
  bool NextCsv();
  bool IsLastCsvMarker();
  bool NextText();
  size_t TextEndingBytes(size_t position);
  bool IsTextMarker(size_t position);
  bool TakeLast(size_t bytes);
  void Take(size_t bytes, size_t ending_bytes);

  CopyInput& input_;
  const CopyOptions& options_;
  bool may_start_with_text_;
  std::array<bool, 256> is_special_{};
  Ending ending_ = Ending::kUnknown;
  std::string_view line_;
  std::string converted_;
  uint64_t line_number_ = 0;
  uint64_t first_line_number_ = 0;
  uint8_t bits_seen_ = 0;  // The top one is set unless the line is plain ASCII.
  bool starts_as_utf16_ = false;
  bool finished_ = false;
};

}  // namespace throngdb::inline commands_layer
