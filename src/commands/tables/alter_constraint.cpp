#include "commands/tables/alter_constraint.h"

#include <vector>

#include "catalog/partitions.h"
#include "commands/command_context.h"
#include "commands/objects/drop.h"
#include "commands/objects/lookup.h"
#include "commands/partitions/propagation.h"
#include "commands/tables/constraints.h"
#include "commands/tables/copies.h"
#include "commands/tables/not_null.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::ddl {
namespace {

const Constraint& NamedConstraint(CommandContext& session, const Table& table,
                                  std::string_view name) {
  const Constraint* found = FindOrNameConstraint(session, table, name);
  return found != nullptr ? *found : ConstraintOf(table, name);
}

// A constraint and then its copies in partitions, whatever those are called.
std::vector<const Constraint*> WithCopies(const CatalogView& catalog, Oid constraint) {
  std::vector<const Constraint*> all = {&catalog.Get<Constraint>(constraint)};
  for (size_t i = 0; i < all.size(); ++i) {
    YieldPoint();
    for (const Object* dependent : catalog.Dependents(all[i]->oid)) {
      if (const auto* copy = dependent->As<Constraint>()) all.push_back(copy);
    }
  }
  return all;
}

// Writers may go on meanwhile: they already obey the constraint.
void Validate(CommandContext& session, Oid oid) {
  for (const Constraint* constraint : WithCopies(session.catalog(), oid)) {
    if (constraint->validated) continue;
    if (constraint->type == ConstraintKind::kNotNull) {
      SetNotNull(session, constraint->table, constraint->columns[0]);
      continue;
    }
    session.catalog_session().LockObject(constraint->referenced_table, TableLockMode::kRowShare);
    if (session.catalog().Get<Table>(constraint->table).is_stored())
      VerifyConstraint(session, *constraint);
    session.catalog_session().Alter<Constraint>(
        constraint->oid, [](Constraint& edited) { edited.validated = true; });
  }
}

void RequireAlterable(const Table& table, const Constraint& constraint,
                      const ast::AlterAction& action) {
  const bool is_foreign = constraint.type == ConstraintKind::kForeignKey;
  const auto refuse_if = [&](bool wrong, std::string_view message) {
    if (wrong)
      throw Error(sqlstate::kWrongObjectType, fmt::runtime(message), constraint.name, table.name);
  };
  refuse_if(action.sets_timing && !is_foreign,
            R"(constraint "{}" of relation "{}" is not a foreign key constraint)");
  refuse_if(action.enforced && !is_foreign,
            R"(cannot alter enforceability of constraint "{}" of relation "{}")");
  refuse_if(action.inherit && constraint.type != ConstraintKind::kNotNull,
            R"(constraint "{}" of relation "{}" is not a not-null constraint)");
  if (action.inherit == false && table.is_partitioned()) {
    throw Error(sqlstate::kFeatureNotSupported,
                R"(not-null constraint "{}" on partitioned table "{}" cannot be NO INHERIT)",
                constraint.name, table.name);
  }
  if (constraint.parent != 0) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                R"(cannot alter constraint "{}" on relation "{}")", constraint.name, table.name)
        .Hint("You may alter the constraint it derives from, instead.");
  }
}

}  // namespace

void DropConstraint(CommandContext& session, const Table& table, const ast::AlterAction& action) {
  // Scripts for PostgreSQL 15 drop their own check of such a name, and must not lose the NOT NULL.
  if (action.if_exists && table.FindConstraint(action.name) == nullptr) {
    return Notice(session,
                  fmt::format(R"(constraint "{}" of relation "{}" does not exist, skipping)",
                              action.name, table.name));
  }
  const Constraint& constraint = NamedConstraint(session, table, action.name);
  if (constraint.parent != 0)
    throw Error(sqlstate::kInvalidTableDefinition,
                R"(cannot drop inherited constraint "{}" of relation "{}")", constraint.name,
                table.name);
  if (constraint.type == ConstraintKind::kNotNull) {
    for (const Table* member : FamilyOf(session.catalog(), session.catalog().Get<Table>(table.oid)))
      DropNotNull(session, *member, MovedColumn(table, *member, constraint.columns[0]));
    return;
  }
  if (const auto* parent = session.catalog().Find<Table>(constraint.referenced_table)) {
    session.RequireNoDeferredChecks(*parent, "ALTER TABLE");
  }
  DropObject(session, {constraint.oid}, BehaviorOf(action.cascade));
}

void AlterConstraint(CommandContext& session, const Table& table, const ast::AlterAction& action) {
  const ast::Constraint& clause = *action.constraint;
  const Constraint& constraint = NamedConstraint(session, table, clause.name);
  RequireAlterable(table, constraint, action);
  const bool enforced = action.enforced.value_or(constraint.enforced);
  if (enforced != constraint.enforced) {
    for (const Oid referenced :
         LockFamily(session, constraint.referenced_table, TableLockMode::kShareRowExclusive))
      session.RequireNoDeferredChecks(session.catalog().Get<Table>(referenced), "ALTER TABLE");
  }
  for (const Constraint* each : WithCopies(session.catalog(), constraint.oid)) {
    session.catalog_session().Alter<Constraint>(each->oid, [&](Constraint& edited) {
      if (action.sets_timing) {
        edited.deferrable = clause.deferrable;
        edited.initially_deferred = clause.initially_deferred;
      }
      if (action.inherit) edited.no_inherit = !*action.inherit;
      edited.enforced = enforced;
      edited.validated = edited.validated && enforced;
    });
  }
  if (enforced && !constraint.enforced) Validate(session, constraint.oid);
}

void ValidateConstraint(CommandContext& session, const Table& table, std::string_view name) {
  const Constraint& constraint = NamedConstraint(session, table, name);
  if (constraint.type == ConstraintKind::kPrimaryKey ||
      constraint.type == ConstraintKind::kUnique) {
    throw Error(sqlstate::kWrongObjectType,
                R"(constraint "{}" of relation "{}" is not a foreign key or check constraint)",
                name, table.name);
  }
  if (!constraint.enforced)
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "cannot validate NOT ENFORCED constraint");
  Validate(session, constraint.oid);
}

}  // namespace throngdb::ddl
