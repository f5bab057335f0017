#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throngdb::inline cli_layer {

// Shows progress on standard error: in place on a terminal, and otherwise a line for each tenth.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { EndLine(); }

  void Show(std::string_view step, uint64_t done_bytes, uint64_t total_bytes);

 private:
  void EndLine();

  bool is_terminal_;
  std::string step_;
  uint64_t shown_percent_ = 0;
};

}  // namespace throngdb::inline cli_layer
