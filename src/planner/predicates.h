// What can be read off a condition without running it.
#pragma once

#include <optional>
#include <span>

#include "planner/workspace.h"

namespace throngdb::planning {

// `left op right` by the Ordering that both sides share, with relabelling stripped from them.
struct Compared {
  Expr* left = nullptr;
  Comparison op = Comparison::kNone;
  Expr* right = nullptr;
  const Ordering* ordering = nullptr;

  Compared Flipped() const;
};

// A bare Boolean counts as compared with true, and its negation with false. Any other condition
// that is no such comparison gives nothing.
std::optional<Compared> AsComparison(Workspace& work, Expr* condition);

// Whether `predicate` is sure to be true wherever all of `known` are. False if in doubt.
bool Implies(Workspace& work, std::span<Expr* const> known, Expr* predicate);

}  // namespace throngdb::planning
