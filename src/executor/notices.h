#pragma once

#include <cstdint>

#include "base/error.h"

namespace throngdb::inline executor_layer {

enum class NoticeLevel : uint8_t { kDebug, kLog, kInfo, kNotice, kWarning };

class NoticeSink {
 public:
  // It may park the fiber.
  virtual void SendNotice(NoticeLevel level, const Diagnostic& notice) = 0;

 protected:
  ~NoticeSink() = default;
};

}  // namespace throngdb::inline executor_layer
