// ALTER TABLE, and the ALTER of other relations that shares its grammar.
#include "parser/convert/converter.h"

namespace throngdb {
namespace {

const char* NameOfUnsupportedAction(AlterTableType type) {
  switch (type) {
    case AT_SetCompression:
      return "column compression";

    case AT_EnableRule:
    case AT_EnableAlwaysRule:
    case AT_EnableReplicaRule:
    case AT_DisableRule:
      return "a rule";
    case AT_AddInherit:
    case AT_DropInherit:
      return "table inheritance";
    case AT_AddOf:
    case AT_DropOf:
      return "a typed table";

    case AT_DetachPartitionFinalize:
      return "DETACH PARTITION ... FINALIZE";
    case AT_SetAccessMethod:
      return "SET ACCESS METHOD";
    case AT_DropOids:
      return "SET WITHOUT OIDS";
    default:
      return "a foreign table's option";
  }
}

// The actions that carry nothing but a name, flags and an option list.
ast::AlterAction::Type ToPlainAction(AlterTableType type) {
  using enum ast::AlterAction::Type;
  constexpr std::pair<AlterTableType, ast::AlterAction::Type> kActions[] = {
      {AT_DropColumn, kDropColumn},
      {AT_SetNotNull, kSetNotNull},
      {AT_DropNotNull, kDropNotNull},
      {AT_DropExpression, kDropExpression},
      {AT_DropIdentity, kDropIdentity},
      {AT_SetOptions, kSetColumnOptions},
      {AT_ResetOptions, kResetColumnOptions},
      {AT_ValidateConstraint, kValidateConstraint},
      {AT_DropConstraint, kDropConstraint},
      {AT_SetTableSpace, kSetTablespace},
      {AT_ClusterOn, kSetClusterIndex},
      {AT_DropCluster, kSetClusterIndex},
      {AT_SetLogged, kSetLogged},
      {AT_SetUnLogged, kSetUnlogged},
      {AT_SetRelOptions, kSetOptions},
      {AT_ResetRelOptions, kResetOptions},
      {AT_EnableRowSecurity, kEnableRowSecurity},
      {AT_DisableRowSecurity, kDisableRowSecurity},
      {AT_ForceRowSecurity, kForceRowSecurity},
      {AT_NoForceRowSecurity, kUnforceRowSecurity},
      {AT_EnableTrigAll, kEnableAllTriggers},
      {AT_DisableTrigAll, kDisableAllTriggers},
      {AT_EnableTrigUser, kEnableUserTriggers},
      {AT_DisableTrigUser, kDisableUserTriggers},
  };
  for (const auto& [raw, action] : kActions) {
    if (raw == type) return action;
  }
  throw Unsupported(NameOfUnsupportedAction(type));
}

}  // namespace

const ast::Statement* Converter::ToAlterTable(const AlterTableStmt& raw) {
  auto& alter = New<ast::AlterTable>();
  alter.object_type = ToObjectType(raw.objtype);
  alter.name = ToRelationName(*raw.relation);
  alter.actions = Map<AlterTableCmd>(raw.cmds, [&](const AlterTableCmd& command) {
    return ToAlterAction(command, alter.name.name);
  });

  alter.if_exists = raw.missing_ok;
  return &alter;
}

ast::AlterAction Converter::ToAlterAction(const AlterTableCmd& command, std::string_view table) {
  using Type = ast::AlterAction::Type;
  ast::AlterAction action{.name = Text(command.name),
                          .if_exists = command.missing_ok,
                          .cascade = command.behavior == DROP_CASCADE};
  const void* definition = command.def;
  switch (command.subtype) {
    case AT_AddColumn:
      action.column = ToColumn(NodeAs<ColumnDef>(definition), table);
      break;
    case AT_AlterColumnType:
      action.type = Type::kSetType;
      action.column = ToColumn(NodeAs<ColumnDef>(definition), table);
      action.expr = ToExpr(NodeAs<ColumnDef>(definition).raw_default);
      break;
    case AT_ColumnDefault:
      action.type = definition != nullptr ? Type::kSetDefault : Type::kDropDefault;
      action.expr = ToExpr(definition);
      break;
    case AT_AddIdentity:
      action.type = Type::kAddIdentity;
      action.identity = ToIdentity(NodeAs<::Constraint>(definition));
      break;
    case AT_SetIdentity: {
      const auto* options = &NodeAs<::List>(definition);
      action.type = Type::kSetIdentity;
      action.identity = Keep(ast::Identity{.options = ToSequenceOptions(options)});
      for (size_t i = 0; i < LengthOf(options); ++i) {
        const auto& option = ItemAt<DefElem>(options, i);
        if (std::string_view(option.defname) != "generated") continue;
        action.always = NodeAs<Integer>(option.arg).ival == 'a';
      }
      break;
    }
    case AT_SetStatistics:
      Refuse(command.name == nullptr, "a statistics target for a numbered column");
      action.type = Type::kSetStatistics;
      action.statistics_target = NodeAs<Integer>(definition).ival;
      break;
    case AT_SetStorage:
      action.type = Type::kSetStorage;
      action.storage = ToOptionValue(definition);
      break;
    case AT_AddConstraint:
    case AT_AlterConstraint:
      action.type =
          command.subtype == AT_AddConstraint ? Type::kAddConstraint : Type::kAlterConstraint;
      action.constraint = Keep(ToConstraint(NodeAs<::Constraint>(definition)));
      break;
    case AT_ReplicaIdentity:
      action.type = Type::kSetReplicaIdentity;
      action.replica_identity = NodeAs<ReplicaIdentityStmt>(definition).identity_type;
      action.name = Text(NodeAs<ReplicaIdentityStmt>(definition).name);
      break;
    case AT_EnableTrig:
    case AT_EnableAlwaysTrig:
    case AT_EnableReplicaTrig:
    case AT_DisableTrig:
      action.type = Type::kSetTriggerState;
      action.trigger_state = "OARD"[command.subtype - AT_EnableTrig];
      break;
    case AT_AttachPartition:
    case AT_DetachPartition: {
      const auto& partition = NodeAs<PartitionCmd>(definition);
      action.type =
          command.subtype == AT_AttachPartition ? Type::kAttachPartition : Type::kDetachPartition;
      action.partition = ToRelationName(*partition.name);
      action.bound = ToPartitionBound(partition.bound);
      action.concurrently = partition.concurrent;
      break;
    }
    case AT_ChangeOwner:
      action.type = Type::kSetOwner;
      action.owner = ToRole(*command.newowner);
      break;
    default:
      action.type = ToPlainAction(command.subtype);
      action.options = ToOptions(static_cast<const ::List*>(definition));
  }
  return action;
}

}  // namespace throngdb
