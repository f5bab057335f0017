#pragma once

#include <span>
#include <vector>

#include "binder/clauses/with_binder.h"
#include "binder/expressions/list_binder.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/nesting.h"
#include "binder/tree/workspace.h"
#include "binder/writes/action_binder.h"
#include "binder/writes/on_conflict_binder.h"
#include "binder/writes/returning_binder.h"
#include "binder/writes/write_targets.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds INSERT.
class InsertBinder {
 public:
  InsertBinder(Workspace& work, NestedQueries& queries, ObjectFinder& objects, Scopes& scopes,
               SourceMaker& sources, ListBinder& lists, WithBinder& with, WriteTargets& targets,
               ActionBinder& actions, ReturningBinder& returning, OnConflictBinder& on_conflict)
      : work_(work),
        queries_(queries),
        objects_(objects),
        scopes_(scopes),
        sources_(sources),
        lists_(lists),
        with_(with),
        targets_(targets),
        actions_(actions),
        returning_(returning),
        on_conflict_(on_conflict) {}

  Query* BindInsert(const ast::Insert& syntax);

 private:
  std::vector<Expr*> BindInsertSource(const ast::Insert& syntax, const WriteTarget& target,
                                      std::span<const ast::ColumnTarget> columns);

  Workspace& work_;
  NestedQueries& queries_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  SourceMaker& sources_;
  ListBinder& lists_;
  WithBinder& with_;
  WriteTargets& targets_;
  ActionBinder& actions_;
  ReturningBinder& returning_;
  OnConflictBinder& on_conflict_;
};

}  // namespace throngdb::binder
