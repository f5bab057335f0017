#pragma once

#include <utility>
#include <vector>

#include "auth/password.h"

namespace throngdb::inline server_layer {

// The server's side of one SCRAM-SHA-256 exchange (RFC 5802, RFC 7677). A message that is malformed
// throws 08P01.
class ScramExchange {
 public:
  // `binding` identifies the TLS channel, and is empty if there is none to bind to.
  ScramExchange(ScramSecret secret, std::string binding)
      : secret_(std::move(secret)), binding_(std::move(binding)) {}

  // In order of preference.
  std::vector<std::string_view> Mechanisms() const;
  // Takes the client's first message, and gives the server's.
  std::string Challenge(std::string_view mechanism, std::string_view message);
  // Takes the client's final message, and gives the server's. Nothing if the password is wrong.
  std::optional<std::string> Conclude(std::string_view message);

 private:
  ScramSecret secret_;
  std::string binding_;
  std::string expected_channel_;
  std::string nonce_;
  std::string transcript_;
};

}  // namespace throngdb::inline server_layer
