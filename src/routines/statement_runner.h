#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "catalog/routine.h"
#include "compiler/compiler.h"
#include "executor/portal/portal.h"

namespace throngdb::inline routines_layer {

// A statement that a routine runs.
struct NestedStatement {
  Portal portal;  // Given its query, and its plan and parameters if it is planned.
  const RowShape* shape = nullptr;  // If there are rows to read from the portal.
  uint64_t count = 0;               // Otherwise, how many it has dealt with.
  RowShape own_shape;
};

// All that a routine asks of whoever called it: to plan and run its statements, in that caller's
// transaction. A plan comes with its tables locked.
class StatementRunner {
 public:
  // What names mean now. It changes only with StatementContext::naming_serial.
  virtual NameScope scope() = 0;
  // The statements of EXECUTE's text.
  virtual std::vector<std::shared_ptr<Query>> Parse(std::string_view sql) = 0;
  // For a statement that reads variables. `fits` tells whether a plan suits them as they are now,
  // and `describe` notes in a new plan what `fits` will need to know.
  virtual std::shared_ptr<CachedPlan> PlanWithVariables(
      Query& query, const PlanOptions& options, FunctionRef<bool(const CachedPlan&)> fits,
      FunctionRef<void(CachedPlan&)> describe) = 0;
  // For EXECUTE ... USING.
  virtual std::shared_ptr<CachedPlan> PlanWithArguments(const std::shared_ptr<Query>& query,
                                                        std::span<const Oid> types,
                                                        std::span<const Value> values) = 0;
  // Starts a statement of any kind, and finishes it unless it has rows. `options` are for the query
  // of CREATE TABLE AS. Without a snapshot, it takes one.
  virtual void Start(NestedStatement& statement, const PlanOptions& options,
                     const Snapshot* snapshot, bool may_commit) = 0;

  // An inner block is a savepoint that no statement can name.
  virtual void BeginInnerBlock() = 0;
  virtual void EndInnerBlock(bool keep) = 0;
  // Ends the transaction, and begins the next.
  virtual void RestartTransaction(bool commit, bool chain) = 0;
  // Runs `work` under the routine's SET clauses.
  virtual void RunWithSettings(const Routine& routine, FunctionRef<void()> work) = 0;
  // The caller has been told to end, so no routine may catch the error.
  virtual bool is_ending() const = 0;

 protected:
  ~StatementRunner() = default;
};

}  // namespace throngdb::inline routines_layer
