#pragma once

#include "binder/expressions/call_binder.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/container_binder.h"
#include "binder/expressions/name_binder.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/options.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds CALL, and the assignment to a part of a routine's variable, as queries of one row.
class RoutineStatements {
 public:
  RoutineStatements(Workspace& work, const BindOptions& options, NestedQueries& queries,
                    Scopes& scopes, Coercer& coercer, CallBinder& call_binder,
                    ContainerBinder& containers, NameBinder& name_binder)
      : work_(work),
        options_(options),
        queries_(queries),
        scopes_(scopes),
        coercer_(coercer),
        call_binder_(call_binder),
        containers_(containers),
        name_binder_(name_binder) {}

  Query* BindProcedureCall(const ast::Call& syntax);
  Query* BindPartAssignment(const ast::Select& syntax);

 private:
  Workspace& work_;
  const BindOptions& options_;
  NestedQueries& queries_;
  Scopes& scopes_;
  Coercer& coercer_;
  CallBinder& call_binder_;
  ContainerBinder& containers_;
  NameBinder& name_binder_;
};

}  // namespace throngdb::binder
