// DDL on schemas, databases and types, and the statements that take any kind of object.
#include "parser/convert/converter.h"

namespace throngdb {
namespace {

const char* NameOfUnsupportedObject(::ObjectType type) {
  constexpr std::pair<::ObjectType, const char*> kNames[] = {
      {OBJECT_ACCESS_METHOD, "a user-defined access method"},
      {OBJECT_CAST, "a user-defined cast"},
      {OBJECT_CONVERSION, "a user-defined conversion"},
      {OBJECT_EVENT_TRIGGER, "an event trigger"},
      {OBJECT_FDW, "a foreign-data wrapper"},
      {OBJECT_FOREIGN_SERVER, "a foreign server"},
      {OBJECT_FOREIGN_TABLE, "a foreign table"},
      {OBJECT_LANGUAGE, "a procedural language"},
      {OBJECT_LARGEOBJECT, "a large object"},
      {OBJECT_OPCLASS, "a user-defined operator class"},
      {OBJECT_OPERATOR, "a user-defined operator"},
      {OBJECT_OPFAMILY, "a user-defined operator family"},
      {OBJECT_PARAMETER_ACL, "a privilege on a parameter"},
      {OBJECT_POLICY, "row-level security"},
      {OBJECT_PUBLICATION, "a publication"},
      {OBJECT_RULE, "a rule"},
      {OBJECT_SUBSCRIPTION, "a subscription"},
      {OBJECT_STATISTIC_EXT, "a statistics object"},
      {OBJECT_TRANSFORM, "a transform"},
      {OBJECT_TYPE, "a user-defined base type"},
  };
  for (const auto& [known, name] : kNames) {
    if (known == type) return name;
  }
  return "text search";
}

}  // namespace

ast::ObjectType Converter::ToObjectType(::ObjectType type) {
  using enum ast::ObjectType;
  constexpr std::pair<::ObjectType, ast::ObjectType> kTypes[] = {
      {OBJECT_TABLE, kTable},
      {OBJECT_INDEX, kIndex},
      {OBJECT_VIEW, kView},
      {OBJECT_SEQUENCE, kSequence},
      {OBJECT_TYPE, kType},
      {OBJECT_DOMAIN, kDomain},
      {OBJECT_COLLATION, kCollation},
      {OBJECT_SCHEMA, kSchema},
      {OBJECT_DATABASE, kDatabase},
      {OBJECT_TABLESPACE, kTablespace},
      {OBJECT_ROLE, kRole},
      {OBJECT_EXTENSION, kExtension},
      {OBJECT_MATVIEW, kMaterializedView},
      {OBJECT_FUNCTION, kFunction},
      {OBJECT_PROCEDURE, kProcedure},
      {OBJECT_AGGREGATE, kAggregate},
      {OBJECT_ROUTINE, kRoutine},
      {OBJECT_TRIGGER, kTrigger},
      {OBJECT_COLUMN, kColumn},
      {OBJECT_ATTRIBUTE, kAttribute},
      {OBJECT_TABCONSTRAINT, kTableConstraint},
      {OBJECT_DOMCONSTRAINT, kDomainConstraint},
  };
  for (const auto& [raw, converted] : kTypes) {
    if (raw == type) return converted;
  }
  throw Unsupported(NameOfUnsupportedObject(type));
}

// The grammar has a different shape for nearly every statement and kind of object.
ast::ObjectName Converter::ToObjectName(::ObjectType type, const void* object,
                                        const RangeVar* relation) {
  ast::ObjectName result{.type = ToObjectType(type)};
  if (relation != nullptr) {
    result.name = ToRelationName(*relation);
  } else if (TagOf(object) == T_RangeVar) {
    result.name = ToRelationName(NodeAs<RangeVar>(object));
  } else if (TagOf(object) == T_ObjectWithArgs) {
    result.name = ToRoutineName(NodeAs<ObjectWithArgs>(object));
  } else if (TagOf(object) == T_String) {
    result.name.name = Text(NodeAs<String>(object).sval);
  } else if (TagOf(object) == T_TypeName) {
    const ast::TypeName type_name = ToType(NodeAs<::TypeName>(object));
    Refuse(type_name.array_dimensions > 0, "naming an array type here", type_name.name.offset);
    result.name = type_name.name;
  } else if (const auto* parts = &NodeAs<::List>(object);
             ItemAt<::Node>(parts, 0).type == T_TypeName) {
    result.name = ToType(ItemAt<::TypeName>(parts, 0)).name;
    result.member = Text(ItemAt<String>(parts, 1).sval);
  } else if (type == OBJECT_COLUMN || type == OBJECT_TABCONSTRAINT || type == OBJECT_TRIGGER) {
    const ast::Names names = ToNames(parts);
    if (names.size() < 2) throw Error(sqlstate::kSyntaxError, "column name must be qualified");
    result.name = ToQualifiedName(names.first(names.size() - 1));
    result.member = names.back();
  } else {
    result.name = ToQualifiedName(parts);
  }
  return result;
}

const ast::Statement* Converter::ToObjectStatement(const void* node) {
  switch (TagOf(node)) {
    case T_CreateSchemaStmt:
      return ToCreateSchema(NodeAs<CreateSchemaStmt>(node));
    case T_DropOwnedStmt: {
      auto& drop = New<ast::DisposeOwned>();
      drop.roles = ToRoles(NodeAs<DropOwnedStmt>(node).roles);
      drop.cascade = NodeAs<DropOwnedStmt>(node).behavior == DROP_CASCADE;
      return &drop;
    }
    case T_ReassignOwnedStmt: {
      auto& reassign = New<ast::DisposeOwned>();
      reassign.roles = ToRoles(NodeAs<ReassignOwnedStmt>(node).roles);
      reassign.new_owner = ToRole(*NodeAs<ReassignOwnedStmt>(node).newrole);
      return &reassign;
    }
    case T_CreatedbStmt: {
      auto& create = New<ast::CreateDatabase>();
      create.name = Text(NodeAs<CreatedbStmt>(node).dbname);
      create.options = ToOptions(NodeAs<CreatedbStmt>(node).options);
      return &create;
    }
    case T_AlterDatabaseStmt: {
      auto& alter = New<ast::AlterDatabase>();
      alter.name = Text(NodeAs<AlterDatabaseStmt>(node).dbname);
      alter.options = ToOptions(NodeAs<AlterDatabaseStmt>(node).options);
      return &alter;
    }
    case T_AlterDatabaseSetStmt: {
      auto& alter = New<ast::AlterDefaultSetting>();
      alter.database = Text(NodeAs<AlterDatabaseSetStmt>(node).dbname);
      alter.set = ToSet(*NodeAs<AlterDatabaseSetStmt>(node).setstmt);
      return &alter;
    }
    case T_AlterRoleSetStmt: {
      const auto& raw = NodeAs<AlterRoleSetStmt>(node);
      auto& alter = New<ast::AlterDefaultSetting>();
      alter.database = Text(raw.database);
      alter.role = ToOptionalRole(raw.role);
      alter.set = ToSet(*raw.setstmt);
      alter.is_alter_role = true;
      return &alter;
    }
    case T_CreateTableSpaceStmt: {
      const auto& raw = NodeAs<CreateTableSpaceStmt>(node);
      auto& create = New<ast::CreateTablespace>();
      create.name = Text(raw.tablespacename);
      create.owner = ToOptionalRole(raw.owner);
      create.location = Text(raw.location);
      create.options = ToOptions(raw.options);
      return &create;
    }
    case T_CreateEnumStmt: {
      auto& create = New<ast::CreateEnum>();
      create.name = ToQualifiedName(NodeAs<CreateEnumStmt>(node).typeName);
      create.labels = ToNames(NodeAs<CreateEnumStmt>(node).vals);
      return &create;
    }
    case T_AlterEnumStmt: {
      const auto& raw = NodeAs<AlterEnumStmt>(node);
      auto& alter = New<ast::AlterEnum>();
      alter.name = ToQualifiedName(raw.typeName);
      alter.label = Text(raw.newVal);
      alter.old_label = OptionalText(raw.oldVal);
      alter.neighbor = OptionalText(raw.newValNeighbor);
      alter.after = raw.newValIsAfter;
      alter.if_not_exists = raw.skipIfNewValExists;
      return &alter;
    }
    case T_CompositeTypeStmt: {
      auto& create = New<ast::CreateComposite>();
      create.name = ToRelationName(*NodeAs<CompositeTypeStmt>(node).typevar);
      create.attributes = ToTypedColumns(NodeAs<CompositeTypeStmt>(node).coldeflist);
      return &create;
    }
    case T_CreateDomainStmt:
      return ToCreateDomain(NodeAs<CreateDomainStmt>(node));
    case T_AlterDomainStmt:
      return ToAlterDomain(NodeAs<AlterDomainStmt>(node));
    case T_DefineStmt:
      if (NodeAs<DefineStmt>(node).kind == OBJECT_AGGREGATE)
        return ToCreateAggregate(NodeAs<DefineStmt>(node));
      return ToCreateCollation(NodeAs<DefineStmt>(node));
    case T_CreateExtensionStmt: {
      const auto& raw = NodeAs<CreateExtensionStmt>(node);
      auto& create = New<ast::CreateExtension>();
      create.name = Text(raw.extname);
      create.options = ToOptions(raw.options);
      create.if_not_exists = raw.if_not_exists;
      return &create;
    }
    case T_CreateRoleStmt:
      return ToCreateRole(NodeAs<CreateRoleStmt>(node));
    case T_AlterRoleStmt:
      return ToAlterRole(NodeAs<AlterRoleStmt>(node));
    case T_AlterOwnerStmt: {
      const auto& raw = NodeAs<AlterOwnerStmt>(node);
      auto& alter = New<ast::AlterOwner>();
      alter.object = ToObjectName(raw.objectType, raw.object, raw.relation);
      alter.owner = ToRole(*raw.newowner);
      return &alter;
    }
    case T_AlterObjectSchemaStmt: {
      const auto& raw = NodeAs<AlterObjectSchemaStmt>(node);
      auto& alter = New<ast::AlterSchema>();
      alter.object = ToObjectName(raw.objectType, raw.object, raw.relation);
      alter.schema = Text(raw.newschema);
      alter.if_exists = raw.missing_ok;
      return &alter;
    }
    case T_RenameStmt:
      return ToRename(NodeAs<RenameStmt>(node));
    case T_DropStmt:
      return ToDrop(NodeAs<DropStmt>(node));
    case T_DropdbStmt: {
      const auto& raw = NodeAs<DropdbStmt>(node);
      ast::Drop& drop = NewDrop(ast::ObjectType::kDatabase, raw.dbname, raw.missing_ok);
      drop.force = raw.options != nullptr;  // FORCE is the only option.
      return &drop;
    }
    case T_DropTableSpaceStmt: {
      const auto& raw = NodeAs<DropTableSpaceStmt>(node);
      return &NewDrop(ast::ObjectType::kTablespace, raw.tablespacename, raw.missing_ok);
    }
    case T_DropRoleStmt: {
      auto& drop = New<ast::Drop>();
      drop.type = ast::ObjectType::kRole;
      drop.if_exists = NodeAs<DropRoleStmt>(node).missing_ok;
      drop.names = Map<RoleSpec>(NodeAs<DropRoleStmt>(node).roles, [&](const RoleSpec& role) {
        if (role.roletype != ROLESPEC_CSTRING) {
          throw Error(sqlstate::kInvalidParameterValue,
                      "cannot use special role specifier in DROP ROLE");
        }
        return ast::QualifiedName{.name = Text(role.rolename)};
      });
      return &drop;
    }
    case T_TruncateStmt: {
      const auto& raw = NodeAs<TruncateStmt>(node);
      auto& truncate = New<ast::Truncate>();
      truncate.tables = ToRelationNames(raw.relations);
      truncate.restart_identity = raw.restart_seqs;
      truncate.cascade = raw.behavior == DROP_CASCADE;
      return &truncate;
    }
    case T_CommentStmt: {
      const auto& raw = NodeAs<CommentStmt>(node);
      auto& comment = New<ast::Comment>();
      comment.object = ToObjectName(raw.objtype, raw.object, nullptr);
      comment.text = Text(raw.comment);
      return &comment;
    }
    case T_GrantStmt:
      return ToGrant(NodeAs<GrantStmt>(node));
    case T_AlterDefaultPrivilegesStmt:
      return ToAlterDefaultPrivileges(NodeAs<AlterDefaultPrivilegesStmt>(node));
    case T_GrantRoleStmt:
      return ToGrantRole(NodeAs<GrantRoleStmt>(node));
    case T_ReindexStmt:
      return ToReindex(NodeAs<ReindexStmt>(node));
    default:
      return nullptr;
  }
}

const ast::Statement* Converter::ToCreateSchema(const CreateSchemaStmt& raw) {
  auto& create = New<ast::CreateSchema>();
  create.name = Text(raw.schemaname);
  create.owner = ToOptionalRole(raw.authrole);
  create.elements =
      Map<::Node>(raw.schemaElts, [&](const ::Node& element) { return ToStatement(&element); });
  create.if_not_exists = raw.if_not_exists;
  return &create;
}

const ast::Statement* Converter::ToCreateCollation(const DefineStmt& raw) {
  Refuse(raw.kind != OBJECT_COLLATION, NameOfUnsupportedObject(raw.kind));
  auto& create = New<ast::CreateCollation>();
  create.name = ToQualifiedName(raw.defnames);
  create.if_not_exists = raw.if_not_exists;
  const auto& first = ItemAt<DefElem>(raw.definition, 0);
  if (LengthOf(raw.definition) == 1 && std::string_view(first.defname) == "from" &&
      first.arg != nullptr) {
    if (first.arg->type == T_List || first.arg->type == T_TypeName || first.arg->type == T_String) {
      create.from = ToObjectName(OBJECT_COLLATION, first.arg, nullptr).name;
      return &create;
    }
  }
  create.options = ToOptions(raw.definition);
  return &create;
}

const ast::Statement* Converter::ToRename(const RenameStmt& raw) {
  using enum ast::ObjectType;
  auto& rename = New<ast::Rename>();
  if (raw.relation == nullptr && raw.object == nullptr) {
    rename.object = {.type = ToObjectType(raw.renameType), .name = {Text(raw.subname)}};
  } else {
    rename.object = ToObjectName(raw.renameType, raw.object, raw.relation);
    rename.object.member = Text(raw.subname);
  }
  rename.altered = rename.object.type;
  if (rename.altered == kColumn || rename.altered == kAttribute) {
    rename.altered = ToObjectType(raw.relationType);
  }
  if (rename.altered == kTableConstraint) rename.altered = kTable;
  if (rename.altered == kDomainConstraint) rename.altered = kDomain;
  rename.new_name = Text(raw.newname);
  rename.if_exists = raw.missing_ok;
  return &rename;
}

const ast::Statement* Converter::ToDrop(const DropStmt& raw) {
  auto& drop = New<ast::Drop>();
  drop.type = ToObjectType(raw.removeType);
  drop.names = Map<::Node>(raw.objects, [&](const ::Node& object) {
    const ast::ObjectName target = ToObjectName(raw.removeType, &object, nullptr);
    drop.member = target.member;
    return target.name;
  });
  drop.if_exists = raw.missing_ok;
  drop.cascade = raw.behavior == DROP_CASCADE;
  drop.concurrently = raw.concurrent;
  return &drop;
}

ast::Drop& Converter::NewDrop(ast::ObjectType type, const char* name, bool if_exists) {
  auto& drop = New<ast::Drop>();
  drop.type = type;
  drop.names = {Keep(ast::QualifiedName{.name = Text(name)}), 1};
  drop.if_exists = if_exists;
  return drop;
}

const ast::Statement* Converter::ToReindex(const ReindexStmt& raw) {
  using enum ast::ObjectType;
  Refuse(raw.kind == REINDEX_OBJECT_SYSTEM, "REINDEX SYSTEM");
  auto& reindex = New<ast::Reindex>();
  if (raw.relation != nullptr) {
    reindex.object = {raw.kind == REINDEX_OBJECT_INDEX ? kIndex : kTable,
                      ToRelationName(*raw.relation)};
  } else {
    reindex.object = {raw.kind == REINDEX_OBJECT_SCHEMA ? kSchema : kDatabase, {Text(raw.name)}};
  }
  for (const ast::Option& option : ToOptions(raw.params)) {
    Refuse(option.name != "concurrently", fmt::format("REINDEX option \"{}\"", option.name),
           option.offset);
    reindex.concurrently = option.AsBool();
  }
  return &reindex;
}

}  // namespace throngdb
