#pragma once

#include "binder/definitions.h"
#include "binder/expressions/coercer.h"
#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/stored/tree_reader.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds one definition of the catalog: from syntax as it is made, and later from its stored tree.
class StoredSqlBinder {
 public:
  StoredSqlBinder(Workspace& work, TextOrigin& origin, NestedExpressions& expressions,
                  NestedQueries& queries, ReferenceList& references, Scopes& scopes,
                  SourceMaker& sources, Coercer& coercer, const stored::TreeReader::Parts& parts)
      : work_(work),
        origin_(origin),
        expressions_(expressions),
        queries_(queries),
        references_(references),
        scopes_(scopes),
        sources_(sources),
        coercer_(coercer),
        parts_(parts) {}

  // Puts the table's columns in the slots from `first`, or in new ones if that is kNoSlot.
  Expr* BindDefinition(const ast::Expr& expression, const ExpressionScope& scope,
                       Slot first = kNoSlot, Slot first_of_new = kNoSlot);
  Expr* BindStored(const StoredSql& stored, const ExpressionScope& scope, Slot first = kNoSlot,
                   Slot first_of_new = kNoSlot);
  // Without the casts that fitted it to its old type.
  Expr* RefitStored(const StoredSql& stored, const ExpressionScope& scope);
  Query* BindStoredQuery(const StoredSql& query);

 private:
  void CheckDefinition(Expr* expr, const ExpressionScope& scope);
  // Runs `bind` with the names that `scope` gives, and fits the result to it.
  Expr* InDefinition(const ExpressionScope& scope, Slot first, Slot first_of_new,
                     FunctionRef<Expr*()> bind);
  Expr* ReadStored(const StoredSql& stored);

  Workspace& work_;
  TextOrigin& origin_;
  NestedExpressions& expressions_;
  NestedQueries& queries_;
  ReferenceList& references_;
  Scopes& scopes_;
  SourceMaker& sources_;
  Coercer& coercer_;
  stored::TreeReader::Parts parts_;
  Arena trees_;  // Of the text of format 1.
};

}  // namespace throngdb::binder
