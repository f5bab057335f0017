#include "table/undo/undo_record.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace throngdb::inline table_layer {

Delta Delta::Between(std::string_view before, std::string_view after) {
  constexpr size_t kStep = sizeof(uint64_t);
  const size_t shorter = std::min(before.size(), after.size());
  size_t prefix = 0;
  while (prefix + kStep <= shorter &&
         Load<uint64_t>(&before[prefix]) == Load<uint64_t>(&after[prefix])) {
    prefix += kStep;
  }
  while (prefix < shorter && before[prefix] == after[prefix]) ++prefix;

  const char* before_end = before.data() + before.size();
  const char* after_end = after.data() + after.size();
  size_t suffix = 0;
  while (prefix + suffix + kStep <= shorter && Load<uint64_t>(before_end - suffix - kStep) ==
                                                   Load<uint64_t>(after_end - suffix - kStep)) {
    suffix += kStep;
  }
  while (prefix + suffix < shorter && *(before_end - suffix - 1) == *(after_end - suffix - 1)) {
    ++suffix;
  }
  return {prefix, suffix, before.substr(prefix, before.size() - prefix - suffix)};
}

void Delta::Restore(char* payload, size_t bytes) const {
  if (same_prefix + same_suffix > bytes || restored_bytes() > kMaxPayloadBytes) {
    throw Error(sqlstate::kDataCorrupted, "an undo record does not fit its row");
  }
  std::memmove(payload + same_prefix + old_middle.size(), payload + bytes - same_suffix,
               same_suffix);
  std::copy(old_middle.begin(), old_middle.end(), payload + same_prefix);
}

}  // namespace throngdb::inline table_layer
