#pragma once

#include <cstdint>
#include <string>

#include "runtime/io/descriptor.h"

namespace throngdb::inline server_layer {

// The file beside a Unix socket by which servers, PostgreSQL among them, claim the socket's name.
//
// PostgreSQL respects it while the process that it names is alive. Ours is also held with flock, so
// that one left by a killed server is known to be stale even if its process id is in use again.
class SocketLock {
 public:
  // Throws if another server holds it.
  SocketLock(const std::string& directory, uint16_t port, const std::string& data_directory);
  SocketLock(SocketLock&&) = default;
  // Removes the file.
  ~SocketLock();

 private:
  std::string path_;
  Descriptor file_;
};

}  // namespace throngdb::inline server_layer
