#pragma once

#include <sys/types.h>

#include "auth/password.h"
#include "server/host_rules.h"
#include "server/message_socket.h"
#include "server/password_screen.h"
#include "server/startup.h"

namespace throngdb::inline server_layer {

// Who may log in, and how. A reload makes a new one.
struct LoginPolicy {
  // Reads the files that the settings name, and throws if one is wrong.
  explicit LoginPolicy(const Settings& settings);

  HostRules rules;
  std::optional<TlsIdentity> tls;
  bool requires_tls;
  Duration patience;
};

// A connection up to where its session starts: TLS, the startup packet, and authentication.
class Login {
 public:
  Login(MessageSocket& socket, Instance& instance, PasswordScreen& screen,
        std::shared_ptr<const LoginPolicy> policy);

  // Throws unless the client proves who it is. Nothing if it only came to cancel a statement.
  std::optional<SessionRequest> Run();

 private:
  StartupPacket ReadStartupPacket();
  // Returns the name of the method, or none if the client is trusted.
  std::string_view Authenticate(const SessionRequest& request);
  void RequirePeer(const std::string& user) const;
  bool CheckPassword(AuthenticationMethod method, const std::string& user,
                     const CatalogView& catalog);
  bool RunScram(ScramSecret secret);
  void Tell(int32_t code, std::string_view data = {});
  // Valid until the next call.
  std::string_view Ask(int32_t code, std::string_view data = {});
  uid_t PeerUser() const;

  MessageSocket& socket_;
  Instance& instance_;
  PasswordScreen& screen_;
  std::shared_ptr<const LoginPolicy> policy_;
  Instant deadline_;
};

}  // namespace throngdb::inline server_layer
