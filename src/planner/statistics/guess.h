#pragma once

#include <memory>
#include <optional>
#include <span>

#include "binder/tree/expr.h"

namespace throngdb::planner {

class Distribution;

// An estimate of rows that depends on values which may differ with each execution.
struct Guess {
  enum class Kind : uint8_t {
    kEqual,   // To `first`.
    kAnyOf,   // The elements of `first`.
    kRange,   // From `first` to `second`; either may be a null pointer.
    kLike,    // `first` is a pattern.
    kCount,   // `first` is itself the number, as in LIMIT.
    kIsNull,  // Not an estimate: the plan is right only if `first` is null just when `rows` is 1.
  };

  // Nothing if that takes a value which is not known.
  std::optional<double> RowsFor(std::span<const Value> parameters) const;
  bool Suits(std::span<const Value> parameters) const;

  Kind kind = Kind::kEqual;
  const Expr* first = nullptr;
  const Expr* second = nullptr;
  std::shared_ptr<const Distribution> distribution;
  double table_rows = 1;
  double rows = -1;  // What the plan was made for.
};

// The value of a constant, or of a parameter if they are given.
std::optional<Value> KnownValue(const Expr& expr, std::span<const Value> parameters);

}  // namespace throngdb::planner
