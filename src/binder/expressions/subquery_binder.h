#pragma once

#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the subqueries that stand in expressions.
class SubqueryBinder {
 public:
  SubqueryBinder(Workspace& work, NestedExpressions& expressions, NestedQueries& queries,
                 ObjectFinder& objects, Scopes& scopes, Coercer& coercer, CallMaker& calls)
      : work_(work),
        expressions_(expressions),
        queries_(queries),
        objects_(objects),
        scopes_(scopes),
        coercer_(coercer),
        calls_(calls) {}

  Expr* NewSubquery(SubqueryKind kind, const ast::Select& select, int offset);
  Expr* BindSubquery(const ast::Subquery& syntax);

 private:
  Workspace& work_;
  NestedExpressions& expressions_;
  NestedQueries& queries_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  Coercer& coercer_;
  CallMaker& calls_;
};

}  // namespace throngdb::binder
