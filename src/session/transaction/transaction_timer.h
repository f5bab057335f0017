#pragma once

#include <chrono>
#include <memory>

#include "runtime/fibers/timer.h"
#include "session/protocol/client.h"
#include "session/transaction/transaction_part.h"

namespace throngdb::inline session_layer {

// Enforces transaction_timeout, by ending the session whether it is running, waiting or idle.
//
// It stops just before the commit, so a client whose transaction commits is told so.
class TransactionTimer : public IgnoresSavepoints {
 public:
  explicit TransactionTimer(Client& client) : client_(client) {}

  // A limit counts from when it is first given. Another does not replace it, but zero lifts it.
  void Follow(std::chrono::milliseconds limit) {
    if (limit.count() == 0) {
      timer_.reset();
    } else if (timer_ == nullptr) {
      Start(limit);
    }
  }

  // As in PostgreSQL, an error that reaches the client ends the limit, even under a savepoint.
  void Stop() {
    if (timer_ != nullptr) timer_->Cancel();
  }

  void BeforeCommit() { timer_.reset(); }
  void Committed() {}
  void RolledBack() { timer_.reset(); }

 private:
  void Start(std::chrono::milliseconds limit);

  Client& client_;
  std::unique_ptr<Timer> timer_;  // Few sessions have one.
};

}  // namespace throngdb::inline session_layer
