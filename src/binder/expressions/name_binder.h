#pragma once

#include "binder/expressions/call_binder.h"
#include "binder/expressions/container_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/options.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Decides whether a name means a column, a whole row or a variable, and binds parameters.
class NameBinder {
 public:
  NameBinder(Workspace& work, const BindOptions& options, const TextOrigin& origin, Scopes& scopes,
             ColumnReader& columns, CallBinder& call_binder, ContainerBinder& containers)
      : work_(work),
        options_(options),
        origin_(origin),
        scopes_(scopes),
        columns_(columns),
        call_binder_(call_binder),
        containers_(containers) {}

  Expr* BindColumnRef(const ast::ColumnRef& syntax);
  // Null if the names are not a variable's, or a column of theirs comes first.
  Expr* BindVariable(ast::Names names, bool has_star, int offset);
  Expr* BindParameter(const ast::Parameter& syntax);

 private:
  Expr* BindSystemUser(const ast::ColumnRef& syntax);
  Expr* FindColumnRef(ast::Names names, int offset);

  Workspace& work_;
  const BindOptions& options_;
  const TextOrigin& origin_;
  Scopes& scopes_;
  ColumnReader& columns_;
  CallBinder& call_binder_;
  ContainerBinder& containers_;
};

}  // namespace throngdb::binder
