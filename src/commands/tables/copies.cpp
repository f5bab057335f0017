#include "commands/tables/copies.h"

#include "catalog/catalog.h"
#include "catalog/catalog_session.h"
#include "commands/indexes/indexes.h"
#include "commands/tables/constraints.h"

namespace throngdb::ddl {
namespace {

// The copy could outlive the row type that it was written for.
void RefuseWholeRow(const StoredSql& sql) {
  if (!sql.reads_whole_row) return;
  throw Error(sqlstate::kFeatureNotSupported, "cannot convert whole-row table reference");
}

}  // namespace

int MovedColumn(const Table& from, const Table& to, int column) {
  return to.FindColumn(from.columns[column].name);
}

std::vector<int> MovedColumns(const Table& from, const Table& to, std::vector<int> columns) {
  for (int& column : columns) column = MovedColumn(from, to, column);
  return columns;
}

StoredSql MovedSql(const Table& from, const Table& to, StoredSql sql) {
  if (sql.table != 0) sql.table = to.oid;
  sql.columns = MovedColumns(from, to, std::move(sql.columns));
  for (ObjectRef& reference : sql.references) {
    if (reference.oid == from.oid && reference.attnum > 0)
      reference = ColumnRef(to.oid, MovedColumn(from, to, reference.attnum - 1));
  }
  return sql;
}

void CopyDefault(CommandContext& session, const Table& from, const Column& source, Table& draft) {
  if (source.default_value.empty()) return;
  Column& column = draft.columns[draft.FindColumn(source.name)];
  column.default_value = MovedSql(from, draft, source.default_value);
  column.default_oid = session.catalog_session().catalog().AllocateOid();
}

Constraint CopyOfConstraint(const Table& from, const Table& to, const Constraint& source) {
  RefuseWholeRow(source.check);
  Constraint copy = source;
  copy.oid = 0;
  copy.parent = 0;
  copy.schema = to.schema;
  copy.table = to.oid;
  copy.comment.clear();
  copy.check = MovedSql(from, to, source.check);
  copy.columns = MovedColumns(from, to, source.columns);
  copy.on_delete_columns = MovedColumns(from, to, source.on_delete_columns);
  return copy;
}

Index CopyOfIndex(const Table& from, const Table& to, const Index& source) {
  RefuseWholeRow(source.predicate);
  Index copy = source;
  copy.oid = 0;
  copy.parent = 0;
  copy.name.clear();
  copy.comment.clear();
  copy.file = FileId::kNone;
  copy.schema = to.schema;
  copy.owner = to.owner;
  copy.table = to.oid;
  copy.constraint = 0;
  copy.clustered = false;
  copy.replica_identity = false;
  copy.predicate = MovedSql(from, to, source.predicate);
  copy.included = MovedColumns(from, to, source.included);
  for (KeyColumn& key : copy.keys) {
    if (key.column >= 0) key.column = MovedColumn(from, to, key.column);
    RefuseWholeRow(key.expression);
    key.expression = MovedSql(from, to, key.expression);
  }
  return copy;
}

Oid AddCopyOfIndex(CommandContext& session, Index copy, const Index& source) {
  if (const auto* constraint = session.catalog().Find<Constraint>(source.constraint)) {
    return AddKeyConstraint(session, std::move(copy), constraint->initially_deferred);
  }
  NameIndex(session, session.catalog().Get<Table>(copy.table), copy, /*for_constraint=*/false);
  return AddIndex(session, std::move(copy));
}

}  // namespace throngdb::ddl
