#pragma once

#include "binder/variables.h"
#include "routines/compiled_routine.h"
#include "routines/environment.h"

namespace throngdb {

class RowStore;

// One run of a routine's body. Each group of methods has a file of its own.
class Invocation final : private Variables {
 public:
  // `columns` are those of the result, if that is a record and they are known.
  Invocation(const RoutineEnvironment& environment, std::shared_ptr<CompiledRoutine> compiled,
             std::span<const Field> columns, bool may_commit);
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;

  // variables.cpp
  // The value has the variable's type, and its bytes outlive the invocation.
  void Lend(int variable, Value value) { values_[variable] = value; }

  // control.cpp
  // The result lives as long as the invocation. A set goes to `rows` instead.
  Value Run(RowStore* rows = nullptr);

  // queries.cpp
  // Throws what is wrong with the statements, as far as that shows without running them.
  void Check();

  const CompiledRoutine& compiled() const { return *compiled_; }
  Invocation* caller = nullptr;
  std::shared_ptr<const TransitionTables> transitions;

 private:
  using Statement = plpgsql::Statement;
  using Sql = plpgsql::Sql;

  enum class Flow : uint8_t { kNext, kExit, kContinue, kReturn };

  struct Typed {
    Value value;
    Oid type = oid::kNone;
    int32_t typmod = kNoTypmod;
  };
  struct Row {
    std::span<const Field> fields;
    std::span<const Value> values;
  };

  // variables.cpp
  std::optional<PlanVariable> Find(ast::Names names, bool has_star) override;
  // The variable for this field of NEW or OLD, if it is a system column.
  int FindSystemColumn(int row, std::string_view field) const;
  void Use(const PlanVariable& variable) override;
  plpgsql::NameConflict conflict() const override { return compiled_->program.conflict; }
  CachedPlan::RecordShape ShapeOf(int variable) const;
  bool HasShape(const CachedPlan::RecordShape& shape) const;
  Value Convert(const Typed& source, Oid type, int32_t typmod = kNoTypmod);
  // The fields of the result last until the next call.
  Row Expand(Value record);
  // A value for each of `to`. Extra ones are left out, and missing ones are null.
  std::span<Value> Fit(const Row& row, std::span<const Field> to);
  Value MakeRow(const Row& row, const Type& type);
  void Store(int variable, Value value);
  void Assign(const plpgsql::Target& target, const Typed& source);
  void AssignRow(std::span<const plpgsql::Target> targets, const Row& row);
  void Initialize(int variable);
  void SetFound(bool found) {
    if (compiled_->found != plpgsql::kNoVariable) values_[compiled_->found] = Value::Bool(found);
  }

  // queries.cpp
  PlanOptions OptionsFor(const Sql& sql);
  std::shared_ptr<CachedPlan> PlanOf(const Sql& sql, bool binds_only = false);
  // The result may borrow from a variable.
  Typed Evaluate(const Sql& sql);
  Typed PlanAndEvaluate(const Sql& sql);
  Value EvaluateAs(const Sql& sql, Oid type) { return Convert(Evaluate(sql), type); }
  bool Holds(const Sql* condition);
  // Gives the portal its query, its plan and its parameters. With `lasting`, those are copies.
  void Prepare(Portal& portal, const Sql& sql, bool lasting);
  void PrepareDynamic(Portal& portal, const std::shared_ptr<Query>& query,
                      std::span<const Typed> arguments);
  // Starts the statement's query, or if its text has several statements, runs all but the last.
  void Start(NestedStatement& nested, const Statement& statement, bool lasting = false);
  void StartPrepared(NestedStatement& nested, const Statement& statement,
                     const PlanOptions& options);
  // Passes on every row, and returns their number, or else the command's count.
  uint64_t Drain(NestedStatement& nested, FunctionRef<void(const Row&)> sink);
  void RunQuery(const Statement& statement);
  void ReadInto(NestedStatement& nested, const Statement& statement);
  std::vector<plpgsql::Target> OutputsOf(const Plan& call) const;
  std::vector<Typed> EvaluateArguments(const Statement& statement);
  std::vector<std::shared_ptr<Query>> ParseDynamic(const Statement& statement);
  Row NextRow(Portal& portal, const RowShape& shape, bool& found);
  static std::span<const Field> FieldsOf(const RowShape& shape);
  static bool Modifies(const Portal& portal);

