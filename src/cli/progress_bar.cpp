#include "cli/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

namespace throngdb::inline cli_layer {

ProgressBar::ProgressBar() : is_terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressBar::Show(std::string_view step, uint64_t done_bytes, uint64_t total_bytes) {
  constexpr uint64_t kWidth = 40;
  const uint64_t percent = done_bytes >= total_bytes ? 100 : 100 * done_bytes / total_bytes;
  const uint64_t grain = is_terminal_ ? 1 : 10;
  if (step == step_ && percent / grain == shown_percent_ / grain) return;
  if (step != step_) EndLine();
  step_ = step;
  shown_percent_ = percent;
  fmt::print(stderr, "{:<20}[{:<{}}] {:3}% of {} MB{}", step,
             std::string(kWidth * percent / 100, '#'), kWidth, percent, total_bytes >> 20,
             is_terminal_ ? '\r' : '\n');
}

void ProgressBar::EndLine() {
  if (is_terminal_ && !step_.empty()) fmt::print(stderr, "\n");
}

}  // namespace throngdb::inline cli_layer
