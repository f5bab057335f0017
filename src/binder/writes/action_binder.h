#pragma once

#include <span>
#include <vector>

#include "binder/expressions/coercer.h"
#include "binder/expressions/container_binder.h"
#include "binder/expressions/list_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/expressions/subquery_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/stored/table_definitions.h"
#include "binder/tree/workspace.h"
#include "binder/writes/write_targets.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the values that an insert or an update gives to columns.
class ActionBinder {
 public:
  ActionBinder(Workspace& work, Scopes& scopes, SourceMaker& sources, ColumnReader& columns,
               Coercer& coercer, OperandBinder& operands, ContainerBinder& containers,
               ListBinder& lists, SubqueryBinder& subqueries, TableDefinitions& tables,
               WriteTargets& targets)
      : work_(work),
        scopes_(scopes),
        sources_(sources),
        columns_(columns),
        coercer_(coercer),
        operands_(operands),
        containers_(containers),
        lists_(lists),
        subqueries_(subqueries),
        tables_(tables),
        targets_(targets) {}

  std::vector<ast::ColumnTarget> InsertColumns(const WriteTarget& target,
                                               ast::List<ast::ColumnTarget> written);
  WriteAction MakeInsert(const WriteTarget& target, std::span<const ast::ColumnTarget> columns,
                         std::span<Expr* const> values, ast::Overriding overriding);
  std::vector<Expr*> BindInsertRows(std::vector<std::vector<Expr*>> rows, const WriteTarget& target,
                                    std::span<const ast::ColumnTarget> columns,
                                    ast::Overriding overriding);
  WriteAction BindAssignments(const WriteTarget& old_row, const WriteTarget& new_row,
                              ast::List<ast::Assignment> assignments);

 private:
  bool TakesDefault(const WriteTarget& target, size_t column, const Expr& value,
                    ast::Overriding overriding);
  std::vector<Expr*> BindAssignedValues(const ast::Assignment& assignment, WriteAction& action);

  Workspace& work_;
  Scopes& scopes_;
  SourceMaker& sources_;
  ColumnReader& columns_;
  Coercer& coercer_;
  OperandBinder& operands_;
  ContainerBinder& containers_;
  ListBinder& lists_;
  SubqueryBinder& subqueries_;
  TableDefinitions& tables_;
  WriteTargets& targets_;
};

}  // namespace throngdb::binder
