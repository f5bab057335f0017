// The server's diagnostic messages, written to standard error.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace throngdb {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError, kFatal };

// Messages below this level are dropped. The default is kInfo.
void SetLogLevel(LogLevel level);

void LogLine(LogLevel level, std::string_view text);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace throngdb
