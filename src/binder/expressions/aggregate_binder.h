#pragma once

#include "binder/expressions/coercer.h"
#include "binder/expressions/operand_binder.h"
#include "binder/expressions/window_binder.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Makes a call into an aggregate or a window call of the query level that computes it.
class AggregateBinder {
 public:
  AggregateBinder(Workspace& work, const TextOrigin& origin, Scopes& scopes, Coercer& coercer,
                  OperandBinder& operands, WindowBinder& windows)
      : work_(work),
        origin_(origin),
        scopes_(scopes),
        coercer_(coercer),
        operands_(operands),
        windows_(windows) {}

  Expr* FinishAggregate(Expr* call, const ast::FunctionCall& syntax);
  Expr* FinishWindowCall(Expr* call, const ast::FunctionCall& syntax);

 private:
  Workspace& work_;
  const TextOrigin& origin_;
  Scopes& scopes_;
  Coercer& coercer_;
  OperandBinder& operands_;
  WindowBinder& windows_;
};

}  // namespace throngdb::binder
