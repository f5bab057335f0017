#pragma once

#include "base/error.h"

namespace throngdb::binder {

// Runs `step`, and gives its error a position if it has none.
template <typename Step>
auto WithPosition(int offset, Step step) {
  try {
    return step();
  } catch (Error& error) {
    if (error.diagnostic().byte_offset < 0) error.diagnostic().byte_offset = offset;
    throw;
  }
}

}  // namespace throngdb::binder
