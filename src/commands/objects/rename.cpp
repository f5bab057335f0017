#include "commands/objects/rename.h"

#include <string>
#include <utility>
#include <vector>

#include "auth/password.h"
#include "catalog/partitions.h"
#include "commands/databases/databases.h"
#include "commands/objects/extensions.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/partitions/propagation.h"
#include "commands/routines/routines.h"
#include "commands/routines/triggers.h"
#include "commands/tables/columns.h"
#include "commands/tables/constraints.h"
#include "commands/tables/not_null.h"
#include "commands/tables/sequences.h"
#include "commands/types/types.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::ddl {
namespace {

using ast::ObjectType;

constexpr TableLockMode kExclusively = TableLockMode::kAccessExclusive;

void SetName(CommandContext& session, Oid oid, std::string_view name) {
  session.catalog_session().Alter<Object>(oid, [&](Object& object) { object.name = name; });
}

void Place(CommandContext& session, Oid oid, Oid schema, std::string_view name) {
  session.catalog_session().Alter<Object>(oid, [&](Object& object) {
    object.schema = schema;
    object.name = name;
  });
}

// A type takes along its array type, and a composite its relation.
void PlaceType(CommandContext& session, const UserType& type, Oid schema, std::string_view name) {
  ClaimTypeName(session, schema, name);
  if (type.relation != 0) {
    session.catalog_session().LockObject(type.relation, kExclusively);
    ClaimRelationName(session, schema, name);
    Place(session, type.relation, schema, name);
  }
  Place(session, type.oid, schema, name);
  Place(session, type.array_type, schema, ChooseArrayTypeName(session, schema, name));
  for (const auto& constraint : type.constraints)
    Place(session, constraint->oid, schema, constraint->name);
}

void PlaceRelation(CommandContext& session, const Table& table, Oid schema, std::string_view name) {
  ClaimRelationName(session, schema, name);
  if (table.row_type != 0) {
    const Object* type = session.catalog_session().LockObject(table.row_type, kExclusively);
    return PlaceType(session, *type->As<UserType>(), schema, name);
  }
  Place(session, table.oid, schema, name);
}

// An index and the constraint that it implements keep the same name.
void RenameIndex(CommandContext& session, const Index& index, std::string_view name) {
  ClaimRelationName(session, index.schema, name);
  SetName(session, index.oid, name);
  if (index.constraint != 0) {
    RequireFreeConstraintName(session.catalog().Get<Table>(index.table), name);
    SetName(session, index.constraint, name);
  }
}

void RenameColumn(CommandContext& session, const Object& relation, std::string_view old_name,
                  std::string_view name) {
  if (relation.kind == ObjectKind::kIndex || IsOfType(relation, ObjectType::kSequence)) {
    throw Error(sqlstate::kWrongObjectType, "cannot rename columns of relation \"{}\"",
                relation.name);
  }
  const Table& table = *relation.As<Table>();
  if (table.FindColumn(old_name) < 0 && !IsSystemColumn(old_name)) {
    throw Error(sqlstate::kUndefinedColumn, "column \"{}\" does not exist", old_name);
  }
  if (table.parent != 0)
    throw Error(sqlstate::kInvalidTableDefinition, "cannot rename inherited column \"{}\"",
                old_name);
  for (const Oid oid : LockFamily(session, table.oid, kExclusively)) {
    const auto& member = session.catalog().Get<Table>(oid);
    const int position = ColumnOf(member, old_name, "rename");
    RequireFreeColumnName(session, member, name);
    session.catalog_session().Alter<Table>(
        oid, [&](Table& edited) { edited.columns[position].name = name; });
  }
}

void RenameConstraint(CommandContext& session, const Object& relation, std::string_view old_name,
                      std::string_view name) {
  RequireType(relation, ObjectType::kTable);
  const Table& table = *relation.As<Table>();
  const Constraint* constraint = FindOrNameConstraint(session, table, old_name);
  if (constraint == nullptr) {
    throw Error(sqlstate::kUndefinedObject, R"(constraint "{}" for table "{}" does not exist)",
                old_name, table.name);
  }
  if (constraint->type == ConstraintKind::kPrimaryKey ||
      constraint->type == ConstraintKind::kUnique) {
    return RenameIndex(session, session.catalog().Get<Index>(constraint->index), name);
  }
  if (constraint->parent != 0)
    throw Error(sqlstate::kInvalidTableDefinition, "cannot rename inherited constraint \"{}\"",
                old_name);
  for (const Oid oid : LockFamily(session, table.oid, kExclusively)) {
    const auto& member = session.catalog().Get<Table>(oid);
    const Constraint* own = member.FindConstraint(old_name);
    if (own == nullptr || (own->parent == 0 && oid != table.oid)) continue;
    RequireFreeConstraintName(member, name);
    SetName(session, own->oid, name);
  }
}

void RenameTrigger(CommandContext& session, const ast::Rename& statement) {
  const Trigger& trigger = OpenTrigger(session, statement.object, kExclusively);
  if (trigger.parent != 0) {
    throw Error(sqlstate::kFeatureNotSupported, R"(cannot rename trigger "{}" on table "{}")",
                trigger.name, statement.object.name.name);
  }
  AlterTrigger(session, trigger.oid, [&](Trigger& edited) {
    RequireFreeTriggerName(session.catalog().Get<Table>(edited.table), statement.new_name);
    edited.name = statement.new_name;
  });
}

void PlaceRoutine(CommandContext& session, const Routine& routine, Oid schema,
                  std::string_view name) {
  RequireNoExtension(session, routine);
  if (ClaimSignature(session, schema, name, routine.InputTypes()) != nullptr) {
    throw Error(sqlstate::kDuplicateFunction, "function {}{} already exists in schema \"{}\"", name,
                TypeList(session, routine.InputTypes(), ", "),
                session.catalog().Get<Schema>(schema).name);
  }
  Place(session, routine.oid, schema, name);
}

void RenameInRelation(CommandContext& session, const ast::Rename& statement) {
  const ast::ObjectName& target = statement.object;
  const bool of_index = statement.altered == ObjectType::kIndex;
  // ALTER INDEX renames any relation.
  const Object* relation = OpenAlteredRelation(
      session, target.name, of_index ? ObjectType::kTable : statement.altered, statement.if_exists,
      of_index ? TableLockMode::kShareUpdateExclusive : kExclusively);
  if (relation == nullptr) return;
  if (target.member.empty() && !session.catalog().IsTemporary(*relation)) {
    session.access().Require(session.catalog().Get<Schema>(relation->schema), privilege::kCreate);
  }
  if (target.type == ObjectType::kTableConstraint) {
    RenameConstraint(session, *relation, target.member, statement.new_name);
  } else if (!target.member.empty()) {
    const auto* table = relation->As<Table>();
    if (target.name.only && table != nullptr && FamilyOf(session.catalog(), *table).size() > 1)
      throw Error(sqlstate::kInvalidTableDefinition,
                  "inherited column \"{}\" must be renamed in child tables too", target.member);
    RenameColumn(session, *relation, target.member, statement.new_name);
  } else if (const auto* index = relation->As<Index>()) {
    RenameIndex(session, *index, statement.new_name);
  } else {
    session.catalog_session().LockObject(relation->oid, kExclusively);
    PlaceRelation(session, session.catalog().Get<Table>(relation->oid), relation->schema,
                  statement.new_name);
  }
}

void RenameDomainConstraint(CommandContext& session, const ast::Rename& statement) {
  const auto& domain =
      *OpenObject(session, ObjectType::kDomain, statement.object.name, kExclusively).As<UserType>();
  const Oid oid = ConstraintOf(domain, statement.object.member).oid;
  RequireFreeConstraintName(domain, statement.new_name);
  SetName(session, oid, statement.new_name);
}

void RenameGlobal(CommandContext& session, const ast::Rename& statement) {
  const Object& object =
      OpenObject(session, statement.object.type, statement.object.name, kExclusively);
  RequireUserObject(object);
  if (object.kind == ObjectKind::kRole &&
      (object.oid == session.statement().session_role() || object.oid == session.current_role())) {
    throw Error(sqlstate::kFeatureNotSupported, "{} user cannot be renamed",
                object.oid == session.statement().session_role() ? "session" : "current");
  }
  if (object.kind != ObjectKind::kDatabase && object.name.starts_with("pg_")) {
    throw Error(sqlstate::kReservedName, "{} name \"{}\" is reserved", KindName(object),
                object.name);
  }
  if (object.kind == ObjectKind::kSchema) RequireOnDatabase(session, privilege::kCreate);
  if (object.kind == ObjectKind::kDatabase) RequireCreateDatabase(session, "rename");
  ClaimGlobalName(session, object.kind, statement.new_name);
  if (const auto* database = object.As<Database>()) {
    if (database->oid == session.catalog().database()) {
      throw Error(sqlstate::kFeatureNotSupported, "current database cannot be renamed");
    }
    RequireNoOtherSessions(session, *database, "database");
  }
  SetName(session, object.oid, statement.new_name);
  if (const auto* role = object.As<Role>();
      role != nullptr && IsMd5Verifier(role->password_verifier)) {
    session.catalog_session().Alter<Role>(role->oid,
                                          [](Role& edited) { edited.password_verifier.clear(); });
    Notice(session, "MD5 password cleared because of role rename");
  }
}

Oid DestinationSchema(CommandContext& session, const Object& object, std::string_view name) {
  const Schema* schema = session.catalog().FindSchema(name);
  if (name == "pg_temp" || (schema != nullptr && schema->temporary) ||
      session.catalog().IsTemporary(object)) {
    throw Error(sqlstate::kFeatureNotSupported,
                "cannot move objects into or out of temporary schemas");
  }
  return CreationSchema(session, {object.name, name});
}

void MoveRelation(CommandContext& session, const Table& table, Oid schema) {
  const auto claim = [&](const Object& relation) {
    if (session.catalog_session().ClaimName(relation.kind, schema, relation.name) == nullptr)
      return;
    throw Error(sqlstate::kDuplicateTable, R"(relation "{}" already exists in schema "{}")",
                relation.name, session.catalog().Get<Schema>(schema).name);
  };
  claim(table);
  PlaceRelation(session, table, schema, table.name);
  for (const auto& index : table.indexes) {
    claim(*index);
    Place(session, index->oid, schema, index->name);
  }
  for (const auto& constraint : table.constraints) {
    Place(session, constraint->oid, schema, constraint->name);
  }
  for (const auto& trigger : table.triggers) Place(session, trigger->oid, schema, trigger->name);
  for (const Table* sequence : OwnedSequences(session, table.oid)) {
    session.catalog_session().LockObject(sequence->oid, kExclusively);
    MoveRelation(session, *sequence, schema);
  }
}

}  // namespace