  // cursors.cpp
  std::string CursorName(int variable);
  Portal& OpenCursor(const Statement& statement);
  void Fetch(const Statement& statement);
  Flow LoopOverRows(const Statement& loop, Portal& portal, const RowShape& shape);
  Flow LoopOverQuery(const Statement& loop);
  Flow LoopOverCursor(const Statement& loop);

  // results.cpp
  void Return(const Statement& statement);
  void ReturnQuery(const Statement& statement);
  Value ValueOfResult(const Typed& source);
  std::span<const Field> ResultFields() const;
  bool IsWholeResult(std::span<const Field> fields) const;
  // `shape` is null if the statement gives no rows.
  void CheckResultColumns(const RowShape* shape);
  // PL/pgSQL converts a scalar result, but not the columns of a row. Empty if they fit.
  std::string FindMismatch(std::span<const Field> given, std::span<const Field> wanted) const;
  Value ResultOf(const Row& row);
  Value ResultOfOutputs();

  // control.cpp
  Flow Execute(const plpgsql::Statements& statements);
  Flow Execute(const Statement& statement);
  Flow RunBlock(const Statement& block);
  Flow RunGuarded(const Statement& block);
  Flow Choose(const Statement& statement);
  // Runs the body once. Gives a value if the loop is over.
  std::optional<Flow> Iterate(const Statement& loop);
  Flow LoopOverRange(const Statement& loop);
  Flow LoopOverArray(const Statement& loop);
  void EndTransaction(const Statement& statement);

  // diagnostics.cpp
  std::string TextOf(const Typed& typed);
  std::string Place() const;
  // Adds the statement at fault to the error's context, unless that has been done.
  void Locate(Diagnostic& error);
  static std::string CallStack(const Invocation* innermost);
  void Raise(const Statement& statement);
  void Assert(const Statement& statement);
  void GetDiagnostics(const Statement& statement);

  const Type& BaseTypeOf(Oid type) const { return context_.types->BaseTypeOf(type); }
  const SlotType& TypeOf(int variable) const { return compiled_->variable_types[variable]; }
  const plpgsql::Variable& VariableAt(int variable) const {
    return compiled_->program.variables[variable];
  }
  bool is_sql() const { return compiled_->routine.language == Language::kSql; }
  StatementRunner& runner() const { return environment_.runner; }
  // Whether names mean what they did when the routine was compiled.
  bool IsInCompiledScope() {
    const uint64_t serial = session_.naming_serial();
    if (std::exchange(naming_serial_, serial) != serial)
      is_in_compiled_scope_ = runner().scope() == compiled_->scope;
    return is_in_compiled_scope_;
  }
  Arena& scratch() { return workspace_->arena; }

  const RoutineEnvironment& environment_;
  StatementContext& session_;
  Context& context_;
  std::shared_ptr<CompiledRoutine> compiled_;
  std::span<const Field> columns_;
  Pool<Workspace>::Loan workspace_;  // Its arena is emptied before each statement.
  Pool<Workspace>::Loan variables_;  // Its arena holds the next two, and lasts for the whole run.
  std::span<Value> values_;
  std::span<std::span<char>> storage_;  // Room for the bytes of those values that are not lent.
  std::vector<Field> expanded_;
  const Snapshot* snapshot_ = nullptr;  // Unless each statement takes its own.
  RowStore* rows_ = nullptr;
  Value result_;
  uint64_t row_count_ = 0;
  std::string_view leaving_;  // The label of the EXIT or CONTINUE that is under way.
  uint64_t naming_serial_ = 0;
  bool is_in_compiled_scope_ = false;  // As of that serial.
  bool may_commit_;
  int guarded_blocks_ = 0;
  int writing_loops_ = 0;  // Over the rows of a statement that is no plain query.
  const Diagnostic* handled_ = nullptr;

  // For the context of errors.
  const Statement* statement_ = nullptr;
  std::string_view running_sql_;
  std::shared_ptr<const Script> dynamic_script_;
  bool is_located_ = false;

  // While a statement is planned.
  const plpgsql::Name* scope_ = nullptr;
  std::vector<int> used_;
};

}  // namespace throngdb
