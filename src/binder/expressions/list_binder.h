#pragma once

#include <vector>

#include "binder/expressions/container_binder.h"
#include "binder/expressions/name_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/scopes.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the lists of expressions in which `*` is expanded.
class ListBinder {
 public:
  ListBinder(Workspace& work, NestedExpressions& expressions, Scopes& scopes, ColumnReader& columns,
             OperandBinder& operands, ContainerBinder& containers, NameBinder& name_binder)
      : work_(work),
        expressions_(expressions),
        scopes_(scopes),
        columns_(columns),
        operands_(operands),
        containers_(containers),
        name_binder_(name_binder) {}

  std::vector<Expr*> BindList(ast::Exprs list, bool allows_default = false);
  Expr* BindRow(const ast::Row& syntax);
  std::vector<std::vector<Expr*>> BindRows(ast::List<ast::Exprs> rows, bool allows_default);
  void BindTargets(ast::List<ast::Target> targets);

 private:
  // Appends what `*`, `t.*` or `(x).*` stands for. False if the expression is none of these.
  bool ExpandStar(const ast::Expr& syntax, std::vector<Target>& targets);

  Workspace& work_;
  NestedExpressions& expressions_;
  Scopes& scopes_;
  ColumnReader& columns_;
  OperandBinder& operands_;
  ContainerBinder& containers_;
  NameBinder& name_binder_;
};

}  // namespace throngdb::binder
