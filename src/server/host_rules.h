#pragma once

#include "catalog/catalog_view.h"
#include "session/session.h"

namespace throngdb::inline server_layer {

enum class AuthenticationMethod : uint8_t {
  kTrust,
  kReject,
  kScram,
  kMd5,  // Or SCRAM, if that is how the password is stored.
  kClearText,
  kPeer,
  kOwnerOrScram,  // The user who runs the server needs no password.
};

// Decides how a client must prove who it is. The first rule that matches applies.
class HostRules {
 public:
  // Reads a file in pg_hba.conf's format. Throws, naming the line, at anything that it cannot
  // honour.
  static HostRules FromFile(const std::string& path);
  static HostRules ForEveryone(AuthenticationMethod local, AuthenticationMethod remote);

  std::optional<AuthenticationMethod> MethodFor(const SessionRequest& request,
                                                const CatalogView& catalog) const;

 private:
  // An IPv4 address has 4 bytes, and an IPv6 one 16.
  struct Network {
    bool Contains(std::string_view other) const;

    std::string address;
    std::string mask;
  };
  struct Name {
    bool Is(std::string_view keyword) const { return !quoted && text == keyword; }

    std::string text;
    bool quoted = false;
  };
  using Field = std::vector<Name>;
  struct Rule {
    bool local = false;
    bool plain = false;
    bool encrypted = false;
    Field databases = {{"all"}};
    Field users = {{"all"}};
    std::optional<std::vector<Network>> networks;  // Nothing stands for all.
    AuthenticationMethod method = AuthenticationMethod::kReject;
  };

  static std::vector<Field> Split(std::string_view line);
  static Rule ParseRule(std::span<const Field> fields);
  static std::vector<Network> OwnNetworks(bool whole);

  std::vector<Rule> rules_;
};

}  // namespace throngdb::inline server_layer
