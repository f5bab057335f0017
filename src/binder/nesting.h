// Syntax nests, so the binder of a part must be able to bind a whole. These interfaces are the only
// way back up: every other dependency among the binder's classes points down.
#pragma once

#include "binder/definitions.h"
#include "binder/names/scope.h"

namespace throngdb::binder {

class NestedExpressions {
 public:
  // In the current scope and clause.
  virtual Expr* Bind(const ast::Expr& syntax) = 0;

 protected:
  ~NestedExpressions() = default;
};

class NestedQueries {
 public:
  virtual Query* BindStatement(const ast::Statement& statement) = 0;
  // Leaves literals of the select list `unknown` if `keep_unknowns`, for the caller to type.
  // `recursive` is the WITH query that it is the body of, if that may read itself.
  virtual Query* BindSelect(const ast::Select& syntax, bool keep_unknowns = false,
                            CteBinding* recursive = nullptr) = 0;

 protected:
  ~NestedQueries() = default;
};

// What the catalog keeps: a view's query, a default, a check or the key of an index.
class NestedDefinitions {
 public:
  virtual Query* BindStoredQuery(const StoredSql& query) = 0;
  // The table's columns are in the slots from `first`, or in new ones if that is kNoSlot.
  virtual Expr* BindStored(const StoredSql& stored, const ExpressionScope& scope,
                           Slot first = kNoSlot, Slot first_of_new = kNoSlot) = 0;

 protected:
  ~NestedDefinitions() = default;
};

}  // namespace throngdb::binder
