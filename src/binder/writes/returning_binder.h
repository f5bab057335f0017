#pragma once

#include "binder/expressions/coercer.h"
#include "binder/expressions/list_binder.h"
#include "binder/names/scopes.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds RETURNING.
class ReturningBinder {
 public:
  ReturningBinder(Scopes& scopes, Coercer& coercer, ListBinder& lists)
      : scopes_(scopes), coercer_(coercer), lists_(lists) {}

  void BindReturning(ast::List<ast::Target> targets, const WriteTarget& row);

 private:
  Scopes& scopes_;
  Coercer& coercer_;
  ListBinder& lists_;
};

}  // namespace throngdb::binder
