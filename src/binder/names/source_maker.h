#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "binder/names/scopes.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Makes the items of a FROM clause, with a slot for each of their columns.
class SourceMaker {
 public:
  SourceMaker(Workspace& work, Scopes& scopes) : work_(work), scopes_(scopes) {}

  Source* NewSource(SourceKind kind, std::string_view name);
  Slot AddColumn(Source& source, std::string_view name, SlotType type);
  Source* NewTableSource(const Table& table, Slot first = kNoSlot);
  Source* NewSubquerySource(Query* query, std::string_view name);
  Source* NewValuesSource(std::vector<std::vector<Expr*>> rows, std::span<const SlotType> types);
  void ApplyAlias(Source& source, const ast::Alias& alias);
  void AddCall(Source& source, Expr* call, std::string_view name, std::span<const Field> defined);

 private:
  Workspace& work_;
  Scopes& scopes_;
};

// The last steps of binding a join.
void AddUnmergedColumns(Source& join);
void MarkNullable(Source& source);
void MarkNullableSides(Source& join);

}  // namespace throngdb::binder
