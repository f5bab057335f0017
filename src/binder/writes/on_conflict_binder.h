#pragma once

#include <vector>

#include "binder/expressions/operand_binder.h"
#include "binder/names/demands.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/stored/table_definitions.h"
#include "binder/tree/workspace.h"
#include "binder/writes/action_binder.h"
#include "binder/writes/write_targets.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds INSERT's ON CONFLICT clause.
class OnConflictBinder {
 public:
  OnConflictBinder(Workspace& work, DemandList& demands, ObjectFinder& objects, Scopes& scopes,
                   OperandBinder& operands, TableDefinitions& tables, WriteTargets& targets,
                   ActionBinder& actions)
      : work_(work),
        demands_(demands),
        objects_(objects),
        scopes_(scopes),
        operands_(operands),
        tables_(tables),
        targets_(targets),
        actions_(actions) {}

  void BindOnConflict(const ast::OnConflict& syntax, const WriteTarget& old_row,
                      const WriteTarget& new_row);

 private:
  std::vector<const Index*> InferArbiters(const ast::OnConflict& syntax, const Source& table);

  Workspace& work_;
  DemandList& demands_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  OperandBinder& operands_;
  TableDefinitions& tables_;
  WriteTargets& targets_;
  ActionBinder& actions_;
};

}  // namespace throngdb::binder
