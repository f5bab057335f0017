#include "commands/copy/input.h"

#include "runtime/fibers/fiber.h"

namespace throngdb::inline commands_layer {

bool CopyInput::Extend(size_t bytes) {
  if (bytes > kMaxValueBytes) throw Error(sqlstate::kProgramLimitExceeded, "COPY row is too long");
  while (window_.size() < bytes && !ended_) {
    YieldPoint();
    if (window_.empty()) {
      joined_.clear();
    } else if (window_is_joined_) {
      joined_.erase(0, joined_.size() - window_.size());
    } else {
      joined_ = window_;
    }
    const std::string_view piece = stream_.ReadCopyData();
    ended_ = piece.empty();
    window_is_joined_ = !joined_.empty();
    window_ = window_is_joined_ ? std::string_view(joined_ += piece) : piece;
  }
  return window_.size() >= bytes;
}

void CopyInput::Drain() {
  do {
    Consume(window_.size());
  } while (Ensure(1));
}

}  // namespace throngdb::inline commands_layer
