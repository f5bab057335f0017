#pragma once

#include "binder/clauses/from_binder.h"
#include "binder/clauses/with_binder.h"
#include "binder/expressions/list_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/demands.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/writes/action_binder.h"
#include "binder/writes/returning_binder.h"
#include "binder/writes/write_targets.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds MERGE.
class MergeBinder {
 public:
  MergeBinder(Workspace& work, DemandList& demands, ObjectFinder& objects, Scopes& scopes,
              SourceMaker& sources, ColumnReader& columns, OperandBinder& operands,
              ListBinder& lists, WithBinder& with, FromBinder& from, WriteTargets& targets,
              ActionBinder& actions, ReturningBinder& returning)
      : work_(work),
        demands_(demands),
        objects_(objects),
        scopes_(scopes),
        sources_(sources),
        columns_(columns),
        operands_(operands),
        lists_(lists),
        with_(with),
        from_(from),
        targets_(targets),
        actions_(actions),
        returning_(returning) {}

  Query* BindMerge(const ast::Merge& syntax);

 private:
  void JoinSource(const ast::Merge& syntax, const WriteTarget& target);
  WriteAction BindMergeAction(const ast::MergeWhen& syntax, const WriteTarget& old_row,
                              const WriteTarget& new_row);

  Workspace& work_;
  DemandList& demands_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  SourceMaker& sources_;
  ColumnReader& columns_;
  OperandBinder& operands_;
  ListBinder& lists_;
  WithBinder& with_;
  FromBinder& from_;
  WriteTargets& targets_;
  ActionBinder& actions_;
  ReturningBinder& returning_;
};

}  // namespace throngdb::binder
