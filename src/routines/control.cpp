// Blocks, branches and loops.
#include "base/override.h"
#include "executor/expression/evaluate.h"
#include "executor/frame.h"
#include "executor/spill/row_store.h"
#include "routines/invocation.h"
#include "types/arrays/array.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {
namespace {

bool Catches(const plpgsql::Branch& handler, std::string_view state) {
  return std::ranges::any_of(handler.codes, [state](const std::string& code) {
    if (code.empty())
      return state != sqlstate::kQueryCanceled.code && state != sqlstate::kAssertFailure.code;
    return code == state || (code.ends_with("000") && state.starts_with(code.substr(0, 2)));
  });
}

}  // namespace

Invocation::Invocation(const RoutineEnvironment& environment,
                       std::shared_ptr<CompiledRoutine> compiled, std::span<const Field> columns,
                       bool may_commit)
    : environment_(environment),
      session_(environment.statement),
      context_(session_.context()),
      compiled_(std::move(compiled)),
      workspace_(environment.workspaces.Borrow()),
      memory_(environment.workspaces.Borrow()),
      conversions_(context_, scratch()),
      variables_(*compiled_, context_, conversions_, memory_->arena, scratch()),
      queries_(environment, *compiled_, variables_, conversions_, scratch()),
      results_(*compiled_, columns, context_, conversions_),
      may_commit_(may_commit) {}

Value Invocation::Run(RowStore* rows) {
  CheckStack();
  rows_ = rows;
  const Routine& routine = compiled_->routine;
  // A routine that is not volatile sees what its caller does.
  Snapshot own;
  if (routine.volatility != Volatility::kVolatile) {
    const Snapshot* callers =
        session_.running() != nullptr ? session_.running()->snapshot : nullptr;
    if (callers == nullptr) own = session_.transaction().BeginCommand();
    queries_.set_snapshot(callers != nullptr ? callers : &own);
  }
  const StatementContext::Running running(session_, nullptr, queries_.snapshot());
  const ArenaScope scope(context_, scratch());
  try {
    const Flow flow = Execute(compiled_->program.main);
    statement_ = nullptr;
    if (rows != nullptr || compiled_->is_sql()) return result_;
    if (!compiled_->outputs.empty())
      return results_.ResultOfOutputs(variables_.values(), scratch());
    if (routine.result == oid::kVoid) return Value::Int(0);
    if (flow == Flow::kReturn) return result_;
    throw Error(SqlState{"2F005"}, "control reached end of {} without RETURN",
                routine.result == oid::kTrigger ? "trigger procedure" : "function");
  } catch (Error& error) {
    Locate(error.diagnostic());
    throw;
  }
}

Invocation::Flow Invocation::Execute(const plpgsql::Statements& statements) {
  for (const Statement& statement : statements) {
    if (const Flow flow = Execute(statement); flow != Flow::kNext) return flow;
  }
  return Flow::kNext;
}

Invocation::Flow Invocation::Execute(const Statement& statement) {
  using enum Statement::Kind;
  CheckStack();
  YieldPoint();
  statement_ = &statement;
  scratch().Reset();
  context_.arena = &scratch();
  switch (statement.kind) {
    case kBlock:
      return RunBlock(statement);
    case kIf:
    case kCase:
      return Choose(statement);
    case kForRange:
      return LoopOverRange(statement);
    case kForQuery:
      return LoopOverQuery(statement);
    case kForCursor:
      return LoopOverCursor(statement);
    case kForEach:
      return LoopOverArray(statement);
    case kLoop:
      for (; queries_.Holds(statement.sql); scratch().Reset()) {
        if (const std::optional<Flow> outcome = Iterate(statement)) return *outcome;
      }
      break;
    case kExit:
    case kContinue:
      if (!queries_.Holds(statement.sql)) break;
      leaving_ = statement.label;
      return statement.kind == kExit ? Flow::kExit : Flow::kContinue;
    case kReturn:
      Return(statement);
      return Flow::kReturn;
    case kReturnNext:
      Return(statement);
      break;
    case kReturnQuery:
    case kResult:
      ReturnQuery(statement);
      break;
    case kAssign:
      variables_.Assign(statement.targets[0], queries_.Evaluate(*statement.sql));
      break;
    case kQuery:
    case kPerform:
      RunQuery(statement);
      break;
    case kRaise:
      Raise(statement);
      break;
    case kAssert:
      Assert(statement);
      break;
    case kDiagnostics:
      GetDiagnostics(statement);
      break;
    case kOpen:
      OpenCursor(statement);
      break;
    case kFetch:
      Fetch(statement);
      break;
    case kClose:
      environment_.portals.CloseCursor(CursorName(statement.variable));
      break;
    case kCommit:
    case kRollback:
      EndTransaction(statement);
      break;
    case kNothing:
      break;
  }
  return Flow::kNext;
}

