#include "server/startup.h"

#include <algorithm>
#include <cctype>

#include "server/wire.h"

namespace throngdb::inline server_layer {
namespace {

constexpr uint32_t kCancelCode = 1234 << 16 | 5678;
constexpr uint32_t kTlsCode = 1234 << 16 | 5679;
constexpr uint32_t kGssCode = 1234 << 16 | 5680;

using SettingList = std::vector<std::pair<std::string, std::string>>;

// Spaces separate words, and a backslash escapes the next character.
std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(text[i])) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (text[i] == '\\' && i + 1 < text.size()) ++i;
    words.back() += text[i];
  }
  return words;
}

// The `options` parameter: "-c name=value" and "--name=value".
SettingList ParseOptions(std::string_view text) {
  SettingList settings;
  const std::vector<std::string> words = SplitWords(text);
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with("-c") && !word.starts_with("--")) {
      throw Error(sqlstate::kSyntaxError, "invalid command-line argument for server process: {}",
                  word);
    }
    const std::string assignment =
        word == "-c" && i + 1 < words.size() ? words[++i] : word.substr(2);
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw Error(sqlstate::kSyntaxError, "-c {} requires a value", assignment);
    }
    std::string name = assignment.substr(0, equals);
    std::ranges::replace(name, '-', '_');
    settings.emplace_back(std::move(name), assignment.substr(equals + 1));
  }
  return settings;
}

void ReadParameters(MessageReader& reader, StartupPacket& packet) {
  SessionRequest& request = packet.session;
  for (std::string_view name = reader.String(); !name.empty(); name = reader.String()) {
    const std::string_view value = reader.String();
    ValidateUtf8(name);
    if (name != "application_name") ValidateUtf8(value);  // That one is reduced to ASCII.
    if (name == "user") {
      request.user = ClipToBytes(value, kMaxNameBytes);
    } else if (name == "database") {
      request.database = ClipToBytes(value, kMaxNameBytes);
    } else if (name == "options") {
      const SettingList options = ParseOptions(value);  // They yield to the other parameters.
      request.settings.insert(request.settings.begin(), options.begin(), options.end());
    } else if (name == "replication") {
      if (value != "false" && value != "off" && value != "no" && value != "0") {
        throw Unsupported("replication");
      }
    } else if (name.starts_with("_pq_.")) {
      packet.extensions.emplace_back(name);
    } else {
      request.settings.emplace_back(name, value);
    }
  }
  reader.ExpectEnd();
  if (request.user.empty()) {
    throw Error(sqlstate::kInvalidAuthorizationSpecification,
                "no PostgreSQL user name specified in startup packet");
  }
  if (request.database.empty()) request.database = request.user;
}

}  // namespace

StartupPacket ParseStartupPacket(std::string_view body) {
  MessageReader reader(body);
  StartupPacket packet;
  const auto code = reader.Number<uint32_t>();
  if (code == kCancelCode) {
    packet.kind = StartupPacket::Kind::kCancel;
    packet.pid = reader.Number<int32_t>();
    packet.secret = reader.Number<int32_t>();
  } else if (code == kTlsCode) {
    packet.kind = StartupPacket::Kind::kTlsRequest;
  } else if (code == kGssCode) {
    packet.kind = StartupPacket::Kind::kGssRequest;
  } else if (code >> 16 == kProtocolVersion >> 16) {
    ReadParameters(reader, packet);
    packet.needs_negotiation = code != kProtocolVersion || !packet.extensions.empty();
  } else {
    throw Error(sqlstate::kFeatureNotSupported,
                "unsupported frontend protocol {}.{}: server supports 3.0 to 3.0", code >> 16,
                code & 0xFFFF);
  }
  return packet;
}

}  // namespace throngdb::inline server_layer
