// What can be read off a condition without running it.
#pragma once

#include <optional>
#include <span>

#include "binder/tree/workspace.h"
#include "types/core/value_order.h"

namespace throngdb::binder {

// `left op right` in an order that both sides share, with relabelling stripped from them.
struct Compared {
  Expr* left = nullptr;
  Comparison op = Comparison::kNone;
  Expr* right = nullptr;
  ValueOrder order;  // Plain for an equality, which holds under every collation.

  bool is_equality() const { return op == Comparison::kEqual || op == Comparison::kNotEqual; }
  Compared Flipped() const;
};

// A bare Boolean counts as compared with true, and its negation with false. Any other condition
// that is no such comparison gives nothing.
std::optional<Compared> AsComparison(Workspace& work, Expr* condition);

// Whether `predicate` is sure to be true wherever all of `known` are. False if in doubt.
bool Implies(Workspace& work, std::span<Expr* const> known, Expr* predicate);

}  // namespace throngdb::binder
