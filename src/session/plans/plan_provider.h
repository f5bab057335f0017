#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "executor/statement_context.h"
#include "session/plans/plan_cache.h"
#include "session/statements/prepared_statements.h"

namespace throngdb::inline session_layer {

// Gives one session plans that hold for its catalog version and search path, from the worker's
// cache where it can. A plan comes with its tables locked, so a transaction must be open.
class PlanProvider {
 public:
  PlanProvider(StatementContext& session, PlanCache& cache) : session_(session), cache_(cache) {}

  NameScope scope() {
    UpdateScope();
    return scope_;
  }

  // For a statement with no parameters, which is run once.
  std::shared_ptr<CachedPlan> PlanOnce(const Query& query);

  // Gives the statement its plan, or else the types of its parameters.
  void Prepare(PreparedStatement& statement, std::span<const Oid> parameter_types);

  // Types that are 0 or missing are inferred.
  std::shared_ptr<CachedPlan> PlanWithParameters(Query& query, std::span<const Oid> declared_types);

  // The types of a query's parameters, for a command that plans it only when it runs.
  std::vector<Oid> InferParameters(const ast::Statement& query,
                                   std::span<const Oid> declared_types);

  // Plans again if need be. Throws 0A000 if the result's columns have changed.
  const std::shared_ptr<CachedPlan>& Revalidate(PreparedStatement& statement);

  // The statement's plan, after changing it for a better one if it does not suit these values.
  const std::shared_ptr<CachedPlan>& Refine(PreparedStatement& statement,
                                            std::span<const Value> values);
  // Another plan of the query that takes the same parameters as `like`, and suits these. Or null.
  std::shared_ptr<CachedPlan> FindSuited(const Query& query, const CachedPlan& like,
                                         std::span<const Value> values);

  // `pattern` is the query of any text with the same lifted key. Null if no plan of it fits.
  std::shared_ptr<CachedPlan> FindLifted(const Query& pattern, std::span<const Literal> literals);
  // `literals` are those of `tree`.
  std::shared_ptr<CachedPlan> PlanLifted(Query& pattern, const ast::Statement& tree,
                                         std::span<const Literal> literals);

  // For a statement of a routine. `fits` tells whether a plan suits the variables as they are now,
  // and `describe` notes in a new plan what `fits` will need to know.
  std::shared_ptr<CachedPlan> PlanInRoutine(Query& query, const PlanOptions& options,
                                            FunctionRef<bool(const CachedPlan&)> fits,
                                            FunctionRef<void(CachedPlan&)> describe);

  // Locks the plan's tables, and tells whether it still holds.
  bool TryUse(CachedPlan& cached);

 private:
  void UpdateScope() {
    if (naming_serial_ != session_.naming_serial()) FindScope();
  }
  void FindScope();
  void CatchUp();
  static const std::shared_ptr<CachedPlan>& Replace(PreparedStatement& statement,
                                                    std::shared_ptr<CachedPlan> fresh);
  std::shared_ptr<CachedPlan> MakeWithParameters(Query& query, std::span<const Oid> declared_types,
                                                 std::span<const Value> values);
  template <typename Arguments>
  std::shared_ptr<CachedPlan> Find(const Query& query, Arguments arguments);
  std::shared_ptr<CachedPlan> Make(const ast::Statement& tree, const PlanOptions& options);

  StatementContext& session_;
  PlanCache& cache_;
  NameScope scope_;
  uint64_t naming_serial_ = 0;  // The context's, when `scope_` was worked out.
};

}  // namespace throngdb::inline session_layer
