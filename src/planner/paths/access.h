// Chooses how to read one table.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/statistics/estimator.h"

namespace throngdb::planner {

class TableAccess {
 public:
  // `indexes` are those that the plan may use, over the slots of `source`.
  TableAccess(Workspace& work, Estimator& estimator, const Source& source,
              std::vector<IndexKeys> indexes, std::vector<IndexKeys> partition_keys);

  // The cheapest scan that applies all of the conditions. Whatever else they read has its value
  // when the scan starts.
  PlanNode* Cheapest(std::span<Expr* const> conditions);
  // The cheapest such scan whose rows come in this order, or null.
  PlanNode* Ordered(std::span<Expr* const> conditions, std::span<const SortKey> order);

 private:
  // What a condition says about an expression of this table, in a form that an index can use.
  struct Term {
    enum class Kind : uint8_t { kEqual, kIsNull, kAnyOf, kLower, kUpper };

    Kind kind = Kind::kEqual;
    Expr* condition = nullptr;
    Expr* key = nullptr;
    const Ordering* ordering = nullptr;
    Expr* value = nullptr;
    bool inclusive = false;
    bool exact = true;  // It says all that the condition does.
    ValueOrder order;   // Of a bound.
  };
  using Terms = std::vector<Term>;

  struct Path {
    std::vector<IndexProbe> probes;
    Expr* row_id = nullptr;
    std::vector<Expr*> settled;  // Conditions that need no further test.
    double rows = 0;             // That it fetches.
    double cost = 0;
  };

  bool ReadsTable(Expr* expr) const;
  Terms TermsOf(std::span<Expr* const> conditions);
  void AddTerm(Term term, Terms& terms) const;
  void AddComparison(Expr* condition, Expr* comparison, Terms& terms);
  void AddLike(Expr* condition, Terms& terms);
  const Term* FindTerm(const Terms& terms, Term::Kind kind, const IndexKeys& index, size_t column);

  std::optional<Path> Probe(const IndexKeys& index, std::span<Expr* const> conditions,
                            const Terms& terms);
  std::optional<Path> Search(const IndexKeys& index, std::span<Expr* const> conditions);
  std::optional<Path> BestProbe(std::span<const IndexKeys> indexes,
                                std::span<Expr* const> conditions);
  std::vector<Pruning> Prune(std::span<Expr* const> conditions);
  PlanNode* MakePartitionScan(std::span<Expr* const> conditions);
  void ConsiderIndexes(Path& best, std::span<Expr* const> conditions, double share, double tables);
  std::optional<Path> UnionOfProbes(std::span<const IndexKeys> indexes, Expr* alternatives,
                                    std::span<Expr* const> conditions);
  bool GivesOrder(const IndexProbe& probe, const Terms& terms, std::span<const SortKey> order,
                  std::span<Expr* const> conditions);
  PlanNode* MakeScan(Path path, std::span<Expr* const> conditions);
  PlanNode* MakeComputedScan(std::span<Expr* const> conditions);

  Workspace& work_;
  Estimator& estimator_;
  const Source& source_;
  std::vector<IndexKeys> indexes_;
  std::vector<IndexKeys> partition_keys_;
  double table_rows_;
};

}  // namespace throngdb::planner
