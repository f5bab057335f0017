#include "server/login.h"

#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/listener.h"
#include "server/scram.h"
#include "server/wire.h"
#include "types/core/context.h"

namespace throngdb::inline server_layer {
namespace {

// The codes of the protocol's Authentication messages.
constexpr int32_t kAuthenticated = 0;
constexpr int32_t kAskClearText = 3;
constexpr int32_t kAskMd5 = 5;
constexpr int32_t kAskSasl = 10;
constexpr int32_t kContinueSasl = 11;
constexpr int32_t kFinishSasl = 12;

HostRules RulesOf(const Settings& settings) {
  using enum AuthenticationMethod;
  const std::string file(settings.Get("hba_file"));
  const bool trusts = settings.Get("authentication") == "trust";
  if (file.empty())
    return trusts ? HostRules::ForEveryone(kTrust, kTrust)
                  : HostRules::ForEveryone(kOwnerOrScram, kScram);
  if (trusts)
    throw Error(sqlstate::kConfigFileError, "--auth trust and hba_file contradict each other");
  return HostRules::FromFile(file);
}

std::string SystemUserName(uid_t uid) {
  std::string name;
  RunBlocking([&] {
    std::vector<char> buffer(size_t{16} << 10);
    passwd entry{};
    passwd* found = nullptr;
    if (getpwuid_r(uid, &entry, buffer.data(), buffer.size(), &found) == 0 && found != nullptr)
      name = found->pw_name;
  });
  return name;
}

// No password fits it, and it is the same each time, so a client cannot tell that it is made up.
ScramSecret DecoySecret(const CatalogView& catalog, std::string_view user) {
  const std::string& secret = catalog.Get<Role>(kBootstrapRole).password_verifier;
  return {.salt = HmacSha256(secret, user).substr(0, ScramSecret::kSaltBytes)};
}

}  // namespace

LoginPolicy::LoginPolicy(const Settings& settings)
    : rules(RulesOf(settings)),
      requires_tls(settings.Get("require_tls") == "on"),
      patience(std::chrono::seconds(settings.Number("authentication_timeout"))) {
  const std::string certificate(settings.Get("ssl_cert_file"));
  const std::string key(settings.Get("ssl_key_file"));
  if (certificate.empty() && key.empty() && !requires_tls) return;
  if (certificate.empty() || key.empty())
    throw Error(sqlstate::kConfigFileError, "TLS needs both --tls-cert and --tls-key");
  tls.emplace(certificate, key);
}

Login::Login(MessageSocket& socket, Instance& instance, PasswordScreen& screen,
             std::shared_ptr<const LoginPolicy> policy)
    : socket_(socket),
      instance_(instance),
      screen_(screen),
      policy_(std::move(policy)),
      deadline_(MonotonicNow() + policy_->patience) {}

std::optional<SessionRequest> Login::Run() {
  const Route route = PrepareClientSocket(socket_.descriptor());
  StartupPacket packet = ReadStartupPacket();
  for (std::set<StartupPacket::Kind> asked; packet.kind != StartupPacket::Kind::kSession;
       packet = ReadStartupPacket()) {
    if (packet.kind == StartupPacket::Kind::kCancel) {
      instance_.backends().Signal(packet.pid, Interrupt::kCancel, packet.secret);
      return std::nullopt;
    }
    if (!asked.insert(packet.kind).second || socket_.tls() != nullptr)
      throw Error(sqlstate::kProtocolViolation, "encryption was already negotiated");
    const bool encrypts = packet.kind == StartupPacket::Kind::kTlsRequest && policy_->tls &&
                          !route.client_host.empty();
    // It would pass for part of the encrypted stream.
    if (encrypts && socket_.has_input())
      throw Error(sqlstate::kProtocolViolation, "received unencrypted data after SSL request");
    socket_.buffers().output += encrypts ? 'S' : 'N';
    socket_.SendAll();
    if (encrypts) socket_.StartTls(*policy_->tls, deadline_);
  }

  if (packet.needs_negotiation) {
    MessageWriter message(socket_.buffers().output, 'v');
    message.Number(kProtocolVersion).Number(static_cast<int32_t>(packet.extensions.size()));
    for (const std::string& extension : packet.extensions) message.String(extension);
    message.Finish();
  }
  SessionRequest& request = packet.session;
  request.route = route;
  if (const TlsStream* tls = socket_.tls()) {
    request.route.tls_version = tls->version();
    request.route.tls_cipher = tls->cipher();
  }
  try {
    const std::string_view method = Authenticate(request);
    if (!method.empty()) request.route.system_user = fmt::format("{}:{}", method, request.user);
  } catch (const Error& error) {
    if (error.diagnostic().sqlstate.starts_with("28"))
      Log(LogLevel::kWarning, "{}: {}", route.client_host.empty() ? "[local]" : route.client_host,
          error.what());
    throw;
  }
  Tell(kAuthenticated);
  return std::move(request);
}

StartupPacket Login::ReadStartupPacket() {
  while (true) {
    if (const std::optional<std::string_view> body = socket_.NextStartupPacket())
      return ParseStartupPacket(*body);
    socket_.AwaitInput(deadline_);
  }
}

std::string_view Login::Authenticate(const SessionRequest& request) {
  using enum AuthenticationMethod;
  const std::string& host = request.route.client_host;
  if (policy_->requires_tls && !host.empty() && socket_.tls() == nullptr) {
    throw Error(sqlstate::kInvalidAuthorizationSpecification, "the server requires TLS")
        .Hint("Connect with sslmode=require or stricter.");
  }
  const CatalogView catalog = instance_.catalog().Newest(0);
  const std::optional<AuthenticationMethod> method = policy_->rules.MethodFor(request, catalog);
  if (!method || method == kReject) {
    throw Error(sqlstate::kInvalidAuthorizationSpecification,
                R"({} for host "{}", user "{}", database "{}", {} encryption)",
                method ? "pg_hba.conf rejects connection" : "no pg_hba.conf entry",
                host.empty() ? "[local]" : host, request.user, request.database,
                socket_.tls() != nullptr ? "SSL" : "no");
  }
  if (method == kTrust || (method == kOwnerOrScram && PeerUser() == geteuid())) return {};
  if (method == kPeer) {
    RequirePeer(request.user);
    return "peer";
  }
  if (!CheckPassword(*method, request.user, catalog) ||
      screen_.HasEmptyPassword(*catalog.FindRole(request.user)))
    throw Error(sqlstate::kInvalidPassword, "password authentication failed for user \"{}\"",
                request.user);
  return method == kClearText ? "password" : method == kMd5 ? "md5" : "scram-sha-256";
}

uid_t Login::PeerUser() const {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket_.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    throw Error(sqlstate::kSystemError, "could not get peer credentials");
  return peer.uid;
}

void Login::RequirePeer(const std::string& user) const {
  if (SystemUserName(PeerUser()) == user) return;
  throw Error(sqlstate::kInvalidAuthorizationSpecification,
              "Peer authentication failed for user \"{}\"", user);
}

bool Login::CheckPassword(AuthenticationMethod method, const std::string& user,
                          const CatalogView& catalog) {
  const Role* role = catalog.FindRole(user);
  const bool usable = role != nullptr &&
                      role->valid_until.value_or(INT64_MAX) >= UnixMicrosNow() - kUnixMicrosAtEpoch;
  const std::string_view verifier = usable ? std::string_view(role->password_verifier) : "";
  if (method == AuthenticationMethod::kClearText)
    return PasswordMatches(verifier, user, MessageReader(Ask(kAskClearText)).String());
  if (method == AuthenticationMethod::kMd5 && IsMd5Verifier(verifier)) {
    const std::string salt = RandomBytes(4);
    return SecretsEqual(MessageReader(Ask(kAskMd5, salt)).String(),
                        Md5Verifier(std::string(verifier.substr(3)) + salt));
  }
  return RunScram(ScramSecret::Parse(verifier).value_or(DecoySecret(catalog, user)));
}

bool Login::RunScram(ScramSecret secret) {
  ScramExchange exchange(std::move(secret),
                         socket_.tls() != nullptr ? policy_->tls->binding() : "");
  std::string offer;
  for (const std::string_view mechanism : exchange.Mechanisms())
    offer.append(mechanism).push_back('\0');
  MessageReader choice(Ask(kAskSasl, offer + '\0'));
  const std::string mechanism(choice.String());
  const auto size = choice.Number<uint32_t>();
  const std::string_view first = size == UINT32_MAX ? Ask(kContinueSasl) : choice.Bytes(size);
  const std::optional<std::string> last =
      exchange.Conclude(Ask(kContinueSasl, exchange.Challenge(mechanism, first)));
  if (last) Tell(kFinishSasl, *last);
  return last.has_value();
}

void Login::Tell(int32_t code, std::string_view data) {
  MessageWriter(socket_.buffers().output, 'R').Number(code).Bytes(data).Finish();
}

std::string_view Login::Ask(int32_t code, std::string_view data) {
  Tell(code, data);
  socket_.SendAll(deadline_);
  while (true) {
    if (const std::optional<std::string_view> body = socket_.NextPasswordMessage()) return *body;
    socket_.AwaitInput(deadline_);
  }
}

}  // namespace throngdb::inline server_layer