void Rename(CommandContext& session, const ast::Rename& statement) {
  switch (statement.object.type) {
    case ObjectType::kDomainConstraint:
      return RenameDomainConstraint(session, statement);
    case ObjectType::kTrigger:
      return RenameTrigger(session, statement);
    case ObjectType::kFunction:
    case ObjectType::kProcedure:
    case ObjectType::kAggregate:
    case ObjectType::kRoutine: {
      const Object& routine =
          OpenObject(session, statement.object.type, statement.object.name, kExclusively);
      if (!session.catalog().IsTemporary(routine))
        session.access().Require(session.catalog().Get<Schema>(routine.schema), privilege::kCreate);
      return PlaceRoutine(session, *routine.As<Routine>(), routine.schema, statement.new_name);
    }
    case ObjectType::kType:
    case ObjectType::kDomain: {
      const UserType& type = OpenAlteredType(session, statement.object);
      return PlaceType(session, type, type.schema, statement.new_name);
    }
    case ObjectType::kSchema:
    case ObjectType::kDatabase:
    case ObjectType::kTablespace:
    case ObjectType::kRole:
    case ObjectType::kCollation:
    case ObjectType::kExtension:
      return RenameGlobal(session, statement);
    default:
      return RenameInRelation(session, statement);
  }
}

