// Traversals of bound expressions and queries, and the questions that they answer.
#pragma once

#include <vector>

#include "base/function_ref.h"
#include "binder/tree/query.h"
#include "types/core/function.h"

namespace throngdb::binder {

// Returns whether to go on into the expression's parts.
using Visitor = FunctionRef<bool(Expr&)>;

// Parents come before their parts. These enter subqueries.
void Visit(Expr* expr, Visitor visitor);
void Visit(const Query& query, Visitor visitor);
void Visit(const Source& source, Visitor visitor);

// The first part, in subqueries too, that passes the test, or null.
Expr* FindPart(Expr* expr, FunctionRef<bool(const Expr&)> test);
// The first part that passes the test and is not within a subquery, or null.
Expr* FindOwnPart(Expr* expr, FunctionRef<bool(const Expr&)> test);

void ForEachRead(Expr* expr, FunctionRef<void(Slot)> read);

bool IsVolatile(Expr* expr);
bool IsVolatile(const Query& query);
bool IsImmutable(Expr* expr);
bool HasSubquery(Expr* expr);
bool IsSetCall(const Expr& expr);
bool ReturnsSet(Expr* expr);

// Looks through what does not change a value.
Expr* StripRelabels(Expr* expr);
// Looks through the casts that nobody wrote.
const Expr* AsWritten(const Expr* expr);

// Appends the operands of nested ANDs. `condition` may be null.
void SplitConjuncts(Expr* condition, std::vector<Expr*>& conjuncts);

// Where the expression's text begins, or -1.
int StartOf(const Expr* expr);

// Whether `condition` cannot be true when all the slots that `is_null` accepts are null.
bool RejectsNulls(Expr* condition, FunctionRef<bool(Slot)> is_null);

}  // namespace throngdb::binder
