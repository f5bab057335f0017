#pragma once

#include <atomic>
#include <functional>
#include <string_view>
#include <utility>

#include "base/check.h"
#include "base/error.h"

namespace throngdb::inline storage_layer {

// Ends all writing after a failed write or sync, which is never retried: the kernel may already
// have dropped the data, so only recovery can tell what the disk holds. Any thread may call.
class FailureSwitch {
 public:
  explicit FailureSwitch(std::function<void(std::string_view)> handler)
      : handler_(std::move(handler)) {}

  // Stops the process, unless there is a handler and it returns.
  void Trip(const Error& cause) {
    if (!handler_) Panic(fmt::format("{}; stopping, so that recovery can run", cause.what()));
    if (!tripped_.exchange(true)) handler_(cause.what());
  }

  bool tripped() const { return tripped_.load(); }

  void Check() const {
    if (tripped()) throw Error(sqlstate::kIoError, "storage has stopped after a disk failure");
  }

 private:
  std::function<void(std::string_view)> handler_;
  std::atomic<bool> tripped_ = false;
};

}  // namespace throngdb::inline storage_layer
