#include "types/aggregates/user_aggregate.h"

#include <algorithm>

#include "types/core/support.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline types_layer {
namespace {

struct UserState {
  builtin::StateValue current;
  bool is_started;
};

Value InitialState(const Call& call) {
  const AggregateSteps& steps = *call.site.steps;
  if (!steps.initial_state) return Value::Null();
  return ConvertValue(Value::Bytes(*steps.initial_state), oid::kUnknown,
                      steps.step.site.result_type, kNoTypmod, call.context);
}

// The arguments after `given` are null.
Value RunStep(const AggregateSteps::Step& step, Value state, const Call& given) {
  const std::span<Value> arguments = given.arena().NewArray<Value>(step.site.argument_types.size());
  arguments[0] = state;
  std::ranges::copy(given.arguments, arguments.begin() + 1);
  if (step.function->strict && std::ranges::any_of(arguments, &Value::is_null))
    return Value::Null();
  return step.function->scalar({given.context, step.site, arguments});
}

void StepUserAggregate(void* bytes, Arena& state_arena, const Call& call) {
  UserState& state = *static_cast<UserState*>(bytes);
  const AggregateSteps& steps = *call.site.steps;
  const bool strict = steps.step.function->strict;
  if (strict && std::ranges::any_of(call.arguments, &Value::is_null)) return;
  Value next = call.size() > 0 ? call[0] : Value::Null();
  if (state.is_started || !strict || steps.initial_state)
    next = RunStep(steps.step, state.is_started ? state.current.value : InitialState(call), call);
  state.current.Set(next, state_arena);
  state.is_started = true;
}

Value FinishUserAggregate(const void* bytes, const Call& call) {
  const UserState& state = *static_cast<const UserState*>(bytes);
  const Value last = state.is_started ? state.current.value : InitialState(call);
  const AggregateSteps::Step& finish = call.site.steps->finish;
  return finish.function != nullptr ? RunStep(finish, last, call) : last;
}

}  // namespace

const Aggregate kUserAggregate = {sizeof(UserState), StepUserAggregate, FinishUserAggregate};

}  // namespace throngdb::inline types_layer
