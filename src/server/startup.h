// The first packet on a connection.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "session/session.h"

namespace throngdb::inline server_layer {

inline constexpr uint32_t kProtocolVersion = 3 << 16;

struct StartupPacket {
  enum class Kind : uint8_t { kSession, kCancel, kTlsRequest, kGssRequest };

  Kind kind = Kind::kSession;
  SessionRequest session;
  // The client asked for a later minor version, or for these extensions, and must be told no.
  bool needs_negotiation = false;
  std::vector<std::string> extensions;
  int32_t pid = 0;  // Of the session to cancel.
  int32_t secret = 0;
};

// Throws if it is malformed or asks for what is not supported.
StartupPacket ParseStartupPacket(std::string_view body);

}  // namespace throngdb::inline server_layer
