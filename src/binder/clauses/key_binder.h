#pragma once

#include <string_view>

#include "binder/expressions/coercer.h"
#include "binder/names/column_reader.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds ORDER BY, GROUP BY and DISTINCT, whose keys are targets of the query.
class KeyBinder {
 public:
  KeyBinder(Workspace& work, NestedExpressions& expressions, Scopes& scopes, ColumnReader& columns,
            Coercer& coercer)
      : work_(work),
        expressions_(expressions),
        scopes_(scopes),
        columns_(columns),
        coercer_(coercer) {}

  void BindOrderBy(ast::List<ast::SortItem> items);
  void BindGroupBy(ast::Exprs items);
  void BindDistinct(ast::Exprs on);

 private:
  size_t FindTarget(const ast::Expr& syntax, std::string_view construct);

  Workspace& work_;
  NestedExpressions& expressions_;
  Scopes& scopes_;
  ColumnReader& columns_;
  Coercer& coercer_;
};

}  // namespace throngdb::binder
