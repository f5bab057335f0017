// Which collation an expression has, by the rules of PostgreSQL's manual.
//
// A COLLATE clause is explicit, and beats all else. Any other collation is implicit, and beats the
// default one. Two implicit ones conflict, which leaves the result indeterminate up to the next
// COLLATE clause. That is an error only where a collation is needed.
#pragma once

#include <span>

#include "binder/tree/expr.h"
#include "types/core/type.h"

namespace throngdb::binder {

// What becomes of two different implicit collations.
enum class CollationConflict : uint8_t {
  kIndeterminate,
  kFirstWins,  // In the definitions of format 1, which must keep their meaning.
};

// Sets the input collation of `expr`, and that of its result. Throws 42P21 for two different
// explicit ones.
void DeriveCollation(const TypeResolver& types, CollationConflict conflict, Expr& expr,
                     std::span<Expr* const> inputs);

// For what is sorted or grouped: throws 42P21 if its inputs have conflicting collations.
void RejectCollationConflict(const Expr& expr);

}  // namespace throngdb::binder
