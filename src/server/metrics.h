#pragma once

#include <memory>
#include <string>
#include <thread>

#include "session/forward.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace throngdb::inline server_layer {

// Answers GET /metrics in Prometheus's text format, on threads of its own.
class MetricsEndpoint {
 public:
  // Throws if the port cannot be had.
  MetricsEndpoint(const std::string& address, int port);
  MetricsEndpoint(const MetricsEndpoint&) = delete;
  MetricsEndpoint& operator=(const MetricsEndpoint&) = delete;
  ~MetricsEndpoint();

  // The instance must outlive this object.
  void Serve(Instance& instance);

 private:
  std::unique_ptr<httplib::Server> http_;
  std::thread thread_;
};

}  // namespace throngdb::inline server_layer
