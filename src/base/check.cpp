#include "base/check.h"

#include <cstdlib>

#include "base/log.h"

namespace throngdb::inline base_layer {

void Panic(std::string_view message) {
  Log(LogLevel::kFatal, "{}", message);
  std::abort();
}

void CheckFailed(const char* condition, const char* file, int line) {
  Panic(fmt::format("{}:{}: invariant broken: {}", file, line, condition));
}

}  // namespace throngdb::inline base_layer
