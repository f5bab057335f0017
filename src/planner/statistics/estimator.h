// Guesses how many rows there are, and how many of them pass a condition. It notes in the plan what
// the guesses rest on.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>

#include "planner/workspace.h"

namespace throngdb::planner {

// How many elements an array is taken to have.
double ElementsOf(const Expr& array);

class Estimator {
 public:
  // `parameters` are the values to plan for, if they are known.
  Estimator(Workspace& work, std::span<const Value> parameters)
      : work_(work), parameters_(parameters) {}

  double RowsOf(const Table& table);
  double Selectivity(Expr* condition);
  double Selectivity(std::span<Expr* const> conditions);
  double Groups(std::span<Expr* const> keys, double rows);
  // The value of LIMIT or OFFSET.
  double Count(Expr* count);
  // Whether a parameter is null, if that is known. The plan then holds only while it stays so.
  std::optional<bool> IsNull(const Expr& parameter);

 private:
  struct TableColumn {
    const Table* table = nullptr;  // Null if the expression is no such thing.
    int position = 0;
  };

  TableColumn ColumnOf(Expr* expr) const;
  std::shared_ptr<const Distribution> DistributionOf(TableColumn column);
  double DistinctValues(Expr* expr);
  double NullShare(Expr* expr);
  double Share(Expr* key, const Ordering* ordering, Guess guess, double otherwise);
  double EqualShare(const Compared& compared);
  double RangeShare(const Compared& one, const Compared* other);
  std::optional<Compared> AgainstColumn(Expr* condition);
  double Estimate(Expr* condition);

  Workspace& work_;
  std::span<const Value> parameters_;
  std::unordered_map<const Table*, double> rows_;
  std::unordered_map<const Expr*, double> selectivities_;
};

}  // namespace throngdb::planner
