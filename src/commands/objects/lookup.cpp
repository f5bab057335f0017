#include "commands/objects/lookup.h"

#include <algorithm>
#include <utility>

#include "commands/routines/routines.h"
#include "types/strings/quoting.h"

namespace throngdb::ddl {
namespace {

using ast::ObjectType;

void RequireThisDatabase(CommandContext& session, const ast::QualifiedName& name) {
  const CatalogView& catalog = session.catalog();
  if (name.database.empty() || name.database == catalog.Get<Database>(catalog.database()).name) {
    return;
  }
  throw Error(sqlstate::kFeatureNotSupported,
              "cross-database references are not implemented: \"{}.{}\"", name.database,
              Written(name))
      .At(name.offset);
}

// While we wait for the lock, the name may pass to another object.
const Object* LockByName(CommandContext& session, TableLockMode mode,
                         FunctionRef<const Object*()> find) {
  session.catalog_session().Refresh();
  const Object* found = find();
  for (Oid locked = 0; found != nullptr && found->oid != locked; found = find()) {
    locked = found->oid;
    if (mode == TableLockMode::kAccessExclusive) LockAncestors(session, *found);
    session.catalog_session().LockObject(locked, mode);
  }
  return found;
}

bool LacksSchema(CommandContext& session, const ast::QualifiedName& name) {
  if (name.schema == "pg_temp") return session.search_path().temporary == 0;
  return !name.schema.empty() && session.catalog().FindSchema(name.schema) == nullptr;
}

bool IsRelationType(ObjectType type) { return type <= ObjectType::kSequence; }

const Object* Look(CommandContext& session, ObjectType type, const ast::QualifiedName& name) {
  const CatalogView& catalog = session.catalog();
  switch (type) {
    case ObjectType::kType:
    case ObjectType::kDomain:
      if ((name.schema.empty() || name.schema == "pg_catalog") &&
          FindBuiltinType(name.name) != nullptr) {
        throw Error(sqlstate::kInsufficientPrivilege,
                    "permission denied: \"{}\" is a built-in type", name.name);
      }
      return catalog.FindType(session.search_path(), name.schema, name.name);
    case ObjectType::kSchema:
      return catalog.FindSchema(name.name);
    case ObjectType::kDatabase:
      return catalog.FindDatabase(name.name);
    case ObjectType::kTablespace:
      return catalog.FindTablespace(name.name);
    case ObjectType::kRole:
      return catalog.FindRole(name.name);
    case ObjectType::kExtension:
      return catalog.FindExtension(name.name);
    case ObjectType::kFunction:
    case ObjectType::kProcedure:
    case ObjectType::kAggregate:
    case ObjectType::kRoutine:
      return LookForRoutine(session, type, name);
    case ObjectType::kCollation:
      return nullptr;
    default:
      return catalog.FindRelation(session.search_path(), name.schema, name.name);
  }
}

std::string DescribeObject(StatementContext& session, const Object& object) {
  if (object.kind == ObjectKind::kDefaultPrivileges) {
    return fmt::format("default privileges of role {}",
                       session.catalog().Get<Role>(object.owner).name);
  }
  if (const auto* constraint = object.As<Constraint>()) {
    if (constraint->table == 0) return fmt::format("constraint {}", object.name);
    return fmt::format("constraint {} on {}", object.name, Describe(session, {constraint->table}));
  }
  if (const auto* trigger = object.As<Trigger>())
    return fmt::format("trigger {} on {}", object.name, Describe(session, {trigger->table}));
  if (const auto* routine = object.As<Routine>())
    return fmt::format("function {}{}", DisplayName(session, object),
                       TypeList(session, routine->InputTypes()));
  if (object.kind == ObjectKind::kType) return "type " + TypeName(session, object.oid);
  return fmt::format("{} {}", KindName(object),
                     object.schema != 0 ? DisplayName(session, object) : object.name);
}

void RequireNeed(CommandContext& session, const Object& object, uint32_t need) {
  if (need == kNeedsMaintainer) {
    const auto* index = object.As<Index>();
    const Object& table = index != nullptr ? session.catalog().Get<Table>(index->table) : object;
    if ((session.access().Held(table) & privilege::kMaintain) != 0) return;
    need = kNeedsOwner;
  }
  const Access& access = session.access();
  if (need == kNeedsNothing) return;
  if (need != kNeedsOwner && need != kNeedsOwnerOfItOrSchema) return access.Require(object, need);
  if (const auto* role = object.As<Role>()) return RequirePowerOver(session, *role);
  const auto* schema = session.catalog().Find<Schema>(object.schema);
  if (need == kNeedsOwner || schema == nullptr || !access.HasPowersOf(schema->owner))
    access.RequireOwner(object);
}

}  // namespace

void Notice(CommandContext& session, std::string message, std::string detail) {
  Diagnostic notice;
  notice.sqlstate = sqlstate::kSuccessfulCompletion.code;
  notice.message = std::move(message);
  notice.detail = std::move(detail);
  session.statement().notices().SendNotice(NoticeLevel::kNotice, notice);
}

void Notice(CommandContext& session, NoticeLevel level, const Error& error) {
  session.statement().notices().SendNotice(level, error.diagnostic());
}

void SkipOrThrow(CommandContext& session, bool skip, Error error) {
  if (!skip) throw std::move(error);
  Diagnostic& notice = error.diagnostic();
  // A notice keeps its code only if it is about a duplicate.
  if (notice.message.find("already exists") == std::string::npos) {
    notice.sqlstate = sqlstate::kSuccessfulCompletion.code;
  }
  notice.message += ", skipping";
  Notice(session, NoticeLevel::kNotice, error);
}

void RequireOwnTransaction(CommandContext& session, std::string_view command) {
  if (session.statement().running() != nullptr)
    throw Error(sqlstate::kActiveSqlTransaction, "{} cannot be executed from a function", command);
  if (session.block().in_transaction_block()) {
    throw Error(sqlstate::kActiveSqlTransaction, "{} cannot run inside a transaction block",
                command);
  }
}

std::string Written(const ast::QualifiedName& name) {
  return fmt::format("{}{}{}", name.schema, name.schema.empty() ? "" : ".", name.name);
}

std::string_view KindName(ObjectType type) {
  static constexpr std::string_view kNames[] = {
      "table",      "index",    "view",       "materialized view",
      "sequence",   "type",     "type",       "collation",
      "schema",     "database", "tablespace", "role",
      "extension",  "function", "procedure",  "aggregate",
      "routine",    "column",   "column",     "constraint",
      "constraint", "trigger"};
  return kNames[Raw(type)];
}

bool IsOfType(const Object& relation, ObjectType type) {
  if (type == ObjectType::kRoutine || type == ObjectType::kAggregate)
    return relation.kind == ObjectKind::kRoutine;
  return KindName(relation) == (type == ObjectType::kType ? "composite type" : KindName(type));
}

void RequireType(const Object& relation, ObjectType type) {
  if (IsOfType(relation, type)) return;
  throw Error(sqlstate::kWrongObjectType, "\"{}\" is not {} {}{}", relation.name,
              type == ObjectType::kIndex ? "an" : "a",
              type == ObjectType::kType ? "composite " : "", KindName(type));
}

void RequireUserObject(const Object& object) {
  if (object.database == 0 && !IsShared(object.kind)) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied: \"{}\" is a system {}",
                object.name, object.kind == ObjectKind::kSchema ? "schema" : "catalog");
  }
}

