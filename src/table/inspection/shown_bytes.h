#pragma once

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace throngdb::inline table_layer {

// Quoted, with C's escapes, so that stored bytes cannot steer a terminal. Long ones are cut.
inline std::string ShownBytes(std::string_view bytes) {
  constexpr size_t kMostBytes = 48;
  const std::string_view shown = bytes.substr(0, kMostBytes);
  return fmt::format(
      "\"{}\"{}", absl::CEscape({shown.data(), shown.size()}),
      shown.size() < bytes.size() ? fmt::format("... ({} bytes)", bytes.size()) : "");
}

}  // namespace throngdb::inline table_layer
