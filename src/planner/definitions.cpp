#include "planner/definitions.h"

#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/stored/tree_writer.h"
#include "binder/updatability.h"
#include "binder/variables.h"
#include "binder/walk.h"
#include "planner/paths/chooser.h"

namespace throngdb {
namespace {

using planning::Binder;
using planning::Workspace;

ExpressionPlan PlanValues(PlanHost& host, FunctionRef<std::vector<Expr*>(Binder&)> bind) {
  ExpressionPlan planned{.plan = std::make_unique<Plan>()};
  Workspace work(host, *planned.plan);
  Binder binder(work, {}, nullptr);
  planning::Chooser chooser(work, binder);
  for (Expr* value : bind(binder)) {
    planned.is_volatile |= planning::IsVolatile(value);
    planned.values.push_back(chooser.Simplify(value));
  }
  return planned;
}

// Whether nothing but a null literal and casts of it.
bool IsNullConstant(const Expr* expr) {
  while (expr->kind == ExprKind::kRelabel || expr->kind == ExprKind::kApplyTypmod) {
    expr = expr->args[0];
  }
  return expr->kind == ExprKind::kConst && expr->value.is_null();
}

class InputParameters final : public Variables {
 public:
  InputParameters(const CatalogView& catalog, const Routine& routine)
      : catalog_(catalog), routine_(routine) {}

  std::optional<PlanVariable> Find(ast::Names names, bool /*has_star*/) override {
    const size_t own = names.size() > 1 && names[0] == routine_.name ? 1 : 0;
    int index = 0;
    for (const RoutineParameter& parameter : routine_.parameters) {
      if (!parameter.is_input()) continue;
      if (names[own] == parameter.name || names[own] == fmt::format("${}", index + 1)) {
        return PlanVariable{
            index, {parameter.type, kNoTypmod, catalog_.TypeOf(parameter.type).collation}, own + 1};
      }
      ++index;
    }
    return std::nullopt;
  }
  void Use(const PlanVariable& /*variable*/) override {}
  plpgsql::NameConflict conflict() const override { return plpgsql::NameConflict::kUseColumn; }

