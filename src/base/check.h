#pragma once

#include <string_view>

namespace throngdb::inline base_layer {

// Logs the message and stops the process. For states in which going on could damage data.
[[noreturn]] void Panic(std::string_view message);

[[noreturn]] void CheckFailed(const char* condition, const char* file, int line);

}  // namespace throngdb::inline base_layer

// An invariant, checked in every build. Neither user input nor bytes from disk may trip one.
#define THRONG_CHECK(condition)                      \
  (__builtin_expect(static_cast<bool>(condition), 1) \
       ? void(0)                                     \
       : ::throngdb::CheckFailed(#condition, __FILE__, __LINE__))

// For one that costs too much to check in a release build, where the condition is not evaluated.
#ifdef NDEBUG
#define THRONG_DEBUG_CHECK(condition) (void(sizeof(static_cast<bool>(condition))))
#else
#define THRONG_DEBUG_CHECK(condition) THRONG_CHECK(condition)
#endif
