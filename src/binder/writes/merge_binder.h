#pragma once

#include "binder/clauses/from_binder.h"
#include "binder/clauses/with_binder.h"
#include "binder/expressions/list_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/names/demands.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/writes/action_binder.h"
#include "binder/writes/write_targets.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds MERGE.
class MergeBinder {
 public:
  MergeBinder(DemandList& demands, ObjectFinder& objects, Scopes& scopes, SourceMaker& sources,
              OperandBinder& operands, ListBinder& lists, WithBinder& with, FromBinder& from,
              WriteTargets& targets, ActionBinder& actions)
      : demands_(demands),
        objects_(objects),
        scopes_(scopes),
        sources_(sources),
        operands_(operands),
        lists_(lists),
        with_(with),
        from_(from),
        targets_(targets),
        actions_(actions) {}

  Query* BindMerge(const ast::Merge& syntax);

 private:
  WriteAction BindMergeAction(const ast::MergeWhen& syntax, const WriteTarget& old_row,
                              const WriteTarget& new_row);

  DemandList& demands_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  SourceMaker& sources_;
  OperandBinder& operands_;
  ListBinder& lists_;
  WithBinder& with_;
  FromBinder& from_;
  WriteTargets& targets_;
  ActionBinder& actions_;
};

}  // namespace throngdb::binder
