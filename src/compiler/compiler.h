// Turns statements into plans, by way of the parser, the binder and the planner.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "binder/options.h"
#include "planner/planner.h"
#include "planner/rewrite/rewrites.h"

namespace throngdb::inline compiler_layer {

// The fields without a comment are those of BindOptions.
struct PlanOptions {
  std::span<const Oid> parameter_types;
  bool infer_parameters = false;
  std::span<const int> literal_offsets;
  std::span<const Value> parameter_values;  // If given, the plan is made to suit these.
  bool internal = false;
  const StoredSql* stored = nullptr;  // A query to plan in place of the statement.
  bool binds_only = false;            // The plan is only to describe the result, and cannot run.
  Variables* variables = nullptr;
  const ast::Expr* assigned_part = nullptr;
  std::span<const TransitionTable> transition_tables;
  RewriteSet disabled_rewrites;  // For tests: the results are the same without them.
};

// For the statements of parser/ast_query.h. The plan does not refer to the tree.
std::unique_ptr<Plan> PlanStatement(PlanHost& host, const ast::Statement& statement,
                                    const PlanOptions& options = {});

// Parses one such statement, and plans it.
std::unique_ptr<Plan> PlanSql(PlanHost& host, std::string_view sql,
                              const PlanOptions& options = {});

// The query of a materialized view.
std::unique_ptr<Plan> PlanStoredQuery(PlanHost& host, const StoredSql& query);

// For COPY and table rewrites; takes no lock, and `table` need not be in the catalog yet. The plan
// has only `modify`, without an input: store the `given` columns in its new row, then run its one
// action, which assigns the defaults of the others.
std::unique_ptr<Plan> PlanTableWrite(PlanHost& host, const Table& table,
                                     std::span<const int> given);
// Likewise, for rows that come complete from a statement on an ancestor of the partition.
std::unique_ptr<Plan> PlanPartitionWrite(PlanHost& host, const Table& partition);

// Plans for a foreign key. The parameters are the key's values in the constraint's order, in the
// types of the table that they come from; kCascadeUpdate takes the old key and then the new one.
enum class ForeignKeyStep : uint8_t {
  kFindParent,  // From a child's key. Gives a row if there is one, locked FOR KEY SHARE.
  kFindChild,   // The rest are from a parent's key. Locks likewise.
  kFindKeyAgain,
  kCascadeDelete,
  kCascadeUpdate,
  kSetNullOnDelete,
  kSetNullOnUpdate,
  kSetDefaultOnDelete,
  kSetDefaultOnUpdate,
  kFindViolation,  // No parameters. Gives the key of one child row that breaks the constraint.
};
std::unique_ptr<Plan> PlanForeignKeyStep(PlanHost& host, const Constraint& foreign_key,
                                         ForeignKeyStep step);
// Gives the key of one child row whose parent is in `parents`, a table with the referenced columns.
std::unique_ptr<Plan> PlanSearchForChild(PlanHost& host, const Constraint& foreign_key,
                                         const Table& parents);

}  // namespace throngdb::inline compiler_layer
