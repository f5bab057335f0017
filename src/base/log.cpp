#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "base/log_output.h"

namespace throngdb::inline base_layer {
namespace {

std::atomic<LogLevel> least_level = LogLevel::kInfo;
std::atomic<LogFormat> line_format = LogFormat::kText;

class OutputSink final : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    WriteLogOutput({line.data(), line.size()}, message.level == spdlog::level::critical);
  }
  void flush_() override {}
};

spdlog::logger* NewLogger(const char* pattern) {
  auto* logger = new spdlog::logger("throngdb", std::make_shared<OutputSink>());
  logger->set_pattern(pattern);
  logger->set_level(spdlog::level::debug);
  return logger;
}

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err, spdlog::level::critical};
  return kLevels[static_cast<size_t>(level)];
}

// In JSON's notation. It covers all that a terminal or a reader of lines acts on.
std::string Escaped(std::string_view text, bool within_quotes) {
  std::string out;
  while (!text.empty()) {
    const auto byte = [&](size_t at) -> unsigned { return at < text.size() ? text[at] & 0xFF : 0; };
    size_t length = 1;
    if (text[0] == '\n') {
      out += "\\n";
    } else if (text[0] == '\\' || (text[0] == '"' && within_quotes)) {
      out += {'\\', text[0]};
    } else if (byte(0) < 0x20 || byte(0) == 0x7F) {
      out += fmt::format("\\u{:04x}", byte(0));
    } else if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0) {
      out += fmt::format("\\u{:04x}", byte(1));
      length = 2;
    } else if (text.starts_with("\u2028") || text.starts_with("\u2029")) {
      out += byte(2) == 0xA8 ? "\\u2028" : "\\u2029";
      length = 3;
    } else {
      out += text[0];
    }
    text.remove_prefix(length);
  }
  return out;
}

}  // namespace

void ConfigureLog(LogLevel level, LogFormat format) {
  least_level = level;
  line_format = format;
}

bool IsLogged(LogLevel level) { return level >= least_level; }

void LogLine(LogLevel level, std::string_view text, const LogOrigin& origin) {
  // Never destroyed: the thread that writes the log may outlive main.
  static spdlog::logger& as_text = *NewLogger("%Y-%m-%d %H:%M:%S.%e %l: %v");
  static spdlog::logger& as_json =
      *NewLogger(R"({"timestamp":"%Y-%m-%dT%H:%M:%S.%e%z","level":"%l",%v})");
  if (!IsLogged(level)) return;
  const bool json = line_format == LogFormat::kJson;
  std::string line;
  if (origin.pid != 0) {
    line =
        fmt::format(fmt::runtime(json ? R"("pid":{},"user":"{}","database":"{}",)" : "[{} {}@{}] "),
                    origin.pid, Escaped(origin.user, json), Escaped(origin.database, json));
  }
  line += json ? fmt::format(R"("message":"{}")", Escaped(text, json)) : Escaped(text, json);
  (json ? as_json : as_text).log(ToSpdlog(level), spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace throngdb::inline base_layer