 private:
  const CatalogView& catalog_;
  const Routine& routine_;
};

StoredSql WithReferences(StoredSql sql, const Binder& binder) {
  sql.references = binder.References();
  return sql;
}

// `bind` is given the slot of a domain's VALUE.
BoundExpression BindForCatalog(PlanHost& host, const ExpressionScope& scope,
                               FunctionRef<Expr*(Binder&, Slot)> bind) {
  Plan plan;
  Workspace work(host, plan);
  Binder binder(work, {}, nullptr);
  const Slot value =
      scope.use == ExpressionUse::kCheck && scope.table == nullptr
          ? work.NewSlot({scope.type, scope.typmod, work.TypeOf(scope.type).collation})
          : kNoSlot;
  Expr* expr = bind(binder, value);
  BoundExpression bound{
      .sql = WithReferences(planning::StoreExpression(work, *expr, value), binder),
      .type = expr->type,
      .typmod = expr->typmod,
      .collation = expr->collation,
      .is_null = IsNullConstant(expr),
      .is_volatile = planning::IsVolatile(expr)};
  planning::ForEachRead(expr, [&](Slot slot) {
    const planning::SlotOrigin& origin = work.OriginOf(slot);
    if (origin.source != nullptr)
      (origin.source->name == "old" ? bound.reads_old : bound.reads_new) = true;
    if (origin.source != nullptr && origin.source->name == "new" && origin.column >= 0)
      bound.reads_new_generated |= scope.table->columns[origin.column].generated;
    if (origin.source != nullptr && std::ranges::count(bound.columns, origin.column) == 0) {
      bound.columns.push_back(origin.column);
    }
  });
  const auto is_new_tableoid = [](const Expr& part) {
    return part.kind == ExprKind::kRelabel && part.name == "tableoid" &&
           part.details->source->name == "new";
  };
  bound.reads_new_tableoid = planning::FindPart(expr, is_new_tableoid) != nullptr;
  while (expr->kind == ExprKind::kCollate) expr = expr->args[0];
  if (expr->kind == ExprKind::kSlot && !bound.columns.empty())
    bound.plain_column = bound.columns[0];
  return bound;
}

}  // namespace

BoundExpression BindExpression(PlanHost& host, const ast::Expr& expression,
                               const ExpressionScope& scope) {
  BoundExpression bound = BindForCatalog(host, scope, [&](Binder& binder, Slot value) {
    return binder.BindDefinition(expression, scope, value);
  });
  bound.name = planning::SuggestName(expression);
  return bound;
}

BoundExpression RefitExpression(PlanHost& host, const StoredSql& expression,
                                const ExpressionScope& scope) {
  return BindForCatalog(
      host, scope, [&](Binder& binder, Slot) { return binder.RefitStored(expression, scope); });
}

StoredSql UpgradeExpression(PlanHost& host, const StoredSql& text, const ExpressionScope& scope) {
  const auto bind = [&](Binder& binder, Slot value) {
    binder.NoteReferencesOfText();
    return binder.BindStored(text, scope, value);
  };
  return BindForCatalog(host, scope, bind).sql;
}

StoredSql UpgradeQuery(PlanHost& host, const StoredSql& text,
                       std::span<const Oid> parameter_types) {
  Plan plan;
  Workspace work(host, plan);
  Binder binder(work, {.parameter_types = parameter_types}, nullptr);
  binder.NoteReferencesOfText();
  return WithReferences(planning::StoreQuery(work, *binder.BindStoredQuery(text)), binder);
}

ExpressionPlan PlanExpression(PlanHost& host, const ast::Expr& expression,
                              const ExpressionScope& scope) {
  return PlanValues(
      host, [&](Binder& binder) { return std::vector{binder.BindDefinition(expression, scope)}; });
}

ExpressionPlan PlanExpression(PlanHost& host, const StoredSql& expression,
                              const ExpressionScope& scope) {
  return PlanValues(
      host, [&](Binder& binder) { return std::vector{binder.BindStored(expression, scope)}; });
}

ExpressionPlan PlanDefault(PlanHost& host, const Table& table, int column) {
  return PlanValues(host, [&](Binder& binder) {
    Expr* value = binder.DefaultOf(table, column);
    return value != nullptr ? std::vector{value} : std::vector<Expr*>();
  });
}

ExpressionPlan PlanIndexKeys(PlanHost& host, const Table& table, const Index& index) {
  return PlanValues(host, [&](Binder& binder) {
    IndexKeys bound = binder.BindIndexKeys(index, table, binder.NewTableSource(table)->row.first);
    if (bound.predicate != nullptr) bound.keys.push_back(bound.predicate);
    return bound.keys;
  });
}

BoundView BindView(PlanHost& host, const ast::Select& query,
                   std::span<const std::string> column_names) {
  BoundView view;
  planning::RetryWhileCatalogMoves([&](planning::HeldLocks& locked) {
    Plan plan;
    Workspace work(host, plan);
    Binder binder(work, {}, &locked);
    planning::Query& bound = *binder.BindStatement(query);
    for (const planning::Cte* cte : bound.ctes) {
      if (cte->query->command == CommandKind::kSelect) continue;
      throw Error(sqlstate::kFeatureNotSupported,
                  "views must not contain data-modifying statements in WITH");
    }
    for (size_t i = 0; i < bound.width; ++i) {
      const planning::Target& target = bound.targets[i];
      view.columns.push_back({i < column_names.size() ? column_names[i] : std::string(target.name),
                              target.value->type, target.value->typmod, target.value->collation});
    }
    view.sql = WithReferences(planning::StoreQuery(work, bound), binder);
    view.updatable = planning::WhyNotUpdatable(work, bound, /*assigns=*/true).empty();
    view.uses_temporary = std::ranges::any_of(
        plan.locks, [&](const PlanLock& lock) { return plan.catalog.IsTemporary(*lock.table); });
  });
  return view;
}

ExpressionScope DefaultScope(const RoutineParameter& parameter) {
  return {.type = IsPolymorphic(parameter.type) ? oid::kNone : parameter.type,
          .column = parameter.name};
}

StoredSql BindStandardBody(PlanHost& host, const Routine& routine, const ast::Select& query) {
  StoredSql body;
  planning::RetryWhileCatalogMoves([&](planning::HeldLocks& locked) {
    Plan plan;
    Workspace work(host, plan);
    InputParameters parameters(plan.catalog, routine);
    Binder binder(work, {.variables = &parameters}, &locked);
    planning::Query& bound = *binder.BindStatement(query);
    for (const planning::Cte* cte : bound.ctes) {
      if (cte->query->command != CommandKind::kSelect)
        throw Unsupported("a data-modifying statement in BEGIN ATOMIC");
    }
    body = WithReferences(planning::StoreQuery(work, bound), binder);
  });
  return body;
}

SlotType ResolveTypeName(PlanHost& host, const ast::TypeName& name) {
  Plan plan;
  Workspace work(host, plan);
  return Binder(work, {}, nullptr).ResolveType(name);
}

bool NamesCollation(PlanHost& host, const Table& table, const KeyColumn& key) {
  if (key.collation == oid::kNone) return false;
  if (key.column >= 0) return key.collation != table.columns[key.column].collation;
  Plan plan;
  Workspace work(host, plan);
  Binder binder(work, {}, nullptr);
  return key.collation !=
         binder.BindStored(key.expression, {ExpressionUse::kIndexKey, &table})->collation;
}

Oid ResolveCollation(PlanHost& host, const ast::QualifiedName& name) {
  Plan plan;
  Workspace work(host, plan);
  return Binder(work, {}, nullptr).ResolveCollationName(name);
}

}  // namespace throngdb
