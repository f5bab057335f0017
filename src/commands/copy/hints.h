// Names the likely cause when a file is refused. Each function returns nothing unless it is plain.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "commands/copy/options.h"

namespace throngdb::inline commands_layer {

// For a line that could not even be read.
std::string EncodingHint(const Error& error, const CopyOptions& options, bool starts_as_utf16);

// For a line of CSV whose quotes do not pair up. `line_number` is where it starts.
std::string QuotingHint(const Error& error, const CopyOptions& options, std::string_view line,
                        uint64_t line_number);

// Whether it names exactly these columns, but not in their order.
bool IsHeaderInOtherOrder(std::string_view header, const CopyOptions& options,
                          std::span<const CopyColumn> columns);

struct RefusedLine {
  const CopyOptions& options;
  std::span<const CopyColumn> columns;
  std::string_view header;
  std::string_view line;
  uint64_t line_number;
  const CopyColumn* column;  // If one field is at fault.
  std::string_view field;
  bool is_malformed;  // Rather than out of range, say.
};

std::string LineHint(const RefusedLine& refused);

}  // namespace throngdb::inline commands_layer
