#pragma once

#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// One LIKE clause of a CREATE TABLE. Its methods are the steps of that statement, in order.
class Like {
 public:
  Like(CommandContext& session, const ast::LikeClause& clause);

  void DeclareColumns(Table& draft) const;
  void CompleteColumns(Table& draft) const;
  void CopyConstraintsAndIndexes(Oid table) const;

 private:
  CommandContext& session_;
  const ast::LikeClause& clause_;
  const Table& source_;
};

}  // namespace throngdb::ddl
