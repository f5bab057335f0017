#pragma once

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb {
class ExecutionContext;
}

namespace throngdb::ddl {

// One LIKE clause of a CREATE TABLE. Its methods are the steps of that statement, in order.
class Like {
 public:
  Like(ExecutionContext& session, const ast::LikeClause& clause);

  void DeclareColumns(Table& draft) const;
  void CompleteColumns(Table& draft) const;
  void CopyConstraintsAndIndexes(Oid table) const;

 private:
  void CopyIndex(const Table& table, const Index& source) const;
  // These give what stands in the new table for something of the source.
  int Moved(const Table& table, int column) const;
  StoredSql Moved(const Table& table, StoredSql sql) const;

  ExecutionContext& session_;
  const ast::LikeClause& clause_;
  const Table& source_;
};

}  // namespace throngdb::ddl
