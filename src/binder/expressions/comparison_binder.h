#pragma once

#include <string_view>
#include <vector>

#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/subquery_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds operators, and the forms that expand into them: IN, BETWEEN, ANY and comparisons of rows.
class ComparisonBinder {
 public:
  ComparisonBinder(Workspace& work, NestedExpressions& expressions, ObjectFinder& objects,
                   Scopes& scopes, ColumnReader& columns, Coercer& coercer, CallMaker& calls,
                   SubqueryBinder& subqueries)
      : work_(work),
        expressions_(expressions),
        objects_(objects),
        scopes_(scopes),
        columns_(columns),
        coercer_(coercer),
        calls_(calls),
        subqueries_(subqueries) {}

  Expr* BindOperator(const ast::Operator& syntax);
  Expr* BindDistinctFrom(const ast::DistinctFrom& syntax);
  Expr* BindNullIf(const ast::NullIf& syntax);
  Expr* BindInList(const ast::InList& syntax);
  Expr* BindBetween(const ast::Between& syntax);
  Expr* MakeQuantified(std::string_view symbol, bool all, Expr* left, Expr* array, int offset);

 private:
  Expr* Compare(std::string_view symbol, Expr* left, Expr* right, int offset);
  Expr* MakeDistinct(Expr* left, Expr* right, int offset);
  Expr* ListAsArray(Expr* operand, std::vector<Expr*> items);

  Workspace& work_;
  NestedExpressions& expressions_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  ColumnReader& columns_;
  Coercer& coercer_;
  CallMaker& calls_;
  SubqueryBinder& subqueries_;
};

}  // namespace throngdb::binder
