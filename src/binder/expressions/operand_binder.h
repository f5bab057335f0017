#pragma once

#include <string_view>
#include <vector>

#include "binder/expressions/coercer.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the expression that a clause takes, under that clause's rules.
class OperandBinder {
 public:
  OperandBinder(Workspace& work, NestedExpressions& expressions, Scopes& scopes, Coercer& coercer)
      : work_(work), expressions_(expressions), scopes_(scopes), coercer_(coercer) {}

  Expr* BindOrDefault(const ast::Expr& syntax);
  Expr* BindIn(const Clause& clause, const ast::Expr& syntax);
  Expr* BindCondition(const Clause& clause, const ast::Expr* syntax, std::string_view construct);
  Expr* BindCount(const ast::Expr* syntax, std::string_view construct);
  std::vector<SortKey> BindSortKeys(ast::List<ast::SortItem> items);

 private:
  Workspace& work_;
  NestedExpressions& expressions_;
  Scopes& scopes_;
  Coercer& coercer_;
};

}  // namespace throngdb::binder
