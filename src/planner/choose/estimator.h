// Guesses how many rows there are, and how many of them pass a condition.
#pragma once

#include <span>

#include "planner/workspace.h"

namespace throngdb::planning {

// Smaller tables are planned as if they had this many rows, since they may be about to grow.
inline constexpr uint64_t kMinAssumedRows = 100;

// How many elements an array is taken to have.
double ElementsOf(const Expr& array);

class Estimator {
 public:
  explicit Estimator(Workspace& work) : work_(work) {}

  double RowsOf(const Table& table);
  double Selectivity(Expr* condition);
  double Selectivity(std::span<Expr* const> conditions);
  double DistinctValues(Expr* expr);
  double Groups(std::span<Expr* const> keys, double rows);

 private:
  Workspace& work_;
};

}  // namespace throngdb::planning
