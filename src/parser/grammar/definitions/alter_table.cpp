#include "parser/grammar/definitions/alter_table.h"

#include "parser/grammar/definitions/columns.h"
#include "parser/grammar/definitions/constraints.h"
#include "parser/grammar/definitions/sequences.h"
#include "parser/grammar/definitions/tables.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"

namespace throngdb::grammar {
namespace {

using ActionType = ast::AlterAction::Type;

void ParseIdentityChanges(Parser& p, ast::AlterAction& action) {
  action.type = ActionType::kSetIdentity;
  ast::Identity identity;
  do {
    if (p.At("restart")) {
      ParseSequenceOption(p, identity.options);
      continue;
    }
    p.Expect("set");
    const int offset = p.offset();
    if (p.Accept("generated")) {
      p.SetOnce(action.always, ParseGeneratedAlways(p), offset);
      continue;
    }
    const char* misplaced = p.At("as") ? "as" : p.At("owned") ? "owned_by" : "restart";
    const bool is_misplaced = p.AtAny({"as", "owned", "restart"});
    ParseSequenceOption(p, identity.options);
    if (is_misplaced)
      throw SyntaxError(fmt::format("sequence option \"{}\" not supported here", misplaced),
                        offset);
  } while (p.AtAny({"set", "restart"}));
  action.identity = p.Keep(identity);
}

int32_t ParseStatisticsTarget(Parser& p) {
  return p.Accept("default") ? -1 : ParseSignedInteger(p);
}

void ParseColumnSet(Parser& p, ast::AlterAction& action) {
  if (p.Accept("default")) {
    action.type = ActionType::kSetDefault;
    action.expr = ParseExpr(p);
  } else if (p.AcceptPhrase({"not", "null"})) {
    action.type = ActionType::kSetNotNull;
  } else if (p.AcceptPhrase({"expression", "as"})) {
    action.type = ActionType::kSetExpression;
    action.expr = ParseParenthesizedExpr(p);
  } else if (p.Accept("statistics")) {
    action.type = ActionType::kSetStatistics;
    action.statistics_target = ParseStatisticsTarget(p);
  } else if (p.Accept("storage")) {
    action.type = ActionType::kSetStorage;
    action.storage = ParseNameOrDefault(p);
  } else if (p.Accept("compression")) {
    p.Refuse("column compression");
    ParseNameOrDefault(p);
  } else {
    action.type = ActionType::kSetColumnOptions;
    action.options = ParseStorageOptions(p);
  }
}

void ParseColumnDrop(Parser& p, ast::AlterAction& action) {
  if (p.Accept("default")) {
    action.type = ActionType::kDropDefault;
  } else if (p.AcceptPhrase({"not", "null"})) {
    action.type = ActionType::kDropNotNull;
  } else {
    action.type = p.ExpectEither("expression", "identity") ? ActionType::kDropExpression
                                                           : ActionType::kDropIdentity;
    action.if_exists = p.AcceptPhrase({"if", "exists"});
  }
}

void SkipNumberedColumn(Parser& p) {
  const int offset = p.offset();
  const int32_t number = p.TakeInteger();
  p.ExpectPhrase({"set", "statistics"});
  ParseStatisticsTarget(p);
  if (number < 1 || number > INT16_MAX) {
    throw Error(sqlstate::kInvalidParameterValue, "column number must be in range from 1 to {}",
                INT16_MAX)
        .At(offset);
  }
  p.Refuse("a statistics target for a numbered column");
}

ast::AlterAction ParseAlterColumn(Parser& p) {
  ast::AlterAction action;
  p.Accept("column");
  if (p.At(Symbol::kInteger)) {
    SkipNumberedColumn(p);
    return action;
  }
  const int offset = p.offset();
  action.name = p.TakeName();
  if (p.At("type") || p.At("set", "data")) {
    ParseNewColumnType(p, action, offset);
    action.expr = ParseExprAfter(p, "using");
  } else if (p.At("restart") ||
             (p.At("set") && (p.AtAny({"generated", "no"}, 1) || AtSequenceOption(p, 1)))) {
    ParseIdentityChanges(p, action);
  } else if (p.Accept("set")) {
    ParseColumnSet(p, action);
  } else if (p.Accept("drop")) {
    ParseColumnDrop(p, action);
  } else if (p.Accept("reset")) {
    action.type = ActionType::kResetColumnOptions;
    action.options = ParseStorageOptions(p);
  } else if (SkipForeignOptions(p, /*altering=*/true)) {
    p.Refuse("a foreign table's option");
  } else {
    p.ExpectPhrase({"add", "generated"});
    const bool always = ParseGeneratedAlways(p);
    p.Expect("as");
    action.type = ActionType::kAddIdentity;
    action.identity = ParseIdentity(p, always);
  }
  return action;
}

ast::AlterAction ParseAlterConstraint(Parser& p) {
  ast::AlterAction action{.type = ActionType::kAlterConstraint, .sets_timing = false};
  ast::Constraint constraint{.type = ast::Constraint::Type::kForeignKey, .name = p.TakeName()};
  if (p.Accept("inherit")) {
    action.inherit = true;
  } else {
    const int offset = p.offset();
    const ConstraintAttributes attributes = ParseConstraintAttributes(p, "", /*allowed=*/0xFF);
    if (attributes.not_valid)
      throw NotImplemented("constraints cannot be altered to be NOT VALID", offset);
    constraint.deferrable = attributes.is_deferrable();
    constraint.initially_deferred = attributes.is_deferred();
    action.enforced = attributes.enforced;
    if (attributes.no_inherit) action.inherit = false;
    action.sets_timing = attributes.deferrable.has_value() ||
                         attributes.initially_deferred.has_value() || p.offset() == offset;
  }
  action.constraint = p.Keep(constraint);
  return action;
}

ast::AlterAction ParseAddAction(Parser& p, std::string_view table) {
  if (AtTableConstraint(p))
    return {.type = ActionType::kAddConstraint, .constraint = p.Keep(ParseTableConstraint(p))};
  p.Accept("column");
  const bool if_not_exists = ParseIfNotExists(p);
  return {.column = ParseColumnDefinition(p, table), .if_exists = if_not_exists};
}

ast::AlterAction ParseTableSet(Parser& p) {
  if (p.Accept("logged")) return {ActionType::kSetLogged};
  if (p.Accept("unlogged")) return {ActionType::kSetUnlogged};
  if (p.Accept("tablespace")) return {ActionType::kSetTablespace, p.TakeName()};
  if (p.Accept("without")) {
    if (p.ExpectEither("oids", "cluster")) p.Refuse("SET WITHOUT OIDS");
    return {ActionType::kSetClusterIndex};
  }
  if (p.AcceptPhrase({"access", "method"})) {
    p.Refuse("SET ACCESS METHOD");
    return {.name = ParseNameOrDefault(p)};
  }
  return {.type = ActionType::kSetOptions, .options = ParseStorageOptions(p)};
}

ast::AlterAction ParseEnableOrDisable(Parser& p) {
  const bool enables = p.ExpectEither("enable", "disable");
  if (p.AcceptPhrase({"row", "level", "security"}))
    return {enables ? ActionType::kEnableRowSecurity : ActionType::kDisableRowSecurity};
  if (p.Accept("trigger", "all"))
    return {enables ? ActionType::kEnableAllTriggers : ActionType::kDisableAllTriggers};
  if (p.Accept("trigger", "user"))
    return {enables ? ActionType::kEnableUserTriggers : ActionType::kDisableUserTriggers};
  char state = 'D';
  if (enables) state = p.Accept("always") ? 'A' : p.Accept("replica") ? 'R' : 'O';
  if (p.ExpectEither("rule", "trigger")) p.Refuse("a rule");
  return {.type = ActionType::kSetTriggerState, .name = p.TakeName(), .trigger_state = state};
}

ast::AlterAction ParseReplicaIdentity(Parser& p) {
  ast::AlterAction action{.type = ActionType::kSetReplicaIdentity};
  if (p.AcceptPhrase({"using", "index"})) {
    action.replica_identity = 'i';
    action.name = p.TakeName();
  } else {
    action.replica_identity = p.Accept("default")                 ? 'd'
                              : p.ExpectEither("full", "nothing") ? 'f'
                                                                  : 'n';
  }
  return action;
}

void SkipUnsupportedAction(Parser& p) {
  if (p.Accept("inherit") || p.AcceptPhrase({"no", "inherit"})) {
    p.Refuse("table inheritance");
    ParseRelationName(p);
  } else if (SkipForeignOptions(p, /*altering=*/true)) {
    p.Refuse("a foreign table's option");
  } else {
    p.Refuse("a typed table");
    if (p.AcceptPhrase({"not", "of"})) return;
    p.Expect("of");
    ParseObjectName(p);
  }
}

}  // namespace

void ParseNewColumnType(Parser& p, ast::AlterAction& action, int offset) {
  p.AcceptPhrase({"set", "data"});
  p.Expect("type");
  auto& column = p.New<ast::ColumnDefinition>(offset);
  column.type = ParseType(p);
  column.collation = ParseOptionalCollation(p);
  action.type = ActionType::kSetType;
  action.column = &column;
}

ast::AlterAction ParseDropAction(Parser& p, ActionType type) {
  ast::AlterAction action{.type = type, .if_exists = ParseIfExists(p)};
  action.name = p.TakeName();
  action.cascade = ParseCascade(p);
  return action;
}

ast::AlterAction ParseAlterAction(Parser& p, std::string_view table) {
  if (p.Accept("add")) return ParseAddAction(p, table);
  if (p.Accept("alter", "constraint")) return ParseAlterConstraint(p);
  if (p.Accept("alter")) return ParseAlterColumn(p);
  if (p.Accept("drop", "constraint")) return ParseDropAction(p, ActionType::kDropConstraint);
  if (p.Accept("drop", "column") || p.Accept("drop"))
    return ParseDropAction(p, ActionType::kDropColumn);
  if (p.AcceptPhrase({"validate", "constraint"}))
    return {ActionType::kValidateConstraint, p.TakeName()};
  if (p.Accept("set")) return ParseTableSet(p);
  if (p.Accept("reset"))
    return {.type = ActionType::kResetOptions, .options = ParseStorageOptions(p)};
  if (p.AcceptPhrase({"cluster", "on"})) return {ActionType::kSetClusterIndex, p.TakeName()};
  if (p.AcceptPhrase({"owner", "to"}))
    return {.type = ActionType::kSetOwner, .owner = ParseRole(p)};
  if (p.AcceptPhrase({"replica", "identity"})) return ParseReplicaIdentity(p);
  if (p.AtAny({"enable", "disable"})) return ParseEnableOrDisable(p);
  if (p.At("force") || p.At("no", "force")) {
    const bool forces = !p.Accept("no");
    p.ExpectPhrase({"force", "row", "level", "security"});
    return {forces ? ActionType::kForceRowSecurity : ActionType::kUnforceRowSecurity};
  }
  SkipUnsupportedAction(p);
  return {};
}

ast::AlterAction ParsePartitionAction(Parser& p, bool is_index) {
  const bool attaches = p.ExpectEither("attach", "detach");
  p.Expect("partition");
  ast::AlterAction action{
      .type = attaches ? ActionType::kAttachPartition : ActionType::kDetachPartition,
      .partition = ParseRelationName(p)};
  if (attaches) {
    if (!is_index) action.bound = ParsePartitionBound(p);
  } else if (p.Accept("finalize")) {
    p.Refuse("DETACH PARTITION ... FINALIZE");
  } else {
    action.concurrently = p.Accept("concurrently");
  }
  return action;
}

}  // namespace throngdb::grammar
