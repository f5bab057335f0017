#pragma once

#include <span>
#include <string_view>

#include "binder/clauses/relation_opener.h"
#include "binder/clauses/with_binder.h"
#include "binder/expressions/call_maker.h"
#include "binder/expressions/coercer.h"
#include "binder/expressions/operand_binder.h"
#include "binder/json/json_table_binder.h"
#include "binder/names/column_reader.h"
#include "binder/names/object_finder.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/names/text_origin.h"
#include "binder/nesting.h"
#include "binder/options.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds the items of a FROM clause, and brings their names into scope.
class FromBinder {
 public:
  FromBinder(Workspace& work, const BindOptions& options, const TextOrigin& origin,
             NestedExpressions& expressions, NestedQueries& queries, ObjectFinder& objects,
             Scopes& scopes, SourceMaker& sources, ColumnReader& columns, Coercer& coercer,
             CallMaker& calls, OperandBinder& operands, RelationOpener& relations, WithBinder& with,
             JsonTableBinder& json_tables)
      : work_(work),
        options_(options),
        origin_(origin),
        expressions_(expressions),
        queries_(queries),
        objects_(objects),
        scopes_(scopes),
        sources_(sources),
        columns_(columns),
        coercer_(coercer),
        calls_(calls),
        operands_(operands),
        relations_(relations),
        with_(with),
        json_tables_(json_tables) {}

  Source* BindFromItem(const ast::FromItem& item, Namespace& names);
  void BindFrom(ast::FromItems items);

 private:
  Source* FindTransitionTable(const ast::QualifiedName& name);
  Source* BindFromTable(const ast::FromTable& syntax);
  Source* BindFromFunction(const ast::FromFunction& syntax);
  void MergeJoinColumns(Source& join, std::span<const std::string_view> names);
  Source* BindJoin(const ast::FromJoin& syntax, Namespace& names);

  Workspace& work_;
  const BindOptions& options_;
  const TextOrigin& origin_;
  NestedExpressions& expressions_;
  NestedQueries& queries_;
  ObjectFinder& objects_;
  Scopes& scopes_;
  SourceMaker& sources_;
  ColumnReader& columns_;
  Coercer& coercer_;
  CallMaker& calls_;
  OperandBinder& operands_;
  RelationOpener& relations_;
  WithBinder& with_;
  JsonTableBinder& json_tables_;
};

}  // namespace throngdb::binder