void Invocation::Initialize(int variable) {
  const plpgsql::Variable& declared = variables_.VariableAt(variable);
  variables_.values()[variable] =
      declared.query != nullptr ? Value::Bytes(declared.name) : Value::Null();
  if (declared.initial != nullptr) {
    variables_.Assign({variable}, queries_.Evaluate(*declared.initial));
  } else if (variables_.TypeOf(variable).type >= kFirstUserOid) {
    conversions_.Convert({{}, oid::kUnknown},
                         variables_.TypeOf(variable).type);  // A domain may refuse the null.
  }
}

Invocation::Flow Invocation::RunBlock(const Statement& block) {
  for (const int variable : block.variables) Initialize(variable);
  const Flow flow = block.branches.empty() ? Execute(block.body) : RunGuarded(block);
  return flow == Flow::kExit && !leaving_.empty() && leaving_ == block.label ? Flow::kNext : flow;
}

Invocation::Flow Invocation::RunGuarded(const Statement& block) {
  std::unique_ptr<Diagnostic> caught;
  runner().BeginInnerBlock();
  try {
    const Override guarded(guarded_blocks_, guarded_blocks_ + 1);
    const Flow flow = Execute(block.body);
    runner().EndInnerBlock(/*keep=*/true);
    return flow;
  } catch (Error& error) {
    // The rollback may yield, which a fiber must not do while it handles an exception.
    caught = std::make_unique<Diagnostic>(std::move(error.diagnostic()));
  } catch (...) {
    runner().EndInnerBlock(/*keep=*/true);  // The session will roll back further than this.
    throw;
  }
  runner().EndInnerBlock(/*keep=*/false);
  const auto handler = std::ranges::find_if(
      block.branches, [&](const plpgsql::Branch& each) { return Catches(each, caught->sqlstate); });
  if (handler == block.branches.end() || runner().is_ending()) throw Error(std::move(*caught));

  Locate(*caught);
  is_located_ = false;
  variables_.Store(block.variable, Value::Bytes(caught->sqlstate));
  variables_.Store(block.variable + 1, Value::Bytes(caught->message));
  const Override<const Diagnostic*> handled(handled_, caught.get());
  return Execute(handler->body);
}

Invocation::Flow Invocation::Choose(const Statement& statement) {
  if (statement.sql != nullptr) {
    const TypedValue operand = queries_.Evaluate(*statement.sql);
    const Field field{"value", operand.type};
    variables_.AssignRow(statement.targets, {{&field, 1}, {&operand.value, 1}});
  }
  for (const plpgsql::Branch& branch : statement.branches) {
    if (queries_.Holds(branch.condition)) return Execute(branch.body);
  }
  if (statement.kind == Statement::Kind::kIf) return Flow::kNext;
  throw Error(sqlstate::kCaseNotFound, "case not found")
      .Hint("CASE statement is missing ELSE part.");
}

std::optional<Invocation::Flow> Invocation::Iterate(const Statement& loop) {
  YieldPoint();
  const Flow flow = Execute(loop.body);
  statement_ = &loop;
  if (flow == Flow::kNext) return std::nullopt;
  if (flow == Flow::kReturn || (!leaving_.empty() && leaving_ != loop.label)) return flow;
  return flow == Flow::kExit ? std::optional(Flow::kNext) : std::nullopt;
}

