#include "commands/tables/alter_column.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "catalog/partitions.h"
#include "commands/objects/drop.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partition_bounds.h"
#include "commands/partitions/partitions.h"
#include "commands/tables/columns.h"
#include "commands/tables/copies.h"
#include "commands/tables/not_null.h"
#include "commands/tables/options.h"
#include "commands/tables/row_shape.h"
#include "commands/tables/sequences.h"
#include "commands/tables/table_data.h"
#include "commands/types/type_uses.h"
#include "commands/types/types.h"
#include "executor/row_evaluator.h"
#include "parser/parser.h"
#include "types/strings/quoting.h"

namespace throngdb::ddl {
namespace {

using Action = ast::AlterAction::Type;

constexpr int kLargestStatisticsTarget = 10000;
constexpr SqlState kWrongState = sqlstate::kObjectNotInPrerequisiteState;

Error ColumnError(SqlState state, const Table& table, const Column& column,
                  std::string_view fault) {
  return {state, R"(column "{}" of relation "{}" {})", column.name, table.name, fault};
}

// A value that is the same for all rows is only noted in the catalog.
void FillNewColumn(CommandContext& session, const Table& table, int position) {
  const Column& column = table.columns[position];
  ExpressionPlan plan =
      column.generated ? PlanExpression(session, column.default_value, DefaultScope(table, column))
                       : PlanDefault(session, table, position);
  bool may_be_null = true;
  if (column.is_virtual) {
    RequireRowTypeUnused(session, table);
  } else if (!plan.values.empty()) {
    RequireRowTypeUnused(session, table);
    if (column.generated || plan.is_volatile) {
      std::vector<Recomputed> recomputed;
      recomputed.push_back({position, std::move(plan), column.generated});
      RewriteTable(session, table, std::move(recomputed));
    } else if (!session.catalog().TypeOf(column.type).is_domain() || HasRows(session, table)) {
      // An empty table cannot break a domain's constraints.
      RowEvaluator evaluator(session, std::move(plan));
      const OwnedValue value(evaluator.Evaluate());
      may_be_null = value.get().is_null();
      session.catalog_session().Alter<Table>(
          table.oid, [&](Table& edited) { edited.columns[position].missing = value; });
    }
  }
  if (column.not_null && may_be_null) {
    VerifyNotNull(session, session.catalog().Get<Table>(table.oid), {&position, 1});
  }
}

void DropColumn(CommandContext& session, const Table& table, const ast::AlterAction& action) {
  if (action.if_exists && table.FindColumn(action.name) < 0 && !IsSystemColumn(action.name)) {
    return Notice(session, fmt::format(R"(column "{}" of relation "{}" does not exist, skipping)",
                                       action.name, table.name));
  }
  std::vector<ObjectRef> columns;
  for (const Table* member : FamilyOf(session.catalog(), table)) {
    const int position = ColumnOf(*member, action.name, "drop");
    RequireNotInPartitionKey(*member, position, "drop");
    columns.push_back(ColumnRef(member->oid, position));
  }
  DropObjects(session, columns, BehaviorOf(action.cascade));
}

void ChangeDefault(CommandContext& session, Table& table, Column& column,
                   const ast::Expr* expression) {
  if (column.identity != Identity::kNone || column.generated) {
    Error error = ColumnError(sqlstate::kSyntaxError, table, column,
                              column.generated ? "is a generated column" : "is an identity column");
    if (expression != nullptr) throw std::move(error);
    throw std::move(error).Hint(fmt::format("Use ALTER TABLE ... ALTER COLUMN ... DROP {} instead.",
                                            column.generated ? "EXPRESSION" : "IDENTITY"));
  }
  SetDefault(session, table, column, expression);
}

void AddIdentity(CommandContext& session, Table& table, int position,
                 const ast::Identity& identity) {
  const Column& column = table.columns[position];
  if (!column.not_null) {
    throw ColumnError(kWrongState, table, column,
                      "must be declared NOT NULL before identity can be added");
  }
  if (column.identity != Identity::kNone) {
    throw ColumnError(kWrongState, table, column, "is already an identity column");
  }
  if (!column.default_value.empty()) {
    throw ColumnError(kWrongState, table, column, "already has a default value");
  }
  MakeIdentity(session, table, position, identity);
}

void ChangeIdentity(CommandContext& session, const Table& table, Column& column,
                    const ast::AlterAction& action) {
  if (column.identity == Identity::kNone) {
    return SkipOrThrow(session, action.if_exists,
                       ColumnError(kWrongState, table, column, "is not an identity column"));
  }
  if (action.type == Action::kDropIdentity) {
    session.catalog_session().Alter<Table>(
        column.identity_sequence, [](Table& sequence) { sequence.sequence.is_identity = false; });
    DropObject(session, {std::exchange(column.identity_sequence, 0)}, DropBehavior::kRestrict);
    column.identity = Identity::kNone;
    return;
  }
  if (action.always.has_value()) {
    column.identity = *action.always ? Identity::kAlways : Identity::kByDefault;
  }
  if (action.identity != nullptr) {
    ChangeSequence(session, column.identity_sequence, action.identity->options);
  }
}

void DropExpression(CommandContext& session, const Table& table, Column& column, bool if_exists) {
  if (!column.generated) {
    return SkipOrThrow(session, if_exists,
                       ColumnError(kWrongState, table, column, "is not a stored generated column"));
  }
  if (column.is_virtual) {
    throw Error(sqlstate::kFeatureNotSupported,
                "ALTER TABLE / DROP EXPRESSION is not supported for virtual generated columns");
  }
  column.generated = false;
  SetDefault(session, table, column, nullptr);
}

void SetStatistics(CommandContext& session, Column& column, int32_t target) {
  if (target < -1) {
    throw Error(sqlstate::kInvalidParameterValue, "statistics target {} is too low", target);
  }
  if (target > kLargestStatisticsTarget) {
    Notice(session, NoticeLevel::kWarning,
           Error(sqlstate::kInvalidParameterValue, "lowering statistics target to {}",
                 kLargestStatisticsTarget));
  }
  column.statistics_target = static_cast<int16_t>(std::min(target, kLargestStatisticsTarget));
}

void EditColumn(CommandContext& session, Table& table, int position,
                const ast::AlterAction& action) {
  Column& column = table.columns[position];
  switch (action.type) {
    case Action::kSetDefault:
    case Action::kDropDefault:
      return ChangeDefault(session, table, column, action.expr);
    case Action::kDropExpression:
      return DropExpression(session, table, column, action.if_exists);
    case Action::kAddIdentity:
      return AddIdentity(session, table, position, *action.identity);
    case Action::kSetIdentity:
    case Action::kDropIdentity:
      return ChangeIdentity(session, table, column, action);
    case Action::kSetStatistics:
      return SetStatistics(session, column, action.statistics_target);
    case Action::kSetStorage:
      return SetStorage(session, column, action.storage);
    case Action::kSetColumnOptions:
      return SetOptions(column.options, OptionsOf::kColumn, action.options);
    case Action::kResetColumnOptions:
      return ResetOptions(column.options, action.options);
    default:
      throw Unsupported("this form of ALTER COLUMN");
  }
}

}  // namespace

bool AddColumn(CommandContext& session, const Table& table, const ast::AlterAction& action) {
  const ast::ColumnDefinition& definition = *action.column;
  if (!RequireFreeColumnName(session, table, definition.name, action.if_exists)) return false;
  LockRowType(session, table);
  CatalogSession& catalog = session.catalog_session();
  catalog.Alter<Table>(table.oid, [&](Table& edited) {
    edited.columns.push_back(DeclareColumn(session, table.name, definition));
    CheckColumnNames(edited.columns, table.holds_rows());
    RequireNotInItself(session, table, edited.columns.back().type);
  });
  FollowRowShape(session, table.oid);
  if (!table.holds_rows()) return true;
  const Table& widened = catalog.Alter<Table>(
      table.oid, [&](Table& edited) { CompleteColumn(session, edited, definition); });
  if (table.is_stored())
    FillNewColumn(session, widened, static_cast<int>(widened.columns.size()) - 1);
  return true;
}

void InheritNewColumn(CommandContext& session, const Table& partition) {
  const auto& parent = session.catalog().Get<Table>(partition.parent);
  const Column& source = parent.columns.back();
  if (source.identity != Identity::kNone)
    throw Error(sqlstate::kInvalidTableDefinition,
                "cannot recursively add identity column to table that has child tables");
  const Table& widened = session.catalog_session().Alter<Table>(partition.oid, [&](Table& edited) {
    edited.columns.push_back(InheritedColumn(source));
    CheckColumnNames(edited.columns, /*stored=*/true);
    CopyDefault(session, parent, source, edited);
  });
  FollowRowShape(session, partition.oid);
  if (partition.is_stored())
    FillNewColumn(session, widened, static_cast<int>(widened.columns.size()) - 1);
}

void AlterColumn(CommandContext& session, const Table& table, const ast::AlterAction& action) {
  if (action.type == Action::kDropColumn) return DropColumn(session, table, action);
  const int position = ColumnOf(table, action.name);
  if (action.type == Action::kSetNotNull) return SetNotNull(session, table.oid, position);
  if (action.type == Action::kDropNotNull) return DropNotNull(session, table, position);
  session.catalog_session().Alter<Table>(
      table.oid, [&](Table& edited) { EditColumn(session, edited, position, action); });
}

void RequireRowTypeUnused(CommandContext& session, const Table& relation) {
  const std::vector<ObjectRef> uses = StoredUsesOf(session, relation.row_type);
  if (uses.empty()) {
    const std::vector<Oid> indexes = IndexesWithKeysOf(session, relation);
    if (indexes.empty()) return;
    const auto& index = session.catalog().Get<Index>(indexes.front());
    throw Error(sqlstate::kFeatureNotSupported,
                R"(cannot alter {} "{}" because index "{}" uses {})",
                relation.holds_rows() ? "table" : "type", relation.name, index.name,
                relation.holds_rows() ? "its row type" : "it");
  }
  const auto& user = session.catalog().Get<Table>(uses.front().oid);
  throw Error(
      sqlstate::kFeatureNotSupported, R"(cannot alter {} "{}" because column "{}.{}" uses {})",
      relation.holds_rows() ? "table" : "type", relation.name, user.name,
      user.columns[uses.front().attnum - 1].name, relation.holds_rows() ? "its row type" : "it");
}

}  // namespace throngdb::ddl
