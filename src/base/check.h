#pragma once

#include <string_view>

namespace throngdb {

// Logs the message and stops the process. For states in which going on could damage data.
[[noreturn]] void Panic(std::string_view message);

[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);

}  // namespace throngdb

// An invariant, checked in every build. Neither user input nor bytes from disk may trip one.
#define THRONG_CHECK(condition)                      \
  (__builtin_expect(static_cast<bool>(condition), 1) \
       ? void(0)                                     \
       : ::throngdb::CheckFailed(#condition, __FILE__, __LINE__))
