#include "binder/expressions/aggregate_binder.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "base/override.h"
#include "binder/tree/walk.h"

namespace throngdb::binder {
namespace {

bool IsWindowCall(const Expr& expr) { return expr.kind == ExprKind::kWindow; }

void CheckCallForm(const Expr& call, const ast::FunctionCall& syntax) {
  const Function& function = *call.function;
  if (function.direct_arguments && !syntax.within_group) {
    throw Error(sqlstate::kWrongObjectType, "WITHIN GROUP is required for ordered-set aggregate {}",
                function.name);
  }
  if (!function.direct_arguments && syntax.within_group) {
    throw Error(sqlstate::kWrongObjectType,
                "{} is not an ordered-set aggregate, so it cannot have WITHIN GROUP",
                function.name);
  }
  if (function.aggregate != nullptr && call.args.empty() && !syntax.star) {
    throw Error(sqlstate::kWrongObjectType,
                "{}(*) must be used to call a parameterless aggregate function", function.name);
  }
}

void RejectSetArguments(const Expr& call, std::string_view kind) {
  for (Expr* arg : call.args) {
    if (const Expr* set = FindOwnPart(arg, [](const Expr& part) { return IsSetCall(part); })) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "{} function calls cannot contain set-returning function calls", kind)
          .Hint("You might be able to move the set-returning function into a LATERAL FROM item.")
          .At(set->offset);
    }
  }
}

}  // namespace

Expr* AggregateBinder::FinishAggregate(Expr* call, const ast::FunctionCall& syntax) {
  if (call->function->window != nullptr) {
    throw Error(sqlstate::kWrongObjectType, "window function {} requires an OVER clause",
                call->function->name);
  }
  CheckCallForm(*call, syntax);
  RejectSetArguments(*call, "aggregate");
  CallDetails& details = work_.DetailsOf(*call);
  details.star = syntax.star;
  details.distinct = syntax.distinct;
  details.filter = operands_.BindCondition(clause::kFilter, syntax.filter, "FILTER");
  if (syntax.within_group) {
    size_t arg = call->args.size() - syntax.order_by.size();
    for (const ast::SortItem& item : syntax.order_by) {
      coercer_.RequireOrdering(*call->args[arg], "ordering");
      details.order.push_back({call->args[arg++], item.descending, item.nulls_first()});
    }
  } else {
    const Override no_sets(scopes_.current().clause.sets, false);
    details.order = operands_.BindSortKeys(syntax.order_by);
  }
  if (details.distinct) {
    for (const Expr* arg : call->args) coercer_.RequireOrdering(*arg, "equality");
    for (const SortKey& key : details.order) {
      const auto is_key = [&](Expr* arg) {
        return origin_.is_stored() ? work_.Equal(StripRelabels(arg), StripRelabels(key.value))
                                   : work_.Equal(AsWritten(arg), key.value);
      };
      if (std::ranges::any_of(call->args, is_key)) continue;
      throw Error(
          sqlstate::kInvalidColumnReference,
          "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
          .At(StartOf(key.value));
    }
  }

  // It belongs to the innermost query whose columns it aggregates.
  const auto innermost_level = [&](std::span<Expr* const> exprs) {
    int innermost = -1;
    for (Expr* expr : exprs) {
      ForEachRead(expr, [&](Slot slot) {
        if (scopes_.LevelOf(slot) <= scopes_.current().query->level)
          innermost = std::max(innermost, scopes_.LevelOf(slot));
      });
    }
    return innermost;
  };
  const auto direct = std::span(call->args).first(call->function->direct_arguments.value_or(0));
  std::vector<Expr*> aggregated(call->args.begin() + std::ssize(direct), call->args.end());
  aggregated.push_back(details.filter);
  for (const SortKey& key : details.order) aggregated.push_back(key.value);
  const int level = innermost_level(aggregated);
  if (level >= 0 && innermost_level(direct) > level) {
    throw Error(sqlstate::kGroupingError,
                "outer-level aggregate cannot contain a lower-level variable in its direct "
                "arguments");
  }
  Scope* owner = &scopes_.current();
  while (level >= 0 && owner->query->level > level && owner->parent != nullptr) {
    owner = owner->parent;
  }
  details.level = owner->query->level;
  if (const Expr* inner = FindPart(call, [&](const Expr& part) {
        return part.kind == ExprKind::kAggregate && part.details->level == details.level;
      })) {
    throw Error(sqlstate::kGroupingError, "aggregate function calls cannot be nested")
        .At(inner->offset);
  }
  if (const Expr* inner = FindOwnPart(call, [](const Expr& part) { return IsWindowCall(part); })) {
    throw Error(sqlstate::kGroupingError,
                "aggregate function calls cannot contain window function calls")
        .At(inner->offset);
  }
  if (!owner->clause.aggregates) {
    throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in {}",
                owner->clause.name);
  }
  call->kind = ExprKind::kAggregate;
  std::vector<Expr*>& known = owner->query->aggregates;
  const auto same =
      std::ranges::find_if(known, [&](Expr* seen) { return work_.Equal(seen, call); });
  if (same != known.end() && !IsVolatile(call)) {
    call->slot = (*same)->slot;
  } else {
    call->slot = work_.NewSlotFor(*call);
    known.push_back(call);
  }
  return call;
}

Expr* AggregateBinder::FinishWindowCall(Expr* call, const ast::FunctionCall& syntax) {
  if (call->function->direct_arguments) {
    throw Error(sqlstate::kFeatureNotSupported,
                "OVER is not supported for ordered-set aggregate {}", call->function->name);
  }
  CheckCallForm(*call, syntax);
  if (syntax.distinct || !syntax.order_by.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "{} is not implemented for window functions",
                syntax.distinct ? "DISTINCT" : "aggregate ORDER BY");
  }
  if (syntax.filter != nullptr && call->function->aggregate == nullptr) {
    throw Error(sqlstate::kFeatureNotSupported,
                "FILTER is not implemented for non-aggregate window functions");
  }
  RejectSetArguments(*call, "window");
  if (const Expr* inner = FindOwnPart(call, [](const Expr& part) { return IsWindowCall(part); })) {
    throw Error(sqlstate::kWindowingError, "window function calls cannot be nested")
        .At(inner->offset);
  }
  if (!scopes_.current().clause.windows) {
    throw Error(sqlstate::kWindowingError, "window functions are not allowed in {}",
                scopes_.current().clause.name);
  }
  CallDetails& details = work_.DetailsOf(*call);
  details.star = syntax.star;
  details.filter = operands_.BindCondition(clause::kFilter, syntax.filter, "FILTER");
  details.window = syntax.over->name.empty()
                       ? windows_.BindWindow(*syntax.over)
                       : windows_.FindWindow(syntax.over->name, syntax.over->offset);
  call->kind = ExprKind::kWindow;
  call->slot = work_.NewSlotFor(*call);
  scopes_.current().query->window_calls.push_back(call);
  return call;
}

}  // namespace throngdb::binder
