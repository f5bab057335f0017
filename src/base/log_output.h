// Where the lines of the log go.
#pragma once

#include <string_view>

namespace throngdb::inline base_layer {

// While one lives, logging never waits for whoever reads standard error. Unless that is a regular
// file, lines go through a bounded queue to a thread of their own. Those that do not fit are
// dropped, and a later line counts them. There may be one at a time.
class BackgroundLogOutput {
 public:
  BackgroundLogOutput();
  BackgroundLogOutput(const BackgroundLogOutput&) = delete;
  BackgroundLogOutput& operator=(const BackgroundLogOutput&) = delete;
  // Waits for the queue to empty, unless the reader has stalled.
  ~BackgroundLogOutput();
};

// For the log itself. A line that is the process's last is never dropped, and is waited for.
void WriteLogOutput(std::string_view line, bool is_last);

}  // namespace throngdb::inline base_layer
