#include "routines/routine_runner.h"

#include <algorithm>
#include <optional>

#include "base/override.h"
#include "executor/ctid.h"
#include "executor/frame.h"
#include "executor/spill/row_store.h"
#include "parser/ast_routine.h"
#include "routines/invocation.h"
#include "routines/row_sets.h"
#include "types/arrays/array.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {
namespace {

const Routine& RoutineOf(const CatalogView& catalog, Oid oid) {
  if (const auto* routine = catalog.Find<Routine>(oid)) return *routine;
  throw Error(sqlstate::kUndefinedFunction, "function with OID {} does not exist", oid);
}

bool HasPolymorphicParameter(const Routine& routine) {
  return std::ranges::any_of(routine.parameters, [](const RoutineParameter& parameter) {
    return IsPolymorphic(parameter.type);
  });
}

RoutineTypes TypesIn(const Call& call, const Routine& routine) {
  RoutineTypes types{.result = call.site.result_type, .collation = call.site.collation};
  if (!HasPolymorphicParameter(routine)) return types;
  size_t argument = 0;
  size_t column = 0;
  for (const RoutineParameter& parameter : routine.parameters) {
    Oid type =
        routine.IsPassed(parameter) ? call.site.argument_types[argument++] : call.site.result_type;
    if (parameter.is_output() && !call.site.result_columns.empty() &&
        !routine.function.columns.empty())
      type = call.site.result_columns[column++].type;
    if (parameter.mode == ParameterMode::kVariadic && !call.site.variadic_array)
      type = call.context.TypeOf(type).array;
    if (type == oid::kNone)
      throw Error(sqlstate::kUndefinedObject,
                  "could not find array type for the variadic arguments");
    types.parameters.push_back(IsPolymorphic(parameter.type) ? type : parameter.type);
  }
  return types;
}

}  // namespace

void RoutineRunner::Enter(const Routine& routine, FunctionRef<void()> work) {
  std::optional<ActingAs> definer;
  if (routine.security_definer) definer.emplace(session(), routine.owner);
  if (routine.settings.empty()) return work();
  environment_.runner.RunWithSettings(routine, work);
}

Value RoutineRunner::RunInvocation(Invocation& invocation, RowStore* rows) {
  invocation.caller = innermost_;
  const Override innermost(innermost_, &invocation);
  const Value result = invocation.Run(rows);
  return context().arena->Copy(result);
}

Value RoutineRunner::Invoke(const Call& call, RowStore* rows, bool may_commit) {
  const Routine& routine = RoutineOf(catalog(), call.site.routine);
  std::span<const Value> arguments = call.arguments;
  if (routine.function.variadic && !call.site.variadic_array) {
    const std::span<Value> packed =
        call.arena().NewArray<Value>(routine.function.parameters.size());
    const size_t fixed = packed.size() - 1;
    std::ranges::copy(arguments.first(fixed), packed.begin());
    packed[fixed] = MakeArray(call.TypeOf(fixed), arguments.subspan(fixed), call.arena());
    arguments = packed;
  }
  if (routine.strict && std::ranges::any_of(arguments, &Value::is_null)) return Value::Null();

  Value result;
  may_commit = may_commit && !routine.security_definer && routine.settings.empty() &&
               routine.language == Language::kPlpgsql;
  Enter(routine, [&] {
    const Routine& newest = RoutineOf(catalog(), call.site.routine);
    Invocation invocation(environment_,
                          environment_.cache.Get(session(), environment_.runner.scope(), newest,
                                                 TypesIn(call, newest)),
                          call.site.result_columns, may_commit);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (const int variable = invocation.compiled().arguments[i]; variable != plpgsql::kNoVariable)
        invocation.Lend(variable, arguments[i]);
    }
    result = RunInvocation(invocation, rows);
  });
  return result;
}

Value RoutineRunner::CallRoutine(const Call& call) {
  if (call.site.result_type == oid::kTrigger)
    throw Error(sqlstate::kFeatureNotSupported, "trigger functions can only be called as triggers");
  return Invoke(call, nullptr, /*may_commit=*/false);
}

RowSource* RoutineRunner::CallSetRoutine(const Call& call) {
  auto rows = std::make_shared<RowStore>(session().spill_space());
  Invoke(call, rows.get(), /*may_commit=*/false);
  return call.arena().New<StoredSet>(std::move(rows));
}

