// Turns statements into plans.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog_view.h"
#include "planner/plan.h"

namespace throngdb {

class TableStatistics;
class Variables;
struct Context;

namespace ast {
struct Expr;
struct Statement;
}  // namespace ast

// What planning needs of a session.
class PlanHost {
 public:
  virtual ~PlanHost() = default;

  virtual const CatalogView& catalog() = 0;
  virtual const SearchPath& search_path() = 0;
  // Its types must be those of catalog(). The planner lends it an arena of its own.
  virtual Context& context() = 0;
  // Locks a stored table or a view until the transaction ends. It may wait, and may move catalog()
  // to a newer version, in which case planning starts again.
  virtual void LockTable(const Table& table, PlanLockMode mode) = 0;
  virtual TableStatistics& statistics() = 0;
  // The CSN of the transaction's snapshot if it keeps one, or else Csn::kMax.
  virtual Csn snapshot_csn() = 0;
};

// A name for the rows of a trigger's transition table.
struct TransitionTable {
  std::string_view name;
  Oid row_type = 0;
  const Function* rows = nullptr;  // Takes nothing, and returns a set of that type.
};

struct PlanOptions {
  // Types declared for $1, $2, ...; 0 is inferred, and so are further ones if `infer_parameters`.
  std::span<const Oid> parameter_types;
  bool infer_parameters = false;
  // Ascending offsets of the literals that the plan cache lifted, as the syntax tree has them.
  // Plan::literals answers for each. Such a statement has no other parameters.
  std::span<const int> literal_offsets;
  // If given, the plan is made to suit these.
  std::span<const Value> parameter_values;
  // The server wrote the statement: it needs no privilege, and the search path does not apply.
  bool internal = false;
  const StoredSql* stored = nullptr;  // A query to plan in place of the statement.
  // The plan is only to describe the result, and cannot run. Nothing is computed for it.
  bool binds_only = false;
  // For a statement of a routine, which has no other parameters.
  Variables* variables = nullptr;
  // An element or a field of a variable. The query then gives the variable with that part replaced.
  const ast::Expr* assigned_part = nullptr;
  std::span<const TransitionTable> transition_tables;
};

// For the statements of parser/ast_query.h. The plan does not refer to the tree.
std::unique_ptr<Plan> PlanStatement(PlanHost& host, const ast::Statement& statement,
                                    const PlanOptions& options = {});

// Parses one such statement, and plans it.
std::unique_ptr<Plan> PlanSql(PlanHost& host, std::string_view sql,
                              const PlanOptions& options = {});

// The query of a materialized view.
std::unique_ptr<Plan> PlanStoredQuery(PlanHost& host, const StoredSql& query);

// Throws 42501 unless the role may run the plan.
void RequireAccess(const Plan& plan, Oid role);

// Whether its tables may have changed so much that the plan should be made again.
bool IsOutgrown(PlanHost& host, const Plan& plan);

// Whether the plan was made for values like these. One that was made for given values must not run
// with others unless this is true.
bool SuitsParameters(const Plan& plan, std::span<const Value> parameters);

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

// The lines of EXPLAIN. `measured` is empty, or has an element for each node id.
struct NodeMeasurement {
  uint64_t starts = 0;
  uint64_t rows = 0;
  double milliseconds = 0;
  uint64_t partitions = 0;  // How many a scan has opened.
};
std::vector<std::string> ExplainPlan(PlanHost& host, const Plan& plan, bool costs, bool timing,
                                     std::span<const NodeMeasurement> measured = {});

}  // namespace throngdb
