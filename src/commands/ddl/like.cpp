#include "commands/ddl/like.h"

#include <utility>

#include "commands/ddl/columns.h"
#include "commands/ddl/constraints.h"
#include "commands/ddl/indexes.h"
#include "commands/ddl/lookup.h"

namespace throngdb::ddl {
namespace {

const Table& OpenSource(ExecutionContext& session, const ast::QualifiedName& name) {
  const Object& source = OpenRelation(session, name, TableLockMode::kAccessShare, kNeedsNothing);
  if (!IsOfType(source, ast::ObjectType::kType))
    session.access().Require(source, privilege::kSelect);
  if (source.kind == ObjectKind::kIndex || IsOfType(source, ast::ObjectType::kSequence)) {
    throw Error(sqlstate::kWrongObjectType, "relation \"{}\" is invalid in LIKE clause",
                source.name)
        .At(name.offset);
  }
  return *source.As<Table>();
}

ast::Identity IdentityLike(const Column& column, const Sequence& sequence) {
  ast::Identity identity;
  identity.always = column.identity == Identity::kAlways;
  identity.options.increment = sequence.increment;
  identity.options.min = sequence.min;
  identity.options.max = sequence.max;
  identity.options.start = sequence.start;
  identity.options.cache = sequence.cache;
  identity.options.cycle = sequence.cycle;
  return identity;
}

}  // namespace

Like::Like(ExecutionContext& session, const ast::LikeClause& clause)
    : session_(session), clause_(clause), source_(OpenSource(session, clause.table)) {}

void Like::DeclareColumns(Table& draft) const {
  for (const Column& source : source_.columns) {
    if (source.dropped) continue;
    Column column =
        MakeColumn(session_, source.name, {source.type, source.typmod, source.collation});
    column.not_null = source.not_null;
    column.generated = source.generated && clause_.generated;
    if (clause_.comments) column.comment = source.comment;
    draft.columns.push_back(std::move(column));
  }
}

void Like::CompleteColumns(Table& draft) const {
  for (const Column& source : source_.columns) {
    if (source.dropped) continue;
    const int position = draft.FindColumn(source.name);
    if (!source.default_value.empty() &&
        (source.generated ? clause_.generated : clause_.defaults)) {
      draft.columns[position].default_value = Moved(draft, source.default_value);
      draft.columns[position].default_oid = session_.catalog_session().catalog().AllocateOid();
    }
    if (source.identity != Identity::kNone && clause_.identity) {
      const Sequence& sequence = session_.catalog().Get<Table>(source.identity_sequence).sequence;
      MakeIdentity(session_, draft, position, IdentityLike(source, sequence));
    }
  }
}

void Like::CopyConstraintsAndIndexes(Oid table) const {
  for (const auto& source : source_.constraints) {
    if (!clause_.constraints || source->type != ConstraintKind::kCheck) continue;
    const auto& newest = session_.catalog().Get<Table>(table);
    RequireFreeConstraintName(newest, source->name);
    Constraint check = *source;
    check.oid = 0;
    check.schema = newest.schema;
    check.table = table;
    check.validated = true;
    check.check = Moved(newest, check.check);
    for (int& column : check.columns) column = Moved(newest, column);
    if (!clause_.comments) check.comment.clear();
    session_.catalog_session().Create(std::move(check));
  }
  if (!clause_.indexes) return;
  for (const auto& index : source_.indexes) CopyIndex(session_.catalog().Get<Table>(table), *index);
}

void Like::CopyIndex(const Table& table, const Index& source) const {
  Index index = source;
  index.oid = 0;
  index.name.clear();
  index.file = FileId::kNone;
  index.schema = table.schema;
  index.owner = table.owner;
  index.table = table.oid;
  index.constraint = 0;
  index.clustered = false;
  index.replica_identity = false;
  index.predicate = Moved(table, index.predicate);
  for (KeyColumn& key : index.keys) {
    if (key.column >= 0) key.column = Moved(table, key.column);
    key.expression = Moved(table, key.expression);
  }
  for (int& column : index.included) column = Moved(table, column);
  if (!clause_.comments) index.comment.clear();
  if (const auto* constraint = session_.catalog().Find<Constraint>(source.constraint)) {
    AddKeyConstraint(session_, std::move(index), constraint->initially_deferred);
  } else {
    NameIndex(session_, table, index, /*for_constraint=*/false);
    AddIndex(session_, std::move(index));
  }
}

int Like::Moved(const Table& table, int column) const {
  return table.FindColumn(source_.columns[column].name);
}

StoredSql Like::Moved(const Table& table, StoredSql sql) const {
  for (ObjectRef& reference : sql.references) {
    if (reference.oid == source_.oid && reference.attnum > 0) {
      reference = ColumnRef(table.oid, Moved(table, reference.attnum - 1));
    }
  }
  return sql;
}

}  // namespace throngdb::ddl
