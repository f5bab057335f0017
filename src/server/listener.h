#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "runtime/io/descriptor.h"
#include "server/socket_lock.h"
#include "session/forward.h"

namespace throngdb::inline server_layer {

// The sockets on which clients connect. All are non-blocking.
class Listeners {
 public:
  // `hosts` are names or addresses, or "*" for all.
  // Port 0 takes any free one. Throws if an address is refused or taken.
  Listeners(const std::vector<std::string>& hosts, uint16_t port,
            const std::vector<std::string>& socket_directories, const std::string& data_directory,
            bool only_loopback);
  Listeners(const Listeners&) = delete;
  Listeners& operator=(const Listeners&) = delete;
  ~Listeners() = default;

  std::vector<Descriptor> TakeSockets() { return std::exchange(sockets_, {}); }
  uint16_t port() const { return port_; }

 private:
  // Removes a Unix socket's file.
  class SocketFile {
   public:
    explicit SocketFile(std::string path) : path_(std::move(path)) {}
    SocketFile(SocketFile&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    ~SocketFile();

   private:
    std::string path_;
  };

  void ListenOnHost(const std::string& host, bool only_loopback);
  void ListenInDirectory(const std::string& directory, const std::string& data_directory);

  uint16_t port_;
  std::vector<Descriptor> sockets_;
  std::vector<SocketLock> socket_locks_;  // They outlast the files that they guard.
  std::vector<SocketFile> socket_files_;
};

// Where psql looks for a socket if this process may write there, and otherwise /tmp.
std::string DefaultSocketDirectory();

// Sets the options of an accepted socket, and tells what it connects.
Route PrepareClientSocket(int fd);

}  // namespace throngdb::inline server_layer
