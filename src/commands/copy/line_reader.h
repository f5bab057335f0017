#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "commands/copy/input.h"
#include "commands/copy/options.h"

namespace throngdb {

// Cuts text or CSV data into lines. A line goes on past a quoted or escaped line break, and every
// line must end the way the first one does.
class LineReader {
 public:
  LineReader(CopyInput& input, const CopyOptions& options);

  // False at the end of the data, or at the marker `\.`.
  bool Next();

  // In valid UTF-8, without its ending. Valid until the next call.
  std::string_view line() const { return line_; }
  // Counts the quoted line breaks too.
  uint64_t line_number() const { return line_number_; }
  bool starts_as_utf16() const { return starts_as_utf16_; }

 private:
  enum class Ending : uint8_t { kUnknown, kNewline, kReturn, kReturnNewline };

  char Peek(size_t position) {
    return input_.Ensure(position + 1) ? input_.window()[position] : '\0';
  }
  size_t FindSpecial(size_t position);
  size_t EndingBytes(size_t position);
  bool IsEndMarker(size_t position);
  void Take(size_t bytes, size_t ending_bytes);

  CopyInput& input_;
  const CopyOptions& options_;
  std::array<bool, 256> is_special_{};
  Ending ending_ = Ending::kUnknown;
  std::string_view line_;
  std::string converted_;
  uint64_t line_number_ = 0;
  uint8_t bits_seen_ = 0;  // The top one is set unless the line is plain ASCII.
  bool starts_as_utf16_ = false;
  bool finished_ = false;
};

}  // namespace throngdb
