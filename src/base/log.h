// The server's diagnostic messages, written to standard error.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace throngdb::inline base_layer {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError, kFatal };

enum class LogFormat : uint8_t { kText, kJson };

// Messages below `level` are dropped. At first it is kInfo, and the format is text.
void ConfigureLog(LogLevel level, LogFormat format);
bool IsLogged(LogLevel level);

// The session that a message is about.
struct LogOrigin {
  int32_t pid = 0;
  std::string_view user;
  std::string_view database;
};

// Writes exactly one line, whatever the text holds.
void LogLine(LogLevel level, std::string_view text, const LogOrigin& origin = {});

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace throngdb::inline base_layer