const Object* FindRelation(CommandContext& session, const ast::QualifiedName& name,
                           TableLockMode mode, uint32_t need) {
  return FindObject(session, ObjectType::kTable, name, mode, need);
}

const Object& OpenRelation(CommandContext& session, const ast::QualifiedName& name,
                           TableLockMode mode, uint32_t need) {
  if (const Object* relation = FindRelation(session, name, mode, need)) return *relation;
  throw MissingRelation(session, name);
}

const Table& OpenTable(CommandContext& session, const ast::QualifiedName& name, TableLockMode mode,
                       uint32_t need) {
  const Object& relation = OpenRelation(session, name, mode, need);
  RequireType(relation, ObjectType::kTable);
  RequireUserObject(relation);
  return *relation.As<Table>();
}

const Object* OpenAlteredRelation(CommandContext& session, const ast::QualifiedName& name,
                                  ObjectType altered, bool if_exists, TableLockMode mode) {
  const Object* relation = FindRelation(session, name, mode);
  if (relation == nullptr) {
    if (!if_exists) throw MissingRelation(session, name);
    Notice(session, fmt::format("relation \"{}\" does not exist, skipping", name.name));
    return nullptr;
  }
  RequireUserObject(*relation);
  if (altered != ObjectType::kTable) {
    RequireType(*relation, altered);
  } else if (IsOfType(*relation, ObjectType::kType)) {
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is a composite type", relation->name)
        .Hint("Use ALTER TYPE instead.");
  }
  return relation;
}

