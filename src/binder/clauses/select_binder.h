#pragma once

#include "binder/clauses/from_binder.h"
#include "binder/clauses/grouping_checker.h"
#include "binder/clauses/key_binder.h"
#include "binder/clauses/row_locker.h"
#include "binder/clauses/with_binder.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/list_binder.h"
#include "binder/expressions/operand_binder.h"
#include "binder/expressions/window_binder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/names/text_origin.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds SELECT, VALUES and set operations.
class SelectBinder {
 public:
  SelectBinder(Workspace& work, const TextOrigin& origin, Scopes& scopes, SourceMaker& sources,
               Coercer& coercer, OperandBinder& operands, WindowBinder& windows, ListBinder& lists,
               RowLocker& row_locker, WithBinder& with, FromBinder& from, KeyBinder& keys,
               GroupingChecker& grouping)
      : work_(work),
        origin_(origin),
        scopes_(scopes),
        sources_(sources),
        coercer_(coercer),
        operands_(operands),
        windows_(windows),
        lists_(lists),
        row_locker_(row_locker),
        with_(with),
        from_(from),
        keys_(keys),
        grouping_(grouping) {}

  // Leaves literals of the select list `unknown` if `keep_unknowns`, for the caller to type.
  Query* BindSelect(const ast::Select& syntax, bool keep_unknowns = false,
                    CteBinding* recursive = nullptr);

 private:
  void BindPlainSelect(const ast::Select& syntax);
  void SelectAllOf(Source* source);
  Source* BindValues(const ast::Select& syntax);
  Source* BindSetOperation(const ast::Select& syntax, CteBinding* recursive);

  Workspace& work_;
  const TextOrigin& origin_;
  Scopes& scopes_;
  SourceMaker& sources_;
  Coercer& coercer_;
  OperandBinder& operands_;
  WindowBinder& windows_;
  ListBinder& lists_;
  RowLocker& row_locker_;
  WithBinder& with_;
  FromBinder& from_;
  KeyBinder& keys_;
  GroupingChecker& grouping_;
};

}  // namespace throngdb::binder
