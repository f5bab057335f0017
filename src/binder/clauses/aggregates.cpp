// Aggregates, windows, and the rule that a grouped query shows only grouped columns.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/access.h"
#include "catalog/aggregate.h"
#include "types/aggregates/user_aggregate.h"

namespace throngdb::planning {
namespace {

bool IsWindowCall(const Expr& expr) { return expr.kind == ExprKind::kWindow; }

const Expr* AsWritten(const Expr* expr) {
  while (expr->syntax == Syntax::kImplicitCast && expr->args.size() == 1) expr = expr->args[0];
  return expr;
}

// A column, one that a join merges, or a whole row.
bool IsColumnReference(const Expr& expr) {
  return AsWritten(&expr)->kind == ExprKind::kSlot || WholeRowSource(expr) != nullptr ||
         (expr.kind == ExprKind::kCoalesce && !expr.name.empty());
}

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

std::vector<SortKey> Binder::BindSortKeys(ast::List<ast::SortItem> items) {
  std::vector<SortKey> keys;
  for (const ast::SortItem& item : items) {
    keys.push_back({ResolveUnknown(Bind(*item.expr)), item.descending, item.nulls_first()});
    RequireOrdering(*keys.back().value, "ordering");
  }
  return keys;
}

const AggregateSteps* Binder::BindAggregateSteps(const Routine& aggregate, const CallSite& call) {
  const CatalogView& catalog = work_.catalog();
  const AggregateDefinition& definition = aggregate.aggregate;
  const Oid state = StateTypeOf(registry_, catalog, aggregate, call.argument_types);
  auto& types = *work_.New<std::vector<Oid>>(1, state);
  types.insert(types.end(), call.argument_types.begin(), call.argument_types.end());
  const auto require_usable = [&](Oid source, Oid target) {
    if (IsUsableAs(registry_, catalog, source, target)) return;
    throw Error(sqlstate::kDatatypeMismatch, "aggregate {} would use a value of type {} as {}",
                aggregate.name, work_.NameOf(source), work_.NameOf(target));
  };
  const auto bind = [&](const SupportFunction& support, std::span<const Oid> inputs, Oid result) {
    const ResolvedCall resolved = ResolveSupport(registry_, catalog, support, inputs);
    require_usable(resolved.result_type, result);
    if (support.routine != 0)
      Demands({catalog.FindObject(support.routine), aggregate.owner, privilege::kExecute});
    return AggregateSteps::Step{
        resolved.function,
        {.argument_types = inputs,
         .result_type = result,
         .collation = call.collation != oid::kNone
                          ? call.collation
                          : types_.ActualCollation(work_.TypeOf(state).collation),
         .routine = support.routine}};
  };
  auto* steps = work_.New<AggregateSteps>();
  steps->step = bind(definition.step, types, state);
  if (definition.has_initial_state) {
    steps->initial_state = definition.initial_state;
  } else if (steps->step.function->strict && types.size() > 1) {
    require_usable(types[1], state);
  }
  if (definition.finish.empty()) {
    require_usable(state, call.result_type);
  } else {
    steps->finish =
        bind(definition.finish, std::span(types).first(definition.finish_extra ? types.size() : 1),
             call.result_type);
  }
  return steps;
}

Expr* Binder::FinishAggregate(Expr* call, const ast::FunctionCall& syntax) {
  if (call->function->window != nullptr) {
    throw Error(sqlstate::kWrongObjectType, "window function {} requires an OVER clause",
                call->function->name);
  }
  CheckCallForm(*call, syntax);
  RejectSetArguments(*call, "aggregate");
  CallDetails& details = DetailsOf(*call);
  details.star = syntax.star;
  details.distinct = syntax.distinct;
  details.filter = BindCondition(clause::kFilter, syntax.filter, "FILTER");
  if (syntax.within_group) {
    size_t arg = call->args.size() - syntax.order_by.size();
    for (const ast::SortItem& item : syntax.order_by) {
      RequireOrdering(*call->args[arg], "ordering");
      details.order.push_back({call->args[arg++], item.descending, item.nulls_first()});
    }
  } else {
    const Override no_sets(scope_->clause.sets, false);
    details.order = BindSortKeys(syntax.order_by);
  }
  if (details.distinct) {
    for (const Expr* arg : call->args) RequireOrdering(*arg, "equality");
    for (const SortKey& key : details.order) {
      const auto is_key = [&](Expr* arg) {
        return stored_ ? work_.Equal(StripRelabels(arg), StripRelabels(key.value))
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
        if (LevelOf(slot) <= scope_->query->level) innermost = std::max(innermost, LevelOf(slot));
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
  Scope* owner = scope_;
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

Expr* Binder::FinishWindowCall(Expr* call, const ast::FunctionCall& syntax) {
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
  if (!scope_->clause.windows) {
    throw Error(sqlstate::kWindowingError, "window functions are not allowed in {}",
                scope_->clause.name);
  }
  CallDetails& details = DetailsOf(*call);
  details.star = syntax.star;
  details.filter = BindCondition(clause::kFilter, syntax.filter, "FILTER");
  details.window = syntax.over->name.empty() ? BindWindow(*syntax.over)
                                             : FindWindow(syntax.over->name, syntax.over->offset);
  call->kind = ExprKind::kWindow;
  call->slot = work_.NewSlotFor(*call);
  scope_->query->window_calls.push_back(call);
  return call;
}

WindowSpec* Binder::FindWindow(std::string_view name, int offset) {
  for (WindowSpec* window : scope_->query->windows) {
    if (window->name == name) return window;
  }
  throw Error(sqlstate::kUndefinedObject, R"(window "{}" does not exist)", name).At(offset);
}

WindowSpec* Binder::BindWindow(const ast::Window& syntax) {
  const Override in_window(scope_->clause, clause::kWindow);
  std::vector<WindowSpec*>& windows = scope_->query->windows;
  const auto refuse = [&](std::string_view what, std::string_view name, std::string_view why = "") {
    return Error(sqlstate::kWindowingError, R"({} "{}"{})", what, name, why).At(syntax.offset);
  };
  if (!syntax.name.empty() &&
      std::ranges::find(windows, syntax.name, &WindowSpec::name) != windows.end()) {
    throw refuse("window", syntax.name, " is already defined");
  }
  auto* window = work_.New<WindowSpec>();
  window->name = work_.Copy(syntax.name);
  window->base = work_.Copy(syntax.base);
  window->order = BindSortKeys(syntax.order_by);
  for (const ast::Expr* key : syntax.partition_by) {
    window->partition.push_back(ResolveUnknown(Bind(*key)));
    RequireOrdering(*window->partition.back(), "equality");
  }
  if (!syntax.base.empty()) {
    const WindowSpec& base = *FindWindow(syntax.base, syntax.offset);
    if (!window->partition.empty()) {
      throw refuse("cannot override PARTITION BY clause of window", base.name);
    }
    if (!window->order.empty() && !base.order.empty()) {
      throw refuse("cannot override ORDER BY clause of window", base.name);
    }
    if (base.frame_written) {
      throw refuse("cannot copy window", base.name, " because it has a frame clause");
    }
    window->partition = base.partition;
    window->inherits_order = window->order.empty();
    if (window->inherits_order) window->order = base.order;
  }
  window->frame_written = syntax.frame.written;
  WindowFrame& frame = window->frame;
  frame.unit = static_cast<WindowFrame::Unit>(syntax.frame.unit);
  frame.exclusion = static_cast<WindowFrame::Exclusion>(syntax.frame.exclusion);
  if (frame.unit == WindowFrame::Unit::kGroups && window->order.empty()) {
    throw Error(sqlstate::kWindowingError, "GROUPS mode requires an ORDER BY clause")
        .At(syntax.offset);
  }
  WithPosition(syntax.offset, [&] {
    frame.start = BindFrameBound(syntax.frame.start, *window);
    frame.end = BindFrameBound(syntax.frame.end, *window);
  });

  const auto same_bound = [&](const FrameBound& left, const FrameBound& right) {
    return left.kind == right.kind && work_.Equal(left.offset, right.offset);
  };
  for (WindowSpec* other : windows) {
    if (window->name.empty() && other->base == window->base && other->frame.unit == frame.unit &&
        other->frame.exclusion == frame.exclusion && same_bound(other->frame.start, frame.start) &&
        same_bound(other->frame.end, frame.end) &&
        work_.Equal(other->partition, window->partition) &&
        work_.Equal(other->order, window->order)) {
      return other;
    }
  }
  windows.push_back(window);
  return window;
}

FrameBound Binder::BindFrameBound(const ast::FrameBound& syntax, const WindowSpec& window) {
  static constexpr std::string_view kClauses[] = {"window RANGE", "window ROWS", "window GROUPS"};
  FrameBound bound{.kind = static_cast<FrameBound::Kind>(syntax.type)};
  if (syntax.distance == nullptr) return bound;
  const std::string_view clause = kClauses[static_cast<size_t>(window.frame.unit)];
  const std::string_view unit = clause.substr(clause.find(' ') + 1);
  bound.offset = BindIn({clause}, *syntax.distance);
  if (const Expr* column = FindLocalColumn(bound.offset)) {
    throw Error(sqlstate::kInvalidColumnReference, "argument of {} must not contain variables",
                unit)
        .At(column->offset);
  }
  if (window.frame.unit != WindowFrame::Unit::kRange) {
    bound.offset = CoerceArgument(bound.offset, oid::kInt8, unit);
  } else if (window.order.size() == 1) {
    BindRangeOffset(bound, window.order[0]);
  } else {
    throw Error(sqlstate::kWindowingError,
                "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
  }
  return bound;
}

void Binder::BindRangeOffset(FrameBound& bound, const SortKey& key) {
  struct Arithmetic {
    Oid key;
    Oid position;  // Wide enough that adding an offset neither overflows nor wraps around.
    Oid offset;
  };
  static constexpr Arithmetic kArithmetic[] = {
      {oid::kInt2, oid::kNumeric, oid::kInt8},
      {oid::kInt4, oid::kNumeric, oid::kInt8},
      {oid::kInt8, oid::kNumeric, oid::kInt8},
      {oid::kNumeric, oid::kNumeric, oid::kNumeric},
      {oid::kFloat4, oid::kFloat8, oid::kFloat8},
      {oid::kFloat8, oid::kFloat8, oid::kFloat8},
      {oid::kDate, oid::kTimestamp, oid::kInterval},
      {oid::kTime, oid::kInterval, oid::kInterval},
      {oid::kTimestamp, oid::kTimestamp, oid::kInterval},
      {oid::kTimestampTz, oid::kTimestampTz, oid::kInterval},
      {oid::kInterval, oid::kInterval, oid::kInterval},
  };
  const Type& type = work_.BaseTypeOf(key.value->type);
  const auto* found = std::ranges::find(kArithmetic, type.oid, &Arithmetic::key);
  const auto refuse = [&](std::string_view more) {
    return Error(sqlstate::kFeatureNotSupported,
                 "RANGE with offset PRECEDING/FOLLOWING is not supported for column type {}{}",
                 type.sql_name, more)
        .At(StartOf(bound.offset));
  };
  if (found == std::end(kArithmetic)) throw refuse("");
  Expr* offset = TryCoerce(bound.offset, found->offset, kNoTypmod, CastContext::kImplicit);
  if (offset == nullptr) {
    throw refuse(" and offset type " + work_.NameOf(bound.offset->type))
        .Hint("Cast the offset value to an appropriate type.");
  }
  const bool subtracts = (bound.kind == FrameBound::Kind::kPreceding) != key.descending;
  bound.offset = offset;
  bound.position = Coerce(key.value, found->position);
  bound.edge = MakeOperator(subtracts ? "-" : "+", bound.position, offset);
  bound.negative = MakeOperator("<", offset, work_.Constant(oid::kUnknown, Value::Bytes("0")));
}

bool Binder::IsDeterminedByGroup(const Query& query, const Source& source) {
  const Constraint* key =
      source.kind == SourceKind::kTable ? source.row.table->primary_key() : nullptr;
  if (key == nullptr || key->deferrable) return false;
  const auto is_grouped = [&](int column) {
    return std::ranges::any_of(query.group_by, [&](size_t target) {
      const Expr& value = *query.targets[target].value;
      return value.kind == ExprKind::kSlot && value.slot == source.row.first + column;
    });
  };
  if (!std::ranges::all_of(key->columns, is_grouped)) return false;
  Refer(key->oid);
  return true;
}

void Binder::CheckGrouped(const Query& query, Expr* expr, bool in_subquery) {
  Visit(expr, [&](Expr& part) {
    if (part.kind == ExprKind::kConst) return false;
    if (part.kind == ExprKind::kAggregate && part.details->level == query.level) {
      for (size_t i = 0; i < part.function->direct_arguments.value_or(0); ++i) {
        CheckGrouped(query, part.args[i], in_subquery);
      }
      return false;
    }
    for (const size_t target : query.group_by) {
      const Expr& key = *query.targets[target].value;
      const bool may_match = !in_subquery || stored_ || IsColumnReference(key);
      if (may_match && work_.Equal(&key, &part)) return false;
    }
    if (part.kind == ExprKind::kSubquery && !in_subquery) {
      for (Expr* arg : part.args) CheckGrouped(query, arg, false);
      Visit(*part.subquery->query, [&](Expr& inner) {
        CheckGrouped(query, &inner, true);
        return false;
      });
      return false;
    }
    if (part.kind != ExprKind::kSlot || LevelOf(part.slot) != query.level) return true;
    const Source* source = work_.OriginOf(part.slot).source;
    const int column = work_.OriginOf(part.slot).column;
    if (IsDeterminedByGroup(query, *source)) return false;
    const std::string_view name =
        column >= 0 ? source->columns[column].name : SystemColumnName(column);
    if (in_subquery) {
      throw Error(sqlstate::kGroupingError,
                  R"(subquery uses ungrouped column "{}.{}" from outer query)", source->name, name)
          .At(part.offset);
    }
    throw Error(sqlstate::kGroupingError,
                R"(column "{}.{}" must appear in the GROUP BY clause or be used in an aggregate )"
                "function",
                source->name, name)
        .At(part.offset);
  });
}

void Binder::CheckGrouping(const Query& query) {
  if (!query.is_grouped()) return;
  for (const Target& target : query.targets) CheckGrouped(query, target.value, false);
  CheckGrouped(query, query.having, false);
  for (const WindowSpec* window : query.windows) {
    for (Expr* key : window->partition) CheckGrouped(query, key, false);
    for (const SortKey& key : window->order) CheckGrouped(query, key.value, false);
  }
}

}  // namespace throngdb::planning
