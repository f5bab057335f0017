#pragma once

#include <string>

#include "base/error.h"
#include "base/function_ref.h"

namespace throngdb {

// The SQLSTATE of the Error that `action` throws, or "" if it returns.
inline std::string SqlStateOf(FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    return error.diagnostic().sqlstate;
  }
  return "";
}

}  // namespace throngdb