void AlterSchema(CommandContext& session, const ast::AlterSchema& statement) {
  const ast::ObjectName& target = statement.object;
  if (target.type == ObjectType::kExtension || target.type == ObjectType::kCollation)
    throw Unsupported(fmt::format("moving this {}", KindName(target.type)));
  if (ast::IsRoutineType(target.type)) {
    const Object& routine = OpenObject(session, target.type, target.name, kExclusively);
    const Oid schema = DestinationSchema(session, routine, statement.schema);
    if (schema != routine.schema)
      PlaceRoutine(session, *routine.As<Routine>(), schema, routine.name);
    return;
  }
  const Object* object = target.type > ObjectType::kSequence
                             ? &OpenAlteredType(session, target)
                             : OpenAlteredRelation(session, target.name, target.type,
                                                   statement.if_exists, kExclusively);
  if (object == nullptr) return;
  if (object->kind == ObjectKind::kIndex) {
    throw Error(sqlstate::kWrongObjectType, "cannot change schema of index \"{}\"", object->name)
        .Hint("Change the schema of the table instead.");
  }
  const auto* table = object->As<Table>();
  if (table != nullptr && table->sequence.owned_by.oid != 0) {
    throw Error(sqlstate::kFeatureNotSupported,
                "cannot move an owned sequence into another schema");
  }
  const Oid schema = DestinationSchema(session, *object, statement.schema);
  if (schema == object->schema) return;
  if (table != nullptr) {
    MoveRelation(session, *table, schema);
  } else {
    PlaceType(session, *object->As<UserType>(), schema, object->name);
  }
}

}  // namespace throngdb::ddl
