// Runs an aggregate that a user has made of functions.
#pragma once

#include <optional>
#include <string_view>

#include "types/core/function.h"

namespace throngdb::inline types_layer {

struct AggregateSteps {
  struct Step {
    const Function* function = nullptr;  // Scalar.
    CallSite site;
  };

  Step step;    // From the state and a row's arguments, to the next state.
  Step finish;  // From the state to the result. Without a function, the state is the result.
  // Without one the state starts as null, or for a strict `step`, as the first argument it gets.
  std::optional<std::string_view> initial_state;
};

// Its calls must have `CallSite::steps`, and must not be strict.
extern const Aggregate kUserAggregate;

}  // namespace throngdb::inline types_layer
