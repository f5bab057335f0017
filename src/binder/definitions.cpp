#include "binder/definitions.h"

#include <algorithm>

#include "binder/binder.h"
#include "binder/names/output_names.h"
#include "binder/stored/tree_writer.h"
#include "binder/tree/walk.h"
#include "binder/updatability.h"
#include "binder/variables.h"

namespace throngdb::inline binder_layer {
namespace {

using binder::Binder;
using binder::Workspace;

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

StoredSql WithReferences(StoredSql sql, Binder& binder) {
  sql.references = binder.references().Sorted();
  return sql;
}

// `bind` is given the slot of a domain's VALUE.
BoundExpression BindForCatalog(BindHost& host, const ExpressionScope& scope,
                               FunctionRef<Expr*(Binder&, Slot)> bind) {
  BoundStatement statement;
  Workspace work(host, statement);
  Binder binder(work);
  const Slot value =
      scope.use == ExpressionUse::kCheck && scope.table == nullptr
          ? work.NewSlot({scope.type, scope.typmod, work.TypeOf(scope.type).collation})
          : kNoSlot;
  Expr* expr = bind(binder, value);
  BoundExpression bound{.sql = WithReferences(binder::StoreExpression(work, *expr, value), binder),
                        .type = expr->type,
                        .typmod = expr->typmod,
                        .collation = expr->collation,
                        .is_null = IsNullConstant(expr),
                        .is_volatile = binder::IsVolatile(expr)};
  binder::ForEachRead(expr, [&](Slot slot) {
    const binder::SlotOrigin& origin = work.OriginOf(slot);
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
  bound.reads_new_tableoid = binder::FindPart(expr, is_new_tableoid) != nullptr;
  while (expr->kind == ExprKind::kCollate) expr = expr->args[0];
  if (expr->kind == ExprKind::kSlot && !bound.columns.empty())
    bound.plain_column = bound.columns[0];
  return bound;
}

}  // namespace

BoundExpression BindExpression(BindHost& host, const ast::Expr& expression,
                               const ExpressionScope& scope) {
  BoundExpression bound = BindForCatalog(host, scope, [&](Binder& binder, Slot value) {
    return binder.stored().BindDefinition(expression, scope, value);
  });
  bound.name = binder::SuggestName(expression);
  return bound;
}

BoundExpression RefitExpression(BindHost& host, const StoredSql& expression,
                                const ExpressionScope& scope) {
  return BindForCatalog(host, scope, [&](Binder& binder, Slot) {
    return binder.stored().RefitStored(expression, scope);
  });
}

StoredSql UpgradeExpression(BindHost& host, const StoredSql& text, const ExpressionScope& scope) {
  const auto bind = [&](Binder& binder, Slot value) {
    binder.references().NoteReferencesOfText();
    return binder.stored().BindStored(text, scope, value);
  };
  return BindForCatalog(host, scope, bind).sql;
}

StoredSql UpgradeQuery(BindHost& host, const StoredSql& text,
                       std::span<const Oid> parameter_types) {
  BoundStatement statement;
  Workspace work(host, statement);
  Binder binder(work, {.parameter_types = parameter_types});
  binder.references().NoteReferencesOfText();
  return WithReferences(binder::StoreQuery(work, *binder.BindStoredQuery(text)), binder);
}

BoundView BindView(BindHost& host, const ast::Select& query,
                   std::span<const std::string> column_names) {
  BoundView view;
  binder::RetryWhileCatalogMoves([&](binder::HeldLocks& locked) {
    BoundStatement statement;
    Workspace work(host, statement);
    Binder binder(work, {}, &locked);
    binder::Query& bound = *binder.BindStatement(query);
    for (const binder::Cte* cte : bound.ctes) {
      if (cte->query->command == CommandKind::kSelect) continue;
      throw Error(sqlstate::kFeatureNotSupported,
                  "views must not contain data-modifying statements in WITH");
    }
    for (size_t i = 0; i < bound.width; ++i) {
      const binder::Target& target = bound.targets[i];
      view.columns.push_back({i < column_names.size() ? column_names[i] : std::string(target.name),
                              target.value->type, target.value->typmod, target.value->collation});
    }
    view.sql = WithReferences(binder::StoreQuery(work, bound), binder);
    view.updatable = binder::WhyNotUpdatable(work, bound, /*assigns=*/true).empty();
    view.uses_temporary = std::ranges::any_of(statement.locks, [&](const PlanLock& lock) {
      return statement.catalog.IsTemporary(*lock.table);
    });
  });
  return view;
}

ExpressionScope DefaultScope(const RoutineParameter& parameter) {
  return {.type = IsPolymorphic(parameter.type) ? oid::kNone : parameter.type,
          .column = parameter.name};
}

StoredSql BindStandardBody(BindHost& host, const Routine& routine, const ast::Select& query) {
  StoredSql body;
  binder::RetryWhileCatalogMoves([&](binder::HeldLocks& locked) {
    BoundStatement statement;
    Workspace work(host, statement);
    InputParameters parameters(statement.catalog, routine);
    Binder binder(work, {.variables = &parameters}, &locked);
    binder::Query& bound = *binder.BindStatement(query);
    for (const binder::Cte* cte : bound.ctes) {
      if (cte->query->command != CommandKind::kSelect)
        throw Unsupported("a data-modifying statement in BEGIN ATOMIC");
    }
    body = WithReferences(binder::StoreQuery(work, bound), binder);
  });
  return body;
}

SlotType ResolveTypeName(BindHost& host, const ast::TypeName& name) {
  BoundStatement statement;
  Workspace work(host, statement);
  return Binder(work).objects().ResolveType(name);
}

bool NamesCollation(BindHost& host, const Table& table, const KeyColumn& key) {
  if (key.collation == oid::kNone) return false;
  if (key.column >= 0) return key.collation != table.columns[key.column].collation;
  BoundStatement statement;
  Workspace work(host, statement);
  Binder binder(work);
  return key.collation !=
         binder.stored().BindStored(key.expression, {ExpressionUse::kIndexKey, &table})->collation;
}

Oid ResolveCollation(BindHost& host, const ast::QualifiedName& name) {
  BoundStatement statement;
  Workspace work(host, statement);
  return Binder(work).objects().ResolveCollationName(name);
}

}  // namespace throngdb::inline binder_layer
