#pragma once

#include "binder/clauses/from_binder.h"
#include "binder/clauses/with_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/writes/action_binder.h"
#include "binder/writes/returning_binder.h"
#include "binder/writes/write_targets.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds UPDATE and DELETE.
class ChangeBinder {
 public:
  ChangeBinder(ObjectFinder& objects, Scopes& scopes, OperandBinder& operands, WithBinder& with,
               FromBinder& from, WriteTargets& targets, ActionBinder& actions,
               ReturningBinder& returning)
      : objects_(objects),
        scopes_(scopes),
        operands_(operands),
        with_(with),
        from_(from),
        targets_(targets),
        actions_(actions),
        returning_(returning) {}

  Query* BindUpdate(const ast::Update& syntax);
  Query* BindDelete(const ast::Delete& syntax);

 private:
  WriteTarget BindChangedRows(const Table& relation, const ast::FromTable& named,
                              ast::FromItems from, const ast::Expr* where);

  ObjectFinder& objects_;
  Scopes& scopes_;
  OperandBinder& operands_;
  WithBinder& with_;
  FromBinder& from_;
  WriteTargets& targets_;
  ActionBinder& actions_;
  ReturningBinder& returning_;
};

}  // namespace throngdb::binder
