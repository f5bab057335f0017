#include "runtime/fibers/fiber.h"
// Last, for its macros.
#include "parser/convert/converter.h"

namespace throngdb {
namespace {

// Off a fiber nothing else bounds the recursion.
constexpr int kMaxDepth = 5000;

const char* NameOfUnsupportedStatement(NodeTag tag) {
  constexpr std::pair<NodeTag, const char*> kNames[] = {
      {T_AlterCollationStmt, "ALTER COLLATION"},
      {T_AlterDatabaseRefreshCollStmt, "REFRESH COLLATION VERSION"},

      {T_AlterEventTrigStmt, "ALTER EVENT TRIGGER"},
      {T_AlterExtensionContentsStmt, "ALTER EXTENSION"},
      {T_AlterExtensionStmt, "ALTER EXTENSION"},
      {T_AlterFdwStmt, "ALTER FOREIGN DATA WRAPPER"},
      {T_AlterForeignServerStmt, "ALTER SERVER"},
      {T_AlterObjectDependsStmt, "DEPENDS ON EXTENSION"},
      {T_AlterOpFamilyStmt, "ALTER OPERATOR FAMILY"},
      {T_AlterOperatorStmt, "ALTER OPERATOR"},
      {T_AlterPolicyStmt, "ALTER POLICY"},
      {T_AlterPublicationStmt, "ALTER PUBLICATION"},
      {T_AlterStatsStmt, "ALTER STATISTICS"},
      {T_AlterSubscriptionStmt, "ALTER SUBSCRIPTION"},
      {T_AlterSystemStmt, "ALTER SYSTEM"},
      {T_AlterTSConfigurationStmt, "ALTER TEXT SEARCH CONFIGURATION"},
      {T_AlterTSDictionaryStmt, "ALTER TEXT SEARCH DICTIONARY"},
      {T_AlterTableMoveAllStmt, "ALL IN TABLESPACE"},
      {T_AlterTableSpaceOptionsStmt, "a tablespace option"},
      {T_AlterTypeStmt, "ALTER TYPE ... SET"},
      {T_AlterUserMappingStmt, "ALTER USER MAPPING"},
      {T_ClusterStmt, "CLUSTER"},
      {T_CreateAmStmt, "CREATE ACCESS METHOD"},
      {T_CreateCastStmt, "CREATE CAST"},
      {T_CreateConversionStmt, "CREATE CONVERSION"},
      {T_CreateEventTrigStmt, "CREATE EVENT TRIGGER"},
      {T_CreateFdwStmt, "CREATE FOREIGN DATA WRAPPER"},
      {T_CreateForeignServerStmt, "CREATE SERVER"},
      {T_CreateForeignTableStmt, "CREATE FOREIGN TABLE"},
      {T_CreateOpClassStmt, "CREATE OPERATOR CLASS"},
      {T_CreateOpFamilyStmt, "CREATE OPERATOR FAMILY"},
      {T_CreatePLangStmt, "CREATE LANGUAGE"},
      {T_CreatePolicyStmt, "CREATE POLICY"},
      {T_CreatePublicationStmt, "CREATE PUBLICATION"},
      {T_CreateRangeStmt, "CREATE TYPE AS RANGE"},
      {T_CreateStatsStmt, "CREATE STATISTICS"},
      {T_CreateSubscriptionStmt, "CREATE SUBSCRIPTION"},
      {T_CreateTransformStmt, "CREATE TRANSFORM"},
      {T_CreateUserMappingStmt, "CREATE USER MAPPING"},
      {T_DropSubscriptionStmt, "DROP SUBSCRIPTION"},
      {T_DropUserMappingStmt, "DROP USER MAPPING"},
      {T_ImportForeignSchemaStmt, "IMPORT FOREIGN SCHEMA"},
      {T_LoadStmt, "LOAD"},
      {T_RuleStmt, "CREATE RULE"},
      {T_SecLabelStmt, "SECURITY LABEL"},
  };
  for (const auto& [known, name] : kNames) {
    if (known == tag) return name;
  }
  return "this kind of statement";
}

}  // namespace

Converter::Level::Level(Converter& converter) : depth_(converter.depth_) {
  CheckStack();
  if (depth_ == kMaxDepth)
    throw Error(sqlstate::kStatementTooComplex, "stack depth limit exceeded");
  ++depth_;
}

const ast::Statement* Converter::ToStatement(const void* node) {
  const Level level(*this);
  switch (TagOf(node)) {
    case T_SelectStmt:
      return ToOutermostSelect(NodeAs<SelectStmt>(node));
    case T_InsertStmt:
      return ToInsert(NodeAs<InsertStmt>(node));
    case T_UpdateStmt:
      return ToUpdate(NodeAs<UpdateStmt>(node));
    case T_DeleteStmt:
      return ToDelete(NodeAs<DeleteStmt>(node));
    case T_MergeStmt:
      return ToMerge(NodeAs<MergeStmt>(node));
    case T_CreateStmt:
      return ToCreateTable(NodeAs<CreateStmt>(node));
    case T_CreateTableAsStmt: {
      const auto& raw = NodeAs<CreateTableAsStmt>(node);
      ast::CreateTableAs* create = ToCreateTableAs(*raw.into, raw.query, raw.if_not_exists);
      create->materialized = raw.objtype == OBJECT_MATVIEW;
      return create;
    }
    case T_RefreshMatViewStmt: {
      const auto& raw = NodeAs<RefreshMatViewStmt>(node);
      auto& refresh = New<ast::Refresh>();
      refresh.name = ToRelationName(*raw.relation);
      refresh.with_data = !raw.skipData;
      refresh.concurrently = raw.concurrent;
      return &refresh;
    }
    case T_IndexStmt:
      return ToCreateIndex(NodeAs<IndexStmt>(node));
    case T_ViewStmt:
      return ToCreateView(NodeAs<ViewStmt>(node));
    case T_CreateSeqStmt:
      return ToCreateSequence(NodeAs<CreateSeqStmt>(node));
    case T_AlterSeqStmt:
      return ToAlterSequence(NodeAs<AlterSeqStmt>(node));
    case T_AlterTableStmt:
      return ToAlterTable(NodeAs<AlterTableStmt>(node));
    default:
      if (const ast::Statement* utility = ToUtilityStatement(node)) return utility;
      if (const ast::Statement* definition = ToObjectStatement(node)) return definition;
      if (const ast::Statement* routine = ToRoutineStatement(node)) return routine;
      throw Unsupported(NameOfUnsupportedStatement(TagOf(node)));
  }
}

}  // namespace throngdb
