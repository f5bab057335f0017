#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "routines/environment.h"
#include "routines/variables.h"

namespace throngdb::inline routines_layer {

// Plans and runs the SQL of one invocation.
class RoutineQueries {
 public:
  using Statement = plpgsql::Statement;
  using Sql = plpgsql::Sql;

  RoutineQueries(const RoutineEnvironment& environment, CompiledRoutine& compiled,
                 RoutineVariables& variables, Conversions& conversions, Arena& scratch)
      : environment_(environment),
        session_(environment.statement),
        compiled_(compiled),
        variables_(variables),
        conversions_(conversions),
        scratch_(scratch) {}

  // All statements read this one, and may not write. Null if each takes its own.
  const Snapshot* snapshot() const { return snapshot_; }
  void set_snapshot(const Snapshot* snapshot) { snapshot_ = snapshot; }
  // For the context of errors: the statement that was prepared last, until EndStatement.
  std::string_view running_sql() const { return running_sql_; }
  void EndStatement() { running_sql_ = {}; }

  // Null if it is not planned.
  std::shared_ptr<CachedPlan> PlanOf(const Sql& sql, bool binds_only = false);

  // The result may borrow from a variable.
  TypedValue Evaluate(const Sql& sql);
  Value EvaluateAs(const Sql& sql, Oid type) { return conversions_.Convert(Evaluate(sql), type); }
  // True if there is none.
  bool Holds(const Sql* condition);

  // For EXECUTE.
  std::vector<std::shared_ptr<Query>> ParseDynamic(const Statement& statement);
  std::vector<TypedValue> EvaluateArguments(const Statement& statement);

  // Gives the portal its query, its plan and its parameters. With `lasting`, those are copies.
  void Prepare(Portal& portal, const Sql& sql, bool lasting);
  void PrepareDynamic(Portal& portal, const std::shared_ptr<Query>& query,
                      std::span<const TypedValue> arguments);
  // Starts the statement's query, or if its text has several statements, runs all but the last.
  void Start(NestedStatement& nested, const Statement& statement, bool lasting = false,
             bool may_commit = false);
  // Passes on every row, and returns their number, or else the command's count.
  uint64_t Drain(NestedStatement& nested, FunctionRef<void(const TypedRow&)> sink);
  TypedRow NextRow(Portal& portal, const RowShape& shape, bool& found);

 private:
  PlanOptions OptionsFor(const Sql& sql);
  TypedValue PlanAndEvaluate(const Sql& sql);
  void StartPrepared(NestedStatement& nested, const PlanOptions& options, bool may_commit);
  StatementRunner& runner() const { return environment_.runner; }
  // Whether names mean what they did when the routine was compiled.
  bool IsInCompiledScope() {
    const uint64_t serial = session_.naming_serial();
    if (std::exchange(naming_serial_, serial) != serial)
      is_in_compiled_scope_ = runner().scope() == compiled_.scope;
    return is_in_compiled_scope_;
  }

  const RoutineEnvironment& environment_;
  StatementContext& session_;
  CompiledRoutine& compiled_;
  RoutineVariables& variables_;
  Conversions& conversions_;
  Arena& scratch_;
  const Snapshot* snapshot_ = nullptr;
  uint64_t naming_serial_ = 0;
  bool is_in_compiled_scope_ = false;  // As of that serial.
  std::string_view running_sql_;
  std::shared_ptr<const Script> dynamic_script_;  // Keeps that text alive.
};

std::span<const Field> FieldsOf(const RowShape& shape);
// Whether its plan writes rows.
bool Modifies(const Portal& portal);

}  // namespace throngdb::inline routines_layer