Value RoutineRunner::FireTrigger(const TriggerCall& call) {
  const Trigger& trigger = call.trigger;
  const Override deeper(trigger_depth_, trigger_depth_ + 1);
  Value result;
  Enter(RoutineOf(catalog(), trigger.function), [&] {
    const auto& table = catalog().Get<Table>(trigger.table);
    Invocation invocation(environment_,
                          environment_.cache.Get(session(), environment_.runner.scope(),
                                                 RoutineOf(catalog(), trigger.function),
                                                 {.result = table.row_type,
                                                  .old_table = trigger.old_table,
                                                  .new_table = trigger.new_table}),
                          {}, /*may_commit=*/false);
    invocation.transitions = call.transitions;
    Arena& arena = *context().arena;
    const std::span<Value> arguments = arena.NewArray<Value>(trigger.arguments.size());
    std::ranges::transform(trigger.arguments, arguments.begin(), Value::Bytes);
    // A new row has no place until it is written.
    const bool is_written = trigger.timing == TriggerTiming::kAfter;
    const auto place = [&](Value row, bool is_stored) {
      constexpr RowId kNowhere = MakeRowId(PageNo{UINT32_MAX}, 0);
      if (row.is_null()) return row;
      return is_stored ? CtidOf(call.row) : Value::Int(static_cast<int64_t>(kNowhere));
    };
    const auto holder = [&](Value row, bool is_stored) {
      return row.is_null() ? row : Value::Int(is_stored ? table.oid : oid::kNone);
    };
    const Value given[] = {call.new_row,
                           call.old_row,
                           Value::Bytes(trigger.name),
                           Value::Bytes(NameOf(trigger.timing)),
                           Value::Bytes(trigger.per_row ? "ROW" : "STATEMENT"),
                           Value::Bytes(NameOf(call.event)),
                           Value::Int(table.oid),
                           Value::Bytes(table.name),
                           Value::Bytes(table.name),
                           Value::Bytes(catalog().SchemaName(table)),
                           Value::Int(std::ssize(arguments)),
                           arguments.empty()
                               ? Value::Null()
                               : MakeArray(BuiltinType(oid::kText), arguments, arena, /*lower=*/0),
                           place(call.new_row, is_written),
                           place(call.old_row, !table.is_view()),
                           holder(call.new_row, is_written),
                           holder(call.old_row, !table.is_view())};
    static_assert(std::size(given) == std::size(kTriggerVariables));
    int variable = invocation.compiled().found;
    for (const Value value : given) invocation.Lend(++variable, value);
    result = RunInvocation(invocation, nullptr);
  });
  return result;
}

void RoutineRunner::CheckRoutine(const Routine& routine) {
  if (!environment_.settings.checks_routines) return;
  RoutineTypes types{.result = routine.result == oid::kTrigger ? oid::kRecord : routine.result};
  if (HasPolymorphicParameter(routine)) {
    for (const RoutineParameter& parameter : routine.parameters)
      types.parameters.push_back(SampleType(parameter.type));
    types.result = SampleType(types.result);
  }
  try {
    Enter(routine, [&] {
      const auto compiled = std::make_shared<CompiledRoutine>(session(), routine, types);
      Invocation(environment_, compiled, routine.function.columns, /*may_commit=*/false).Check();
    });
  } catch (Error& error) {
    error.diagnostic().byte_offset = -1;
    throw;
  }
}

void RoutineRunner::RunCall(Portal& portal, bool may_commit) {
  const Plan& plan = *portal.plan->plan;
  const Pool<Workspace>::Loan own = environment_.workspaces.Borrow();
  Arena& arena = own->arena;
  const ArenaScope scope(context(), arena);
  const std::span<Value> arguments = arena.NewArray<Value>(plan.columns.size());
  portal.Start(session());
  portal.state = Portal::State::kRunning;
  Execution& execution = *portal.workspace->execution;
  execution.Next();
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = arena.Copy(execution.row()[i]);
  portal.Abandon();  // Its snapshot must not outlast a COMMIT.

  const Value outputs = Invoke({context(), *plan.call->site, arguments}, nullptr, may_commit);
  portal.state = Portal::State::kDone;
  if (!portal.plan->returns_rows) return;
  const std::span<Value> row = arena.NewArray<Value>(portal.plan->shape.fields.size());
  for (size_t i = 0; !outputs.is_null() && i < row.size(); ++i) row[i] = RecordView(outputs)[i];
  portal.Fill(session(), [&](RowSink sink) { sink(row); });
}

void RoutineRunner::RunDo(const ast::Do& statement, bool may_commit) {
  if (LanguageNamed(statement.language) != Language::kPlpgsql) {
    throw Error(sqlstate::kFeatureNotSupported,
                "language \"{}\" does not support inline code execution", statement.language);
  }
  Routine block;
  block.name = "inline_code_block";
  block.language = Language::kPlpgsql;
  block.body = statement.body;
  session().catalog_session().Refresh();
  auto compiled =
      std::make_shared<CompiledRoutine>(session(), block, RoutineTypes{.result = oid::kVoid});
  compiled->scope = environment_.runner.scope();
  Invocation invocation(environment_, std::move(compiled), {}, may_commit);
  RunInvocation(invocation, nullptr);
}

}  // namespace throngdb::inline routines_layer
