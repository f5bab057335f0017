// Turns bound queries into plan nodes. Each group of methods has a file of its own.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "planner/paths/block.h"

namespace throngdb::planner {

class Chooser {
 public:
  explicit Chooser(Workspace& work, std::span<const Value> parameters = {})
      : work_(work), estimator_(work, parameters) {}

  // queries.cpp
  // Puts the slots of the results in `columns`.
  PlanNode* PlanStatement(Query& statement, std::vector<Slot>& columns);

  // expressions.cpp
  // A copy that the executor can evaluate: constants are folded and subqueries planned.
  Expr* Simplify(Expr* expr);
  std::vector<Expr*> SimplifyAll(std::span<Expr* const> exprs);

  // writes.cpp
  ModifyNode* NewModify(TableWriter writer, std::vector<WriteAction> actions);

 private:
  // A query's targets on their way to their slots.
  struct Output {
    std::vector<Expr*> values;
    std::vector<Slot> slots;  // kNoSlot where any will do.
  };

  // expressions.cpp
  IndexKeys Simplify(IndexKeys index);
  Expr* SimplifyConnective(const Expr& expr);
  Expr* SimplifyCase(const Expr& expr);
  Expr* SimplifyCoalesce(const Expr& expr);
  Expr* SimplifyLet(const Expr& expr);
  Expr* SimplifyRowComparison(Expr& expr);
  Expr* SimplifySubquery(const Expr& expr);
  void PrepareHashing(Subquery& subquery, Expr* test);
  bool ReduceToExistence(Query& query);
  std::vector<SortKey> SimplifyKeys(std::vector<SortKey> keys);
  std::vector<Expr*> SimplifyConditions(std::span<Expr* const> conditions);

  // flatten.cpp
  Block& MakeBlock(Query& query);
  // `above` are conditions that every row of the result must pass. `nullable`: an outer join may
  // put nulls in place of the row.
  void AddQuery(Block& block, Query& query, std::vector<Expr*> above, bool nullable);
  void AddSource(Block& block, Source& source, const std::vector<Expr*>& above, bool nullable);
  void AddJoin(Block& block, Source& join, std::vector<Expr*> above, bool nullable);
  void AddConditions(Block& block, Expr* condition, bool nullable);
  bool AddSemiJoin(Block& block, Expr* condition, bool nullable);
  bool CanMerge(const Source& source, const Query& query, bool nullable);
  Slot PresenceOf(Source& item);
  void DefineColumns(const Source& source, const Query& query, bool nullable);
  // `whole` is the outermost block. `fixed` are equalities of a slot and a value that the enclosing
  // blocks demand.
  void Prepare(const Block& whole, Block& block, std::vector<Expr*> fixed);
  void PrepareRelation(const Block& whole, Relation& relation, std::span<Expr* const> conditions,
                       const std::vector<Expr*>& fixed);

  // sources.cpp
  TableAccess* NewAccess(const Source& source);
  PlanNode* PlanSource(Source& source);
  PlanNode* PlanSetOperation(Source& source);
  std::vector<const CtePlan*> PlanCtes(Query& query);

  // queries.cpp
  // The results go to `columns`. If that is empty, slots are chosen and put in it.
  PlanNode* PlanQuery(Query& query, std::vector<Slot>& columns);
  double RowsWanted(const LimitNode& limit);
  PlanNode* PlanSelect(Query& query, Output& output);
  PlanNode* PlanGrouping(Query& query, Block& block, Output& output);
  PlanNode* PlanExtremes(const Query& query, Block& block);
  PlanNode* PlanWindows(const Query& query, PlanNode* input, std::vector<Assignment> held);
  AggregateCall MakeAggregateCall(Expr& call);
  PlanNode* ExpandSets(PlanNode* input, Output& output, std::span<const size_t> targets);
  PlanNode* Compute(PlanNode* input, Output& output, std::span<const size_t> targets);
  PlanNode* PlanOrdering(const Query& query, PlanNode* input, Output& output, bool ordered,
                         bool locks);

  // writes.cpp
  PlanNode* PlanWrite(Query& query);
  WriteAction SimplifyAction(WriteAction action);
  std::vector<RecheckStep> RecheckOf(const Block& block);
  std::vector<RecheckStep> RecheckOfMatch(const Relation& padded);
  void AddRecheck(const Block& block, std::vector<RecheckStep>& steps, std::vector<Expr*>& tests);
  LockRowsNode* NewLockRows(const Block& block);

  Workspace& work_;
  Estimator estimator_;
  std::unordered_map<const Subquery*, Expr*> subqueries_;
  std::unordered_map<const Cte*, const CtePlan*> cte_plans_;
  std::unordered_map<const Cte*, const SetNode*> recursions_;
};

// The query of a subquery, of a view, or of a WITH query that is planned in place. Else null.
Query* InlineQueryOf(const Source& source);
bool IsInlined(const Workspace& work, const Cte& cte);

}  // namespace throngdb::planner
