#pragma once

#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds WITH clauses, and the references to their queries.
class WithBinder {
 public:
  WithBinder(Workspace& work, NestedQueries& queries, Scopes& scopes, SourceMaker& sources)
      : work_(work), queries_(queries), scopes_(scopes), sources_(sources) {}

  void BindWith(const ast::With& with);
  void DescribeCte(CteBinding& binding, const Query& query);
  Source* FindCte(const ast::QualifiedName& name);

 private:
  void BindCte(Scope& owner, CteBinding& binding);
  void CheckRecursiveCte(const CteBinding& binding);
  void NoteSelfReference(const Scope& owner, CteBinding& binding, int offset);

  Workspace& work_;
  NestedQueries& queries_;
  Scopes& scopes_;
  SourceMaker& sources_;
};

}  // namespace throngdb::binder