const Object* FindObject(CommandContext& session, ObjectType type, const ast::QualifiedName& name,
                         TableLockMode mode, uint32_t need) {
  RequireThisDatabase(session, name);
  const Object* object = LockByName(session, mode, [&] {
    const Object* found = Look(session, type, name);
    if (found != nullptr) RequireNeed(session, *found, need);
    return found;
  });
  if (object != nullptr && type == ObjectType::kDomain &&
      (object->As<UserType>()->type_kind != UserTypeKind::kDomain ||
       object->As<UserType>()->extension != 0)) {
    throw Error(sqlstate::kWrongObjectType, "\"{}\" is not a domain", Written(name));
  }
  return object;
}

const Object& OpenObject(CommandContext& session, ObjectType type, const ast::QualifiedName& name,
                         TableLockMode mode, uint32_t need) {
  if (const Object* object = FindObject(session, type, name, mode, need)) return *object;
  throw IsRelationType(type) ? MissingRelation(session, name) : Missing(session, type, name);
}

Error MissingRelation(CommandContext& session, const ast::QualifiedName& name) {
  if (LacksSchema(session, name)) return Missing(session, ObjectType::kTable, name);
  return {sqlstate::kUndefinedTable, "relation \"{}\" does not exist", Written(name)};
}

bool HoldsRows(const Object& relation) {
  return relation.kind == ObjectKind::kTable && relation.As<Table>()->holds_rows();
}

void LockAncestors(CommandContext& session, const Object& object) {
  const auto* index = object.As<Index>();
  const auto* table =
      index != nullptr ? session.catalog().Find<Table>(index->table) : object.As<Table>();
  const auto* parent = table != nullptr ? session.catalog().Find<Table>(table->parent) : nullptr;
  if (parent == nullptr) return;
  CheckStack();
  LockAncestors(session, *parent);
  session.catalog_session().LockObject(parent->oid, TableLockMode::kAccessExclusive);
}

Error Missing(CommandContext& session, ObjectType type, const ast::QualifiedName& name) {
  if (LacksSchema(session, name)) return Missing(session, ObjectType::kSchema, {name.schema});
  if (ast::IsRoutineType(type)) return MissingRoutine(session, type, name);
  SqlState state = sqlstate::kUndefinedObject;
  if (type == ObjectType::kSchema) state = sqlstate::kInvalidSchemaName;
  if (type == ObjectType::kDatabase) state = sqlstate::kInvalidCatalogName;
  if (IsRelationType(type) && type != ObjectType::kIndex) state = sqlstate::kUndefinedTable;
  return {state, "{} \"{}\" does not exist", KindName(type),
          IsRelationType(type) ? std::string(name.name) : Written(name)};
}

const Role& OpenRole(CommandContext& session, const ast::RoleName& name, TableLockMode mode) {
  using Type = ast::RoleName::Type;
  std::string_view role = name.type == Type::kPublic ? "public" : name.name;
  if (name.type == Type::kCurrentUser || name.type == Type::kSessionUser) {
    const Oid oid = name.type == Type::kCurrentUser ? session.current_role()
                                                    : session.statement().session_role();
    role = session.catalog().Get<Role>(oid).name;
  }
  return *OpenObject(session, ObjectType::kRole, {role}, mode, kNeedsNothing).As<Role>();
}

void RequirePowerOver(CommandContext& session, const Role& role) {
  if (role.superuser)
    session.access().RequireSuperuser("alter superuser roles or change superuser attribute");
  if (!session.access().creates_roles())
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied");
}

