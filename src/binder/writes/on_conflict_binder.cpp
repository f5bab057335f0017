#include "binder/writes/on_conflict_binder.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <string_view>

#include "base/override.h"
#include "binder/tree/builtins.h"
#include "binder/tree/predicates.h"
#include "binder/tree/walk.h"
#include "catalog/access.h"

namespace throngdb::binder {
namespace {

// A column or expression that ON CONFLICT names, with what it demands of the index's key.
struct WantedKey {
  Expr* value = nullptr;
  Oid collation = 0;  // 0 for any.
  std::optional<bool> by_pattern;

  bool Allows(const KeyColumn& key) const {
    return (collation == 0 || collation == key.collation) &&
           (!by_pattern || *by_pattern == key.orders_bytes());
  }
};

// Whether an operator class is the pattern variant of its type. Nothing if none is named.
std::optional<bool> IsPatternClass(const CatalogView& catalog, std::string_view name) {
  if (name.empty()) return std::nullopt;
  return catalog.GetOperatorClass(kBtreeMethod, name).orders_bytes;
}

}  // namespace

std::vector<const Index*> OnConflictBinder::InferArbiters(const ast::OnConflict& syntax,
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
    for (const int column : constraint->columns)
      demands_.DemandOn(table, privilege::kSelect, column);
    if (!arbiters.empty()) return arbiters;
    throw Error(sqlstate::kWrongObjectType,
                "constraint in ON CONFLICT clause has no associated index");
  }

  std::vector<WantedKey> keys;
  for (const ast::IndexElement& key : syntax.keys) {
    if (key.descending || key.nulls != ast::NullsOrder::kDefault) {
      throw Error(sqlstate::kInvalidColumnReference, "{} is not allowed in ON CONFLICT clause",
                  key.descending ? "ASC/DESC" : "NULLS FIRST/LAST");
    }
    ast::ColumnRef column;
    column.names = {&key.column, 1};
    column.offset = syntax.offset;
    const Clause clause{.name = "index expressions", .without_subqueries = "index expression"};
    keys.push_back(
        {StripRelabels(operands_.BindIn(clause, key.expr != nullptr ? *key.expr : column)),
         key.collation.name.empty() ? 0 : objects_.ResolveCollationName(key.collation),
         IsPatternClass(work_.catalog(), key.operator_class.name)});
  }
  const Clause clause{.name = "index predicates", .without_subqueries = "index predicate"};
  std::vector<Expr*> known;
  SplitConjuncts(operands_.BindCondition(clause, syntax.key_predicate, "WHERE"), known);

  // Each wanted key must be one of the index's, and each of those must be wanted.
  const auto has_just_these = [&](const IndexKeys& own) {
    std::vector<bool> is_wanted(own.keys.size());
    for (const WantedKey& key : keys) {
      bool is_met = false;
      for (size_t i = 0; i < own.keys.size(); ++i) {
        if (!work_.Equal(StripRelabels(own.keys[i]), key.value)) continue;
        is_wanted[i] = true;
        is_met |= key.Allows(own.index->keys[i]);
      }
      if (!is_met) return false;
    }
    return std::ranges::count(is_wanted, false) == 0;
  };
  for (const auto& index : relation.indexes) {
    if (!index->unique || !index->valid) continue;
    if (!keys.empty()) {
      const IndexKeys own = tables_.BindIndexKeys(*index, relation, table.row.first);
      if (!has_just_these(own)) continue;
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

void OnConflictBinder::BindOnConflict(const ast::OnConflict& syntax, const WriteTarget& old_row,
                                      const WriteTarget& new_row) {
  if (syntax.do_update && syntax.keys.empty() && syntax.constraint.empty()) {
    throw Error(sqlstate::kSyntaxError,
                "ON CONFLICT DO UPDATE requires inference specification or constraint name")
        .Hint("For example, ON CONFLICT (column_name).")
        .At(syntax.offset);
  }
  // A view has no index to conflict in. Its trigger just gets every row.
  if (old_row.table->row.table->is_view() && syntax.keys.empty() && syntax.constraint.empty())
    return;
  auto* clause = scopes_.current().query->on_conflict = work_.New<OnConflict>();
  const Override only_table(scopes_.current().names, {{old_row.named}});
  clause->arbiters = InferArbiters(syntax, *old_row.table);
  clause->has_target = !syntax.keys.empty() || !syntax.constraint.empty();
  if (std::ranges::any_of(clause->arbiters, &Index::deferrable)) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState,
                "ON CONFLICT does not support deferrable unique constraints/exclusion constraints "
                "as arbiters");
  }
  if (!syntax.do_update) return;
  const WriteTarget excluded = targets_.NameWriteTarget(*old_row.named->row.table, {"excluded"});
  excluded.named->kind = SourceKind::kSubquery;  // It has no system columns.
  clause->excluded = excluded.table->row.first;
  scopes_.current().names.push_back({excluded.named});
  scopes_.current().sources.push_back(excluded.named);
  clause->action = actions_.BindAssignments(old_row, new_row, syntax.assignments);
  Expr* condition = operands_.BindCondition(clause::kWhere, syntax.where, "WHERE");
  // The row was found by its key, not through the views. Nothing may read it until they show it.
  for (const auto& [view, shown] : old_row.filters | std::views::reverse) {
    if (shown == nullptr) continue;
    Expr* reject = work_.Call(Builtins().reject_hidden_row, oid::kBool,
                              {work_.Constant(oid::kText, Value::Bytes(view->name))});
    condition = work_.NewExpr(ExprKind::kCase, oid::kBool,
                              {shown, condition != nullptr ? condition : work_.True(), reject});
  }
  clause->action.condition = condition;
}

}  // namespace throngdb::binder