Invocation::Flow Invocation::LoopOverRange(const Statement& loop) {
  constexpr std::string_view kParts[] = {"lower bound", "upper bound", "BY value"};
  int64_t numbers[] = {0, 0, 1};
  for (size_t i = 0; i < loop.arguments.size(); ++i) {
    const Value number = queries_.EvaluateAs(*loop.arguments[i], oid::kInt4);
    if (number.is_null())
      throw Error(sqlstate::kNullValueNotAllowed, "{} of FOR loop cannot be null", kParts[i]);
    numbers[i] = number.AsInt();
  }
  const auto [first, last, step] = numbers;
  if (step <= 0)
    throw Error(sqlstate::kInvalidParameterValue, "BY value of FOR loop must be greater than zero");
  std::optional<Flow> outcome;
  bool has_run = false;
  for (int64_t number = first; !outcome && (loop.reverse ? number >= last : number <= last);
       number += loop.reverse ? -step : step) {
    variables_.values()[loop.variable] = Value::Int(number);
    has_run = true;
    outcome = Iterate(loop);
  }
  variables_.SetFound(has_run);
  return outcome.value_or(Flow::kNext);
}

Invocation::Flow Invocation::LoopOverArray(const Statement& loop) {
  const TypedValue source = queries_.Evaluate(*loop.sql);
  if (source.value.is_null())
    throw Error(sqlstate::kNullValueNotAllowed, "FOREACH expression must not be null");
  if (!conversions_.BaseTypeOf(source.type).is_array()) {
    throw Error(sqlstate::kDatatypeMismatch, "FOREACH expression must yield an array, not type {}",
                context_.TypeOf(source.type).sql_name);
  }
  const std::string bytes(source.value.AsBytes());
  const ArrayView array(Value::Bytes(bytes));
  if (loop.count > std::ssize(array.dimensions())) {
    throw Error(sqlstate::kArraySubscriptError,
                "slice dimension ({}) is out of the valid range 0..{}", loop.count,
                array.dimensions().size());
  }
  if (loop.targets[0].field.empty() &&
      conversions_.BaseTypeOf(variables_.TypeOf(loop.targets[0].variable).type).is_array() !=
          (loop.count > 0)) {
    throw Error(sqlstate::kDatatypeMismatch, "{}",
                loop.count > 0 ? "FOREACH ... SLICE loop variable must be of an array type"
                               : "FOREACH loop variable must not be of an array type");
  }
  const std::span<const Dimension> slice = array.dimensions().last(loop.count);
  size_t step = 1;
  for (const Dimension& dimension : slice) step *= dimension.length;

  std::optional<Flow> outcome;
  for (size_t first = 0; !outcome && first < array.size(); first += step) {
    scratch().Reset();
    if (loop.count > 0) {
      const std::span<Value> elements = scratch().NewArray<Value>(step);
      for (size_t i = 0; i < step; ++i) elements[i] = array[first + i];
      variables_.Assign(loop.targets[0], {array.Rebuild(elements, slice, scratch()),
                                          conversions_.BaseTypeOf(source.type).oid});
    } else if (loop.targets.size() == 1) {
      variables_.Assign(loop.targets[0], {array[first], array.element_type()});
    } else if (conversions_.BaseTypeOf(array.element_type()).is_row()) {
      variables_.AssignRow(loop.targets,
                           array[first].is_null() ? TypedRow() : conversions_.Expand(array[first]));
    } else {
      throw Error(sqlstate::kDatatypeMismatch,
                  "cannot assign non-composite value to a row variable");
    }
    outcome = Iterate(loop);
  }
  variables_.SetFound(array.size() > 0);
  return outcome.value_or(Flow::kNext);
}

void Invocation::EndTransaction(const Statement& statement) {
  const bool commits = statement.kind == Statement::Kind::kCommit;
  if (!may_commit_)
    throw Error(sqlstate::kInvalidTransactionTermination, "invalid transaction termination");
  if (guarded_blocks_ > 0) {
    throw Error(sqlstate::kInvalidTransactionTermination,
                "cannot {} while a subtransaction is active", commits ? "commit" : "roll back");
  }
  for (const Invocation* level = this; level != nullptr; level = level->caller) {
    if (level->writing_loops_ == 0) continue;
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "cannot perform transaction commands inside a cursor loop that is not read-only");
  }
  runner().RestartTransaction(commits, statement.chain);
}

}  // namespace throngdb::inline routines_layer