void RequireMembership(CommandContext& session, const Role& role) {
  if (MayBecome(session.catalog(), session.current_role(), role.oid)) return;
  if (IsMemberOf(session.catalog(), session.current_role(), role.oid))
    throw Error(sqlstate::kInsufficientPrivilege, "must be able to SET ROLE \"{}\"", role.name);
  throw Error(sqlstate::kInsufficientPrivilege, "must be member of role \"{}\"", role.name);
}

void RequirePowersOf(CommandContext& session, const Role& role) {
  if (!session.access().HasPowersOf(role.oid)) RequireMembership(session, role);
}

void RequireOnDatabase(CommandContext& session, uint32_t privileges) {
  session.access().Require(session.catalog().Get<Database>(session.catalog().database()),
                           privileges);
}

int ColumnOf(const Table& table, std::string_view name, std::string_view verb) {
  if (const int position = table.FindColumn(name); position >= 0) return position;
  if (IsSystemColumn(name) && table.holds_rows()) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot {} system column \"{}\"", verb, name);
  }
  throw Error(sqlstate::kUndefinedColumn, R"(column "{}" of relation "{}" does not exist)", name,
              table.name);
}

bool IsSystemColumn(std::string_view name) {
  static constexpr std::string_view kNames[] = {"tableoid", "cmax", "xmax", "cmin", "xmin", "ctid"};
  return std::ranges::find(kNames, name) != std::end(kNames);
}

Oid CreationSchema(CommandContext& session, const ast::QualifiedName& name, bool temporary) {
  RequireThisDatabase(session, name);
  CatalogSession& catalog = session.catalog_session();
  catalog.Refresh();
  const SearchPath& path = session.search_path();
  if (name.schema == "pg_temp" || (name.schema.empty() && (temporary || path.creates_temporary))) {
    session.statement().RequireUnrestricted("create temporary table");
    RequireOnDatabase(session, privilege::kTemporary);
    return catalog.EnsureTemporarySchema();
  }
  if (name.schema.empty() && path.named.empty()) {
    throw Error(sqlstate::kInvalidSchemaName, "no schema has been selected to create in")
        .At(name.offset);
  }
  if (LacksSchema(session, name)) throw Missing(session, ObjectType::kTable, name).At(name.offset);
  const Schema& schema = name.schema.empty() ? catalog.view().Get<Schema>(path.named.front())
                                             : *catalog.view().FindSchema(name.schema);
  if (schema.temporary && schema.oid != path.temporary) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "cannot create relations in temporary schemas of other sessions");
  }
  if (temporary && !schema.temporary) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "cannot create temporary relation in non-temporary schema")
        .At(name.offset);
  }
  if (schema.database == 0) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied to create \"{}.{}\"",
                schema.name, name.name)
        .Detail("System catalog modifications are currently disallowed.");
  }
  if (schema.temporary) {
    session.statement().RequireUnrestricted("create temporary table");
  } else {
    session.access().Require(schema, privilege::kCreate);
  }
  return schema.oid;
}

std::string Describe(StatementContext& session, ObjectRef object, bool is_default) {
  const Object* found = session.catalog().FindObject(object.oid);
  if (found == nullptr) return fmt::format("object {}", object.oid);
  std::string whole = DescribeObject(session, *found);
  if (object.attnum == 0) return whole;
  return fmt::format("{}column {} of {}", is_default ? "default value for " : "",
                     found->As<Table>()->columns[object.attnum - 1].name, whole);
}

std::string DisplayName(StatementContext& session, const Object& object) {
  const CatalogView& catalog = session.catalog();
  const bool visible = catalog.IsVisible(session.search_path(), object);
  return visible ? QuoteIdentifier(object.name) : FullName(catalog, object);
}

std::string FullName(const CatalogView& catalog, const Object& object) {
  return QuoteIdentifier(catalog.SchemaName(object)) + "." + QuoteIdentifier(object.name);
}

std::string TypeName(StatementContext& session, Oid type, int32_t typmod) {
  const auto* own = session.catalog().Find<UserType>(type);
  if (own == nullptr) return session.catalog().TypeOf(type).Format(typmod);
  return own->element != 0 ? TypeName(session, own->element) + "[]" : DisplayName(session, *own);
}

}  // namespace throngdb::ddl
