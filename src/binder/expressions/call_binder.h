#pragma once

#include <span>
#include <string_view>

#include "binder/expressions/aggregate_binder.h"
#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/names/object_finder.h"
#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the calls that are written as calls, and keywords such as CURRENT_DATE.
class CallBinder {
 public:
  CallBinder(Workspace& work, const TextOrigin& origin, NestedExpressions& expressions,
             ReferenceList& references, ObjectFinder& objects, Scopes& scopes, Coercer& coercer,
             CallMaker& calls, AggregateBinder& aggregates)
      : work_(work),
        origin_(origin),
        expressions_(expressions),
        references_(references),
        objects_(objects),
        scopes_(scopes),
        coercer_(coercer),
        calls_(calls),
        aggregates_(aggregates) {}

  // `row.name` as name(row). Null if no function fits.
  Expr* CallAsField(std::string_view name, FunctionRef<Expr*()> row, int offset);
  Expr* BindCall(const ast::FunctionCall& syntax, bool is_procedure = false);
  Expr* BindValueFunction(const ast::ValueFunction& syntax);

 private:
  Expr* BindMergeAction(const ast::FunctionCall& syntax);
  Expr* ResolveCall(const ast::FunctionCall& syntax, std::span<Expr* const> args,
                    bool is_procedure);

  Workspace& work_;
  const TextOrigin& origin_;
  NestedExpressions& expressions_;
  ReferenceList& references_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  Coercer& coercer_;
  CallMaker& calls_;
  AggregateBinder& aggregates_;
};

}  // namespace throngdb::binder
