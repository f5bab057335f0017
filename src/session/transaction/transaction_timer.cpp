#include "session/transaction/transaction_timer.h"

namespace throngdb::inline session_layer {

void TransactionTimer::Start(std::chrono::milliseconds limit) {
  timer_ = std::make_unique<Timer>([&client = client_] {
    client.interrupts().Raise(Interrupt::kTransactionTimeout);
    client.Wake();
  });
  timer_->Start(limit);
}

}  // namespace throngdb::inline session_layer
