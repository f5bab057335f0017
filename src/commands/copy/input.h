#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "commands/command_context.h"

namespace throngdb::inline commands_layer {

// A window on the data of COPY FROM, which comes in pieces that may end anywhere. Bytes are copied
// only when a row straddles two pieces.
class CopyInput {
 public:
  explicit CopyInput(CopyStream& stream) : stream_(stream) {}

  // What has come and is not consumed. Its bytes last until the next Ensure, even if consumed.
  std::string_view window() const { return window_; }
  void Consume(size_t bytes) { window_.remove_prefix(bytes); }

  // Makes the window at least this long. False if the data ends first.
  bool Ensure(size_t bytes) { return window_.size() >= bytes || Extend(bytes); }

  // Skips whatever is left.
  void Drain();

 private:
  bool Extend(size_t bytes);

  CopyStream& stream_;
  std::string_view window_;
  std::string joined_;
  bool window_is_joined_ = false;  // Then it is the tail of `joined_`.
  bool ended_ = false;
};

}  // namespace throngdb::inline commands_layer
