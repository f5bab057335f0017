#include "server/server.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/log.h"
#include "runtime/fibers/fiber.h"
#include "runtime/fibers/timer.h"
#include "runtime/io/descriptor_budget.h"
#include "server/connection.h"
#include "server/first_password.h"
#include "server/login.h"
#include "server/metrics.h"
#include "server/wire.h"
#include "session/upgrade.h"

namespace throngdb::inline server_layer {
namespace {

constexpr Duration kAcceptRetryDelay = std::chrono::milliseconds(50);

std::vector<std::string> ListSetting(const Settings& settings, std::string_view name) {
  std::vector<std::string> items =
      absl::StrSplit(std::string(settings.Get(name)), ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

// Raises the limit on open files, and returns `max_connections`.
size_t MakeRoomForClients(size_t worker_count, size_t max_connections) {
  const uint64_t files = RaiseOpenFileLimit();
  const uint64_t sockets = DivideDescriptors(worker_count, max_connections).sockets;
  if (sockets < max_connections) {
    Log(LogLevel::kWarning, "the limit of {} open files allows only {} connections; see ulimit -n",
        files, sockets);
  }
  return max_connections;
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
    const int cause = errno;
    if (cause == EMFILE || cause == ENFILE) RefuseQueued();
    if (cause != EAGAIN) {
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
  // Even to refuse a client takes a descriptor.
  void RefuseQueued() {
    spare_.reset();
    for (int client = TryAccept(); client >= 0; client = TryAccept()) {
      TurnAway(Descriptor(client), sqlstate::kTooManyConnections,
               "sorry, too many clients already");
    }
    spare_.emplace(dup(descriptor()));
  }

  Server& server_;
  Timer retry_;
  std::optional<Descriptor> spare_{dup(descriptor())};
  bool failing_ = false;
};

}  // namespace

Server::Server(Settings settings)
    : workers_(settings.Number("workers")),
      max_connections_(MakeRoomForClients(workers_.size(), settings.Number("max_connections"))),
      listeners_(ListSetting(settings, "listen_addresses"),
                 static_cast<uint16_t>(settings.Number("port")),
                 ListSetting(settings, "unix_socket_directories"),
                 std::string(settings.Get("data_directory")),
                 /*only_loopback=*/settings.Get("authentication") == "trust"),
      free_reserved_sockets_(settings.Number("superuser_reserved_connections")),
      disk_(MakePosixDiskFor(std::string(settings.Get("data_directory")))),
      runtime_(MakeThreadedRuntime({.worker_count = static_cast<int>(workers_.size()),
                                    .pin_workers = settings.Get("pin_workers") == "on"})) {
  settings.Set("port", std::to_string(listeners_.port()), SettingScope::kDefault);
  const auto policy = std::make_shared<const LoginPolicy>(settings);
  for (WorkerState& worker : workers_) worker.login_policy = policy;
  if (const auto port = static_cast<int>(settings.Number("metrics_port")); port != 0) {
    metrics_ =
        std::make_unique<MetricsEndpoint>(std::string(settings.Get("metrics_address")), port);
  }
  runtime_->RunOn(0, [&] { Open(std::move(settings)); });
  if (metrics_ != nullptr) metrics_->Serve(*instance_);
  for (Descriptor& listener : listeners_.TakeSockets()) {
    runtime_->Attach(0, std::make_unique<Acceptor>(*this, std::move(listener)));
  }
}

void Server::Open(Settings settings) {
  auto instance = std::make_unique<Instance>(*runtime_, *disk_, std::move(settings));
  UpgradeStoredSql(*instance);
  AdoptTextRules(*instance);
  SecureFolder(*instance);
  instance_ = std::move(instance);
}

void Server::Reconfigure(const Settings& settings) {
  const auto policy = std::make_shared<const LoginPolicy>(settings);
  for (int worker = 0; worker < std::ssize(workers_); ++worker)
    runtime_->RunOn(worker, [&] { workers_[worker].login_policy = policy; });
  instance_->Reconfigure(settings);
}

Server::~Server() {
  metrics_.reset();
  runtime_->RunOn(0, [&] {
    Disconnect();
    instance_.reset();
  });
}

void Server::Stop() {
  metrics_.reset();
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
  const bool is_reserved =
      connections_.size() >= DivideDescriptors(workers_.size(), max_connections_).sockets;
  if (connections_.size() >= max_connections_ + kSpareSockets ||
      (is_reserved && free_reserved_sockets_ == 0)) {
    return TurnAway(socket, sqlstate::kTooManyConnections, "sorry, too many clients already");
  }
  const auto idlest = std::ranges::min_element(workers_, {}, &WorkerState::connection_count);
  const auto worker = static_cast<int>(idlest - workers_.begin());
  auto connection = std::make_unique<Connection>(*this, worker, std::move(socket), is_reserved);
  if (is_reserved) --free_reserved_sockets_;
  ++idlest->connection_count;
  connections_.insert(connection.get());
  runtime_->Attach(worker, std::move(connection));
}

void Server::Forget(Connection& connection) {
  {
    const std::lock_guard lock(mutex_);
    connections_.erase(&connection);
    if (connection.has_reserved_socket()) ++free_reserved_sockets_;
    --workers_[connection.worker()].connection_count;
  }
  connection_ended_.NotifyAll();
}

}  // namespace throngdb::inline server_layer
