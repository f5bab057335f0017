#include "server/server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/log.h"
#include "runtime/fiber.h"
#include "runtime/timer.h"
#include "server/connection.h"
#include "server/wire.h"

namespace throngdb {
namespace {

// Sockets beyond max_connections, so that cancel requests get in and refusals can be explained.
constexpr size_t kSpareSockets = 1024;
constexpr Duration kAcceptRetryDelay = std::chrono::milliseconds(50);

std::vector<std::string> ListSetting(const Settings& settings, std::string_view name) {
  std::vector<std::string> items =
      absl::StrSplit(std::string(settings.Get(name)), ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

// Clients must never take the descriptors that the data files need.
size_t SocketLimit(size_t max_connections) {
  const uint64_t files = RaiseOpenFileLimit();
  const uint64_t sockets = files - std::min<uint64_t>(files / 2, 4096);
  if (sockets < max_connections) {
    Log(LogLevel::kWarning, "the limit of {} open files allows only {} connections; see ulimit -n",
        files, sockets);
  }
  return std::min<uint64_t>(sockets, max_connections + kSpareSockets);
}

void TurnAway(const Descriptor& socket, SqlState state, std::string_view reason) {
  std::string out;
  MessageWriter message(out, 'E');
  message.String("SFATAL").String("VFATAL").Number('C').String(state.code);
  message.Number('M').String(reason).Number('\0').Finish();
  send(socket.get(), out.data(), out.size(), MSG_NOSIGNAL);
}

class Acceptor final : public Socket {
 public:
  Acceptor(Server& server, Descriptor listener)
      : Socket(listener.Release()), server_(server), retry_([this] { Wake(); }) {}

  bool Serve() override {
    for (int client = TryAccept(); client >= 0; client = TryAccept()) {
      failing_ = false;
      server_.Admit(Descriptor(client));
      MaybeYield();
    }
    if (const int cause = errno; cause != EAGAIN) {
      // Out of descriptors or memory. The client stays queued, and no new event will announce it.
      if (!std::exchange(failing_, true)) {
        Log(LogLevel::kWarning, "cannot accept a connection: {}",
            std::generic_category().message(cause));
      }
      retry_.Start(kAcceptRetryDelay);
    }
    return true;
  }

 private:
  Server& server_;
  Timer retry_;
  bool failing_ = false;
};

}  // namespace

Server::Server(Settings settings)
    : workers_(settings.Number("workers")),
      socket_limit_(SocketLimit(settings.Number("max_connections"))),
      listeners_(ListSetting(settings, "listen_addresses"),
                 static_cast<uint16_t>(settings.Number("port")),
                 ListSetting(settings, "unix_socket_directories")),
      disk_(MakePosixDisk()),
      runtime_(MakeThreadedRuntime({.worker_count = static_cast<int>(workers_.size()),
                                    .pin_workers = settings.Get("pin_workers") == "on"})) {
  settings.Set("port", std::to_string(listeners_.port()), SettingScope::kDefault);
  runtime_->RunOn(
      0, [&] { instance_ = std::make_unique<Instance>(*runtime_, *disk_, std::move(settings)); });
  for (Descriptor& listener : listeners_.TakeSockets()) {
    runtime_->Attach(0, std::make_unique<Acceptor>(*this, std::move(listener)));
  }
}

Server::~Server() {
  runtime_->RunOn(0, [&] {
    Disconnect();
    instance_.reset();
  });
}

void Server::Stop() {
  runtime_->RunOn(0, [&] {
    Disconnect();
    instance_->Close();
  });
}

void Server::Disconnect() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    for (Connection* connection : connections_) connection->Terminate();
  }
  connection_ended_.Await([&] {
    const std::lock_guard lock(mutex_);
    return connections_.empty();
  });
}

void Server::Admit(Descriptor socket) {
  const std::lock_guard lock(mutex_);
  if (stopping_) {
    return TurnAway(socket, sqlstate::kCannotConnectNow, "the database system is shutting down");
  }
  if (connections_.size() >= socket_limit_) {
    return TurnAway(socket, sqlstate::kTooManyConnections, "sorry, too many clients already");
  }
  const auto idlest = std::ranges::min_element(workers_, {}, &WorkerState::connection_count);
  const auto worker = static_cast<int>(idlest - workers_.begin());
  auto connection = std::make_unique<Connection>(*this, worker, std::move(socket));
  ++idlest->connection_count;
  connections_.insert(connection.get());
  runtime_->Attach(worker, std::move(connection));
}

void Server::Forget(Connection& connection) {
  {
    const std::lock_guard lock(mutex_);
    connections_.erase(&connection);
    --workers_[connection.worker()].connection_count;
  }
  connection_ended_.NotifyAll();
}

}  // namespace throngdb
