#pragma once

#include <string_view>

#include "binder/expressions/coercer.h"
#include "binder/expressions/list_binder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds RETURNING, where the written table has three names: its own, OLD and NEW.
class ReturningBinder {
 public:
  ReturningBinder(Workspace& work, Scopes& scopes, SourceMaker& sources, Coercer& coercer,
                  ListBinder& lists)
      : work_(work), scopes_(scopes), sources_(sources), coercer_(coercer), lists_(lists) {}

  // The rows are as the statement names them. The table's own name means `new_row`, and takes the
  // place of `old_row` in the scope. A DELETE passes its old row as both.
  void BindReturning(ast::List<ast::Target> targets, const ast::ReturningAliases& aliases,
                     Source& old_row, Source& new_row);

 private:
  void NameRows(const ast::ReturningAliases& aliases, Source& old_row, Source& new_row);
  Source& NewStandIn(Source& row, bool may_be_absent);

  Workspace& work_;
  Scopes& scopes_;
  SourceMaker& sources_;
  Coercer& coercer_;
  ListBinder& lists_;
};

}  // namespace throngdb::binder
