#pragma once

#include <span>
#include <utility>
#include <vector>

#include "binder/clauses/relation_opener.h"
#include "binder/expressions/call_maker.h"
#include "binder/names/column_reader.h"
#include "binder/names/demands.h"
#include "binder/names/scopes.h"
#include "binder/names/source_maker.h"
#include "binder/names/table_locks.h"
#include "binder/nesting.h"
#include "binder/options.h"
#include "binder/stored/table_definitions.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// What one view, of those that a statement writes through, asks of a row.
struct ViewFilter {
  const Table* view = nullptr;
  Expr* condition = nullptr;  // Null if it shows every row.
};

// A table or an updatable view that a statement writes, over one row's slots.
struct WriteTarget {
  Source* named = nullptr;  // What the statement's text refers to.
  Source* table = nullptr;
  std::vector<int> table_columns;  // For each column of `named`, or -1 if it is computed.
  std::vector<std::pair<Source*, std::vector<int>>> below;  // The same two, under each view.
  std::vector<ViewFilter> filters;                          // The lowest view's first.
  std::vector<Expr*> checks;                                // Of those WITH CHECK OPTION.
};

// Opens the table that a statement writes, which it may reach through simple views.
class WriteTargets {
 public:
  WriteTargets(Workspace& work, const BindOptions& options, NestedDefinitions& definitions,
               DemandList& demands, TableLocks& locks, Scopes& scopes, SourceMaker& sources,
               ColumnReader& columns, CallMaker& calls, TableDefinitions& tables,
               RelationOpener& relations)
      : work_(work),
        options_(options),
        definitions_(definitions),
        demands_(demands),
        locks_(locks),
        scopes_(scopes),
        sources_(sources),
        columns_(columns),
        calls_(calls),
        tables_(tables),
        relations_(relations) {}

  WriteTarget NameWriteTarget(const Table& relation, const ast::Alias& alias);
  void ReadFromView(const WriteTarget& target);
  // The condition, which may be null, for only those rows that the views show.
  Expr* AmongShownRows(const WriteTarget& target, Expr* condition);
  void UseRows(const WriteTarget& old_row, const WriteTarget& new_row);
  size_t FindTargetColumn(const WriteTarget& target, const ast::ColumnTarget& column);
  void DemandWrite(const WriteTarget& target, uint32_t privileges, int table_column);
  Expr* TargetDefault(const WriteTarget& target, size_t column, WriteKind kind);
  void ApplyViewDefaults(const WriteTarget& target, std::span<Expr*> row);

 private:
  WriteTarget OpenView(const Table& view, bool checked);
  WriteTarget OpenWriteTarget(const Table& relation, bool checked);

  Workspace& work_;
  const BindOptions& options_;
  NestedDefinitions& definitions_;
  DemandList& demands_;
  TableLocks& locks_;
  Scopes& scopes_;
  SourceMaker& sources_;
  ColumnReader& columns_;
  CallMaker& calls_;
  TableDefinitions& tables_;
  RelationOpener& relations_;
};

}  // namespace throngdb::binder
