// INSERT's ON CONFLICT clause.
#include <algorithm>

#include "catalog/access.h"
#include "planner/bind/binder.h"
#include "planner/predicates.h"
#include "planner/walk.h"

namespace throngdb::planning {

std::vector<const Index*> Binder::InferArbiters(const ast::OnConflict& syntax,
                                                const Source& table) {
  const Table& relation = *table.row.table;
  std::vector<const Index*> arbiters;
  if (!syntax.constraint.empty()) {
    const Constraint* constraint = relation.FindConstraint(syntax.constraint);
    if (constraint == nullptr) {
      throw Error(sqlstate::kUndefinedObject, R"(constraint "{}" for table "{}" does not exist)",
                  syntax.constraint, relation.name);
    }
    for (const auto& index : relation.indexes) {
      if (index->constraint == constraint->oid) arbiters.push_back(index.get());
    }
    for (const int column : constraint->columns) DemandOn(table, privilege::kSelect, column);
    if (!arbiters.empty()) return arbiters;
    throw Error(sqlstate::kWrongObjectType,
                "constraint in ON CONFLICT clause has no associated index");
  }

  std::vector<Expr*> keys;
  for (const ast::IndexElement& key : syntax.keys) {
    if (key.descending || key.nulls != ast::NullsOrder::kDefault) {
      throw Error(sqlstate::kInvalidColumnReference, "{} is not allowed in ON CONFLICT clause",
                  key.descending ? "ASC/DESC" : "NULLS FIRST/LAST");
    }
    ast::ColumnRef column;
    column.names = {&key.column, 1};
    column.offset = syntax.offset;
    const Clause clause{.name = "index expressions", .without_subqueries = "index expression"};
    keys.push_back(StripRelabels(BindIn(clause, key.expr != nullptr ? *key.expr : column)));
  }
  const Clause clause{.name = "index predicates", .without_subqueries = "index predicate"};
  std::vector<Expr*> known;
  SplitConjuncts(BindCondition(clause, syntax.key_predicate, "WHERE"), known);

  const auto covers = [&](std::span<Expr* const> all, std::span<Expr* const> some) {
    return std::ranges::all_of(some, [&](Expr* key) {
      return std::ranges::any_of(
          all, [&](Expr* other) { return work_.Equal(StripRelabels(other), StripRelabels(key)); });
    });
  };
  for (const auto& index : relation.indexes) {
    if (!index->unique || !index->valid) continue;
    if (!keys.empty()) {
      const IndexKeys own = BindIndexKeys(*index, relation, table.row.first);
      if (!covers(own.keys, keys) || !covers(keys, own.keys)) continue;
      if (own.predicate != nullptr && !Implies(work_, known, own.predicate)) continue;
    }
    arbiters.push_back(index.get());
  }
  if (arbiters.empty() && !keys.empty()) {
    throw Error(
        sqlstate::kInvalidColumnReference,
        "there is no unique or exclusion constraint matching the ON CONFLICT specification");
  }
  return arbiters;
}

void Binder::BindOnConflict(const ast::OnConflict& syntax, const WriteTarget& old_row,
                            const WriteTarget& new_row) {
  if (syntax.do_update && syntax.keys.empty() && syntax.constraint.empty()) {
    throw Error(sqlstate::kSyntaxError,
                "ON CONFLICT DO UPDATE requires inference specification or constraint name")
        .Hint("For example, ON CONFLICT (column_name).")
        .At(syntax.offset);
  }
  if (old_row.table->row.table->is_view())
    throw Unsupported("ON CONFLICT on a view with an INSTEAD OF trigger");
  auto* clause = scope_->query->on_conflict = work_.New<OnConflict>();
  const Override only_table(scope_->names, {{old_row.named}});
  clause->arbiters = InferArbiters(syntax, *old_row.table);
  clause->has_target = !syntax.keys.empty() || !syntax.constraint.empty();
  if (std::ranges::any_of(clause->arbiters, &Index::deferrable)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "ON CONFLICT does not support deferrable unique constraints/exclusion constraints "
                "as arbiters");
  }
  if (!syntax.do_update) return;
  const WriteTarget excluded = NameWriteTarget(*old_row.named->row.table, {"excluded"});
  excluded.named->kind = SourceKind::kSubquery;  // It has no system columns.
  clause->excluded = excluded.table->row.first;
  scope_->names.push_back({excluded.named});
  scope_->sources.push_back(excluded.named);
  clause->action = BindAssignments(old_row, new_row, syntax.assignments);
  clause->action.condition = BindCondition(clause::kWhere, syntax.where, "WHERE");
}

}  // namespace throngdb::planning
