#include "commands/partitions/alter_family.h"

#include <ranges>

#include "base/error.h"
#include "catalog/partitions.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/partition_bounds.h"
#include "commands/tables/not_null.h"

namespace throngdb::ddl {
namespace {

using Alteration = ast::AlterAction::Type;

Error WithoutOnly(std::string_view message) {
  return Error(sqlstate::kInvalidTableDefinition, "{}", message)
      .Hint("Do not specify the ONLY keyword.");
}

void RequireNotNullBelow(const CatalogView& catalog, const Table& table, std::string_view column) {
  for (const Table* member : FamilyOf(catalog, table) | std::views::drop(1)) {
    const int position = member->FindColumn(column);
    if (position >= 0 && !member->columns[position].not_null)
      throw WithoutOnly("constraint must be added to child tables too");
  }
}

void CheckConstraintOnParentAlone(const CatalogView& catalog, const Table& table,
                                  const ast::Constraint& clause) {
  using enum ast::Constraint::Type;
  if (clause.type == kCheck) throw WithoutOnly("constraint must be added to child tables too");
  if (clause.type == kForeignKey) {
    throw Error(
        sqlstate::kWrongObjectType,
        R"(cannot use ONLY for foreign key on partitioned table "{}" referencing relation "{}")",
        table.name, clause.referenced_table.name);
  }
  if (clause.type == kNotNull && (clause.not_valid || !clause.name.empty()))
    throw WithoutOnly("constraint must be added to child tables too");
  if (clause.type != kPrimaryKey && clause.type != kNotNull) return;
  for (const std::string_view column : clause.columns) RequireNotNullBelow(catalog, table, column);
}

void CheckOnParentAlone(const CatalogView& catalog, const Table& table,
                        const ast::AlterAction& action) {
  switch (action.type) {
    case Alteration::kAddColumn:
      throw WithoutOnly("column must be added to child tables too");
    case Alteration::kDropColumn:
      throw WithoutOnly("cannot drop column from only the partitioned table when partitions exist");
    case Alteration::kSetType:
      throw WithoutOnly(fmt::format(
          "type of inherited column \"{}\" must be changed in child tables too", action.name));
    case Alteration::kSetNotNull:
      return RequireNotNullBelow(catalog, table, action.name);
    case Alteration::kAddConstraint:
      return CheckConstraintOnParentAlone(catalog, table, *action.constraint);
    case Alteration::kDropConstraint:
      if (const Constraint* own = table.FindConstraint(action.name);
          own == nullptr ||
          (own->type != ConstraintKind::kCheck && own->type != ConstraintKind::kNotNull))
        return;
      [[fallthrough]];
    case Alteration::kDropNotNull:
      throw WithoutOnly(
          "cannot remove constraint from only the partitioned table when partitions exist");
    default:
      return;
  }
}

void CheckOnPartition(const Table& parent, const ast::AlterAction& action) {
  if (action.type == Alteration::kAddColumn)
    throw Error(sqlstate::kWrongObjectType, "cannot add column to a partition");
  const int position = parent.FindColumn(action.name);
  if (position < 0) return;
  if (action.type == Alteration::kDropColumn || action.type == Alteration::kSetType) {
    throw Error(sqlstate::kInvalidTableDefinition, "cannot {} inherited column \"{}\"",
                action.type == Alteration::kDropColumn ? "drop" : "alter", action.name);
  }
  if (action.type == Alteration::kDropNotNull && RefusesNulls(parent, position)) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "column \"{}\" is marked NOT NULL in parent table", action.name);
  }
  if (action.type == Alteration::kDropExpression) {
    throw Error(sqlstate::kInvalidTableDefinition,
                "cannot drop generation expression from inherited column");
  }
}

}  // namespace

void CheckAgainstFamily(const CatalogView& catalog, const Table& table,
                        const ast::AlterAction& action, bool only) {
  if (table.parent != 0) CheckOnPartition(catalog.Get<Table>(table.parent), action);
  if (!table.is_partitioned()) return;
  if (only && FamilyOf(catalog, table).size() > 1) CheckOnParentAlone(catalog, table, action);
  if (action.type == Alteration::kSetType)
    RequireNotInPartitionKey(table, ColumnOf(table, action.name), "alter");
}

bool IsRepeatedOn(const ast::AlterAction& action, bool only) {
  switch (action.type) {
    case Alteration::kSetNotNull:
    case Alteration::kDropNotNull:
    case Alteration::kDropExpression:
      return true;
    case Alteration::kSetDefault:
    case Alteration::kDropDefault:
    case Alteration::kSetStatistics:
    case Alteration::kSetStorage:
    case Alteration::kEnableAllTriggers:
    case Alteration::kDisableAllTriggers:
      return !only;
    default:
      return false;
  }
}

}  // namespace throngdb::ddl
