#include "server/listener.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

#include "base/error.h"
#include "session/protocol/client.h"

namespace throngdb::inline server_layer {
namespace {

constexpr int kBacklog = 65535;  // The kernel lowers it to net.core.somaxconn.
constexpr int kSocketFlags = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;

Error ListenError(std::string_view where) {
  const int cause = errno;
  Error error(sqlstate::kSystemError, "could not listen on {}: {}", where,
              std::generic_category().message(cause));
  if (cause == EADDRINUSE) {
    error.diagnostic().hint = "Another server is using this port. Choose another with --port.";
  }
  return error;
}

void Enable(int fd, int level, int option) {
  const int on = 1;
  setsockopt(fd, level, option, &on, sizeof on);
}

bool IsLoopback(const sockaddr* address) {
  if (address->sa_family == AF_INET) {
    return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr) >> 24 == 127;
  }
  return address->sa_family == AF_INET6 &&
         IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
}

// The port is at the same place in the addresses of both IP versions.
in_port_t& PortOf(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

std::string HostOf(const sockaddr* address, socklen_t size) {
  std::array<char, INET6_ADDRSTRLEN> host{};
  getnameinfo(address, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return host.data();
}

Error NotLoopback(const std::string& host) {
  return Error(sqlstate::kInvalidParameterValue,
               "--auth trust is refused with listen address \"{}\", which is not loopback", host)
      .Detail("Anyone who can reach that address could connect as a superuser.");
}

// A socket file outlives a server that was killed. It is stale if nothing answers on it.
bool IsStale(const sockaddr_un& address) {
  struct stat status{};
  if (lstat(address.sun_path, &status) != 0 || !S_ISSOCK(status.st_mode)) return false;
  const Descriptor probe(socket(AF_UNIX, kSocketFlags, 0));
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
         errno == ECONNREFUSED;
}

}  // namespace

Listeners::SocketFile::~SocketFile() {
  if (!path_.empty()) unlink(path_.c_str());
}

Listeners::Listeners(const std::vector<std::string>& hosts, uint16_t port,
                     const std::vector<std::string>& socket_directories,
                     const std::string& data_directory, bool only_loopback)
    : port_(port) {
  for (const std::string& host : hosts) ListenOnHost(host, only_loopback);
  for (const std::string& directory : socket_directories)
    ListenInDirectory(directory, data_directory);
  if (sockets_.empty()) throw Error(sqlstate::kInvalidParameterValue, "nowhere to listen");
}

void Listeners::ListenOnHost(const std::string& host, bool only_loopback) {
  const addrinfo hints{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int failure = getaddrinfo(host == "*" ? nullptr : host.c_str(), "0", &hints, &found);
      failure != 0) {
    throw Error(sqlstate::kInvalidParameterValue, "could not resolve listen address \"{}\": {}",
                host, gai_strerror(failure));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    if (only_loopback && !IsLoopback(entry->ai_addr)) throw NotLoopback(host);
  }

  // A name may stand for an IP version that this machine lacks, so one address is enough.
  const std::string where = fmt::format("{} port {}", host, port_);
  const size_t sockets_before = sockets_.size();
  for (addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    Descriptor listener(socket(entry->ai_family, kSocketFlags, 0));
    if (!listener.valid()) continue;
    Enable(listener.get(), SOL_SOCKET, SO_REUSEADDR);
    if (entry->ai_family == AF_INET6) Enable(listener.get(), IPPROTO_IPV6, IPV6_V6ONLY);
    PortOf(entry->ai_addr) = htons(port_);
    if (bind(listener.get(), entry->ai_addr, entry->ai_addrlen) != 0 ||
        listen(listener.get(), kBacklog) != 0) {
      if (errno == EADDRNOTAVAIL) continue;
      throw ListenError(where);
    }
    getsockname(listener.get(), entry->ai_addr, &entry->ai_addrlen);
    port_ = ntohs(PortOf(entry->ai_addr));
    sockets_.push_back(std::move(listener));
  }
  if (sockets_.size() == sockets_before) throw ListenError(where);
}

void Listeners::ListenInDirectory(const std::string& directory, const std::string& data_directory) {
  const std::string path = fmt::format("{}/.s.PGSQL.{}", directory, port_);
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path) {
    throw Error(sqlstate::kInvalidParameterValue, "Unix socket path \"{}\" is too long", path);
  }
  path.copy(address.sun_path, path.size());
  socket_locks_.emplace_back(directory, port_, data_directory);
  if (IsStale(address)) unlink(path.c_str());

  Descriptor listener(socket(AF_UNIX, kSocketFlags, 0));
  if (!listener.valid() ||
      bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw ListenError(path);
  }
  socket_files_.emplace_back(path);
  // Authentication decides who gets in, as on the loopback port.
  if (chmod(path.c_str(), 0777) != 0 || listen(listener.get(), kBacklog) != 0) {
    throw ListenError(path);
  }
  sockets_.push_back(std::move(listener));
}

std::string DefaultSocketDirectory() {
  constexpr const char* kDebianDirectory = "/var/run/postgresql";
  return access(kDebianDirectory, W_OK | X_OK) == 0 ? kDebianDirectory : "/tmp";
}

Route PrepareClientSocket(int fd) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  if (getpeername(fd, address, &size) != 0 || address->sa_family == AF_UNIX) return {};
  Enable(fd, IPPROTO_TCP, TCP_NODELAY);
  Enable(fd, SOL_SOCKET, SO_KEEPALIVE);
  Route route{.client_host = HostOf(address, size), .client_port = ntohs(PortOf(address))};
  if (getsockname(fd, address, &size) == 0) route.server_host = HostOf(address, size);
  return route;
}

}  // namespace throngdb::inline server_layer
