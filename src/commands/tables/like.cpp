#include "commands/tables/like.h"

#include <utility>

#include "commands/indexes/indexes.h"
#include "commands/objects/lookup.h"
#include "commands/tables/columns.h"
#include "commands/tables/constraints.h"
#include "commands/tables/copies.h"
#include "commands/tables/not_null.h"

namespace throngdb::ddl {
namespace {

const Table& OpenSource(CommandContext& session, const ast::QualifiedName& name) {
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

Like::Like(CommandContext& session, const ast::LikeClause& clause)
    : session_(session), clause_(clause), source_(OpenSource(session, clause.table)) {}

void Like::DeclareColumns(Table& draft) const {
  for (const Column& source : source_.columns) {
    if (source.dropped) continue;
    Column column =
        MakeColumn(session_, source.name, {source.type, source.typmod, source.collation});
    column.not_null = RefusesNulls(source_, source_.FindColumn(source.name));
    column.generated = source.generated && clause_.generated;
    column.is_virtual = source.is_virtual && clause_.generated;
    if (clause_.storage) column.storage = source.storage;
    if (clause_.comments) column.comment = source.comment;
    draft.columns.push_back(std::move(column));
  }
}

void Like::CompleteColumns(Table& draft) const {
  for (const Column& source : source_.columns) {
    if (source.dropped) continue;
    const int position = draft.FindColumn(source.name);
    if (source.generated ? clause_.generated : clause_.defaults)
      CopyDefault(session_, source_, source, draft);
    if (source.identity != Identity::kNone && clause_.identity) {
      const Sequence& sequence = session_.catalog().Get<Table>(source.identity_sequence).sequence;
      MakeIdentity(session_, draft, position, IdentityLike(source, sequence));
    }
  }
}

void Like::CopyConstraintsAndIndexes(Oid table) const {
  for (const auto& source : source_.constraints) {
    const auto& newest = session_.catalog().Get<Table>(table);
    const bool is_wanted = source->type == ConstraintKind::kNotNull
                               ? newest.FindConstraint(source->name) == nullptr
                               : clause_.constraints && source->type == ConstraintKind::kCheck;
    if (!is_wanted) continue;
    RequireFreeConstraintName(newest, source->name);
    if (source->no_inherit && newest.is_partitioned()) {
      throw Error(sqlstate::kInvalidTableDefinition,
                  "cannot add NO INHERIT constraint to partitioned table \"{}\"", newest.name);
    }
    Constraint check = CopyOfConstraint(source_, newest, *source);
    check.validated = check.enforced;
    if (clause_.comments) check.comment = source->comment;
    session_.catalog_session().Create(std::move(check));
  }
  if (!clause_.indexes) return;
  for (const auto& index : source_.indexes) {
    Index copy = CopyOfIndex(source_, session_.catalog().Get<Table>(table), *index);
    if (clause_.comments) copy.comment = index->comment;
    AddCopyOfIndex(session_, std::move(copy), *index);
  }
}

}  // namespace throngdb::ddl
