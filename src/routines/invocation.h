#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "executor/forward.h"
#include "routines/queries.h"
#include "routines/results.h"

namespace throngdb::inline routines_layer {

// One run of a routine's body: it walks the statements of the program.
class Invocation {
 public:
  // `columns` are those of the result, if that is a record and they are known.
  Invocation(const RoutineEnvironment& environment, std::shared_ptr<CompiledRoutine> compiled,
             std::span<const Field> columns, bool may_commit);
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;

  // The value has the variable's type, and its bytes outlive the invocation.
  void Lend(int variable, Value value) { variables_.values()[variable] = value; }
  // The result lives as long as the invocation. A set goes to `rows` instead.
  Value Run(RowStore* rows = nullptr);
  // Throws what is wrong with the statements, as far as that shows without running them.
  void Check();

  const CompiledRoutine& compiled() const { return *compiled_; }
  Invocation* caller = nullptr;
  std::shared_ptr<const TransitionTables> transitions;

 private:
  using Statement = plpgsql::Statement;
  using Sql = plpgsql::Sql;

  enum class Flow : uint8_t { kNext, kExit, kContinue, kReturn };

  // control.cpp
  Flow Execute(const plpgsql::Statements& statements);
  Flow Execute(const Statement& statement);
  void Initialize(int variable);
  Flow RunBlock(const Statement& block);
  Flow RunGuarded(const Statement& block);
  Flow Choose(const Statement& statement);
  // Runs the body once. Gives a value if the loop is over.
  std::optional<Flow> Iterate(const Statement& loop);
  Flow LoopOverRange(const Statement& loop);
  Flow LoopOverArray(const Statement& loop);
  void EndTransaction(const Statement& statement);

  // statements.cpp
  void RunQuery(const Statement& statement);
  void ReadInto(NestedStatement& nested, const Statement& statement);
  std::vector<plpgsql::Target> OutputsOf(const Plan& call) const;
  void Return(const Statement& statement);
  void ReturnQuery(const Statement& statement);

  // cursors.cpp
  std::string CursorName(int variable);
  Portal& OpenCursor(const Statement& statement);
  void Fetch(const Statement& statement);
  Flow LoopOverRows(const Statement& loop, Portal& portal, const RowShape& shape);
  Flow LoopOverQuery(const Statement& loop);
  Flow LoopOverCursor(const Statement& loop);

  // diagnostics.cpp
  std::string TextOf(const TypedValue& typed);
  std::string Place() const;
  // Adds the statement at fault to the error's context, unless that has been done.
  void Locate(Diagnostic& error);
  static std::string CallStack(const Invocation* innermost);
  void Raise(const Statement& statement);
  void Assert(const Statement& statement);
  void GetDiagnostics(const Statement& statement);

  StatementRunner& runner() const { return environment_.runner; }
  Arena& scratch() { return workspace_->arena; }

  const RoutineEnvironment& environment_;
  StatementContext& session_;
  Context& context_;
  std::shared_ptr<CompiledRoutine> compiled_;
  Pool<Workspace>::Loan workspace_;  // Its arena is emptied before each statement.
  Pool<Workspace>::Loan memory_;     // Its arena holds the variables.
  Conversions conversions_;
  RoutineVariables variables_;
  RoutineQueries queries_;
  RoutineResults results_;

  RowStore* rows_ = nullptr;
  Value result_;
  uint64_t row_count_ = 0;
  std::string_view leaving_;  // The label of the EXIT or CONTINUE that is under way.
  bool may_commit_;
  int guarded_blocks_ = 0;
  int writing_loops_ = 0;  // Over the rows of a statement that is no plain query.
  const Diagnostic* handled_ = nullptr;

  // For the context of errors.
  const Statement* statement_ = nullptr;
  bool is_located_ = false;
};

}  // namespace throngdb::inline routines_layer
