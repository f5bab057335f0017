#pragma once

#include "commands/command_context.h"
#include "executor/forward.h"
#include "routines/environment.h"

namespace throngdb::inline routines_layer {

class Invocation;

}  // namespace throngdb::inline routines_layer

namespace throngdb::ast {
struct Do;
}  // namespace throngdb::ast

namespace throngdb::inline routines_layer {

// The ways into a routine: calls, triggers, CALL and DO. It keeps one context's call stack.
class RoutineRunner final : public RoutineCaller, public RoutineChecker {
 public:
  explicit RoutineRunner(const RoutineEnvironment& environment) : environment_(environment) {}

  Value CallRoutine(const Call& call) override;
  RowSource* CallSetRoutine(const Call& call) override;
  Value FireTrigger(const TriggerCall& call) override;
  void CheckRoutine(const Routine& routine) override;
  // The portal has the plan of a CALL, and is left with the procedure's outputs.
  void RunCall(Portal& portal, bool may_commit);
  void RunDo(const ast::Do& statement, bool may_commit);

  // Null if no routine is running.
  const Invocation* innermost() const { return innermost_; }
  int trigger_depth() const { return trigger_depth_; }

 private:
  // Runs `work` with the routine's role and settings.
  void Enter(const Routine& routine, FunctionRef<void()> work);
  // These give the result in the context's arena, or put a set in `rows`.
  Value RunInvocation(Invocation& invocation, RowStore* rows);
  Value Invoke(const Call& call, RowStore* rows, bool may_commit);

  StatementContext& session() const { return environment_.statement; }
  const CatalogView& catalog() const { return session().catalog(); }
  Context& context() const { return session().context(); }

  RoutineEnvironment environment_;
  Invocation* innermost_ = nullptr;
  int trigger_depth_ = 0;
};

}  // namespace throngdb::inline routines_layer
