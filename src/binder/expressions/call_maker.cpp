#include "binder/expressions/call_maker.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "binder/definitions.h"
#include "binder/names/position.h"
#include "binder/tree/walk.h"
#include "catalog/access.h"
#include "catalog/aggregate.h"
#include "types/aggregates/user_aggregate.h"

namespace throngdb::binder {

std::vector<Oid> TypesOf(std::span<Expr* const> exprs) {
  std::vector<Oid> types;
  for (const Expr* expr : exprs) types.push_back(expr->type);
  return types;
}

void RequireSameLength(size_t left, size_t right, int offset) {
  if (left == right) return;
  throw Error(sqlstate::kSyntaxError, "unequal number of entries in row expressions").At(offset);
}

Expr* CallMaker::MakeCall(const ResolvedCall& resolved, std::span<Expr* const> written,
                          int offset) {
  std::vector<Expr*> args;
  std::vector<int> positions;
  bool rearranged = false;
  const Routine* routine = resolved.function->oid >= kFirstUserOid
                               ? &work_.catalog().Get<Routine>(resolved.function->oid)
                               : nullptr;
  for (const ResolvedArgument& argument : resolved.arguments) {
    Expr* value = nullptr;
    if (argument.source >= 0) {
      value = written[argument.source];
    } else if (routine != nullptr) {
      value = RoutineDefault(*routine, args.size());
    } else {
      const std::string& text = *resolved.function->parameters[args.size()].default_text;
      value = work_.Constant(oid::kUnknown, Value::Bytes(text));
    }
    rearranged = rearranged || argument.source != static_cast<int>(args.size());
    positions.push_back(argument.source);
    // The default of a variadic parameter is the whole array.
    const bool is_array = argument.source < 0 && resolved.function->variadic &&
                          args.size() + 1 == resolved.arguments.size();
    args.push_back(IsPolymorphic(argument.type)
                       ? coercer_.ResolveUnknown(value)
                       : coercer_.Coerce(value, is_array ? coercer_.ArrayTypeOf(argument.type)
                                                         : argument.type));
  }
  Expr* call = work_.Call(*resolved.function, resolved.result_type, std::move(args), offset);
  if (routine != nullptr && written.size() < call->args.size()) {
    // A parameter's default has no say in the collation.
    std::vector<Expr*> given;
    for (size_t i = 0; i < positions.size(); ++i) {
      if (positions[i] >= 0) given.push_back(call->args[i]);
    }
    work_.DeriveCollation(*call, given);
    work_.SetFunction(*call, *resolved.function, call->site->argument_types);
  }
  if (rearranged) work_.DetailsOf(*call).positions = std::move(positions);
  if (!resolved.columns.empty()) work_.DetailsOf(*call).columns = resolved.columns;
  if (routine != nullptr) {
    references_.Refer(routine->oid);
    demands_.AddDemand({routine, 0, privilege::kExecute});
    auto* site = work_.New<CallSite>(*call->site);
    site->result_columns = *work_.New<std::vector<Field>>(resolved.columns);
    site->variadic_array = routine->function.variadic && resolved.arguments.back().source < 0;
    if (routine->is_aggregate()) site->steps = BindAggregateSteps(*routine, *site);
    call->site = site;
  }
  return call;
}

Expr* CallMaker::RoutineDefault(const Routine& routine, size_t argument) {
  const RoutineParameter& parameter = routine.ParameterAt(argument);
  return definitions_.BindStored(parameter.default_value, DefaultScope(parameter));
}

// Text of format 1 names a routine, and its references tell which one was meant.
void CallMaker::LeaveOutLaterOverloads(std::vector<const Routine*>& routines) const {
  if (!origin_.is_stored()) return;
  const auto is_referenced = [&](const Routine* routine) {
    return std::ranges::count(origin_.stored().references, routine->oid, &ObjectRef::oid) > 0;
  };
  if (std::ranges::any_of(routines, is_referenced))
    std::erase_if(routines, std::not_fn(is_referenced));
}

ResolvedCall CallMaker::ResolveAmongRoutines(const ast::FunctionCall& syntax,
                                             FunctionRequest request) {
  const std::vector<Oid>& path = origin_.search_path().schemas;
  std::vector<const Function*> functions;
  std::vector<const Routine*> candidates =
      work_.catalog().FindRoutines(origin_.search_path(), request.schema, request.name);
  LeaveOutLaterOverloads(candidates);
  for (const Routine* routine : candidates) {
    functions.push_back(&routine->function);
    if (std::ranges::find(path, routine->schema) < std::ranges::find(path, kCatalogSchema))
      ++request.before_builtins;
  }
  request.routines = functions;
  request.default_type = [this](const Function& function, size_t parameter) {
    const auto* routine = work_.catalog().Find<Routine>(function.oid);
    return routine != nullptr ? RoutineDefault(*routine, parameter)->type : oid::kUnknown;
  };
  ResolvedCall resolved = ResolveFunction(work_.registry(), work_.types(), request);
  const auto* routine = work_.catalog().Find<Routine>(resolved.function->oid);
  if (routine != nullptr) demands_.DemandUsage(*routine, syntax.name);
  if ((routine != nullptr && routine->is_procedure) == request.is_procedure) return resolved;

  std::vector<std::string_view> names;
  for (const Oid type : request.argument_types) names.push_back(work_.NameOf(type));
  throw Error(sqlstate::kWrongObjectType, "{}{}{}({}) is {}a procedure", request.schema,
              request.schema.empty() ? "" : ".", request.name, fmt::join(names, ", "),
              request.is_procedure ? "not " : "")
      .Hint(request.is_procedure ? "To call a function, use SELECT."
                                 : "To call a procedure, use CALL.");
}

const AggregateSteps* CallMaker::BindAggregateSteps(const Routine& aggregate,
                                                    const CallSite& call) {
  const CatalogView& catalog = work_.catalog();
  const AggregateDefinition& definition = aggregate.aggregate;
  const Oid state = StateTypeOf(work_.registry(), catalog, aggregate, call.argument_types);
  auto& types = *work_.New<std::vector<Oid>>(1, state);
  types.insert(types.end(), call.argument_types.begin(), call.argument_types.end());
  const auto require_usable = [&](Oid source, Oid target) {
    if (IsUsableAs(work_.registry(), catalog, source, target)) return;
    throw Error(sqlstate::kDatatypeMismatch, "aggregate {} would use a value of type {} as {}",
                aggregate.name, work_.NameOf(source), work_.NameOf(target));
  };
  const auto bind = [&](const SupportFunction& support, std::span<const Oid> inputs, Oid result) {
    const ResolvedCall resolved = ResolveSupport(work_.registry(), catalog, support, inputs);
    require_usable(resolved.result_type, result);
    if (support.routine != 0)
      demands_.AddDemand(
          {catalog.FindObject(support.routine), aggregate.owner, privilege::kExecute});
    return AggregateSteps::Step{
        resolved.function,
        {.argument_types = inputs,
         .result_type = result,
         .collation = call.collation != oid::kNone
                          ? call.collation
                          : work_.types().ActualCollation(work_.TypeOf(state).collation),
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

Expr* CallMaker::MakeOperator(std::string_view symbol, Expr* left, Expr* right, int offset) {
  const ResolvedCall resolved = WithPosition(offset, [&] {
    return ResolveOperator(work_.registry(), work_.types(), symbol,
                           left != nullptr ? left->type : oid::kNone, right->type);
  });
  Expr* const operands[] = {left, right};
  Expr* call = MakeCall(resolved, std::span(operands).subspan(left != nullptr ? 0 : 1), offset);
  call->syntax = Syntax::kOperator;
  return call;
}

Expr* CallMaker::CallBuiltin(std::string_view name, std::vector<Expr*> args) {
  const std::vector<Oid> types = TypesOf(args);
  return MakeCall(
      ResolveFunction(work_.registry(), work_.types(), {.name = name, .argument_types = types}),
      args, -1);
}

Expr* CallMaker::CompareRows(std::string_view symbol, std::span<Expr* const> left,
                             std::span<Expr* const> right, int offset) {
  RequireSameLength(left.size(), right.size(), offset);
  if (left.empty()) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot compare rows of zero length").At(offset);
  }
  const bool orders = symbol == "<" || symbol == "<=" || symbol == ">" || symbol == ">=";
  std::vector<Expr*> pairs;
  for (size_t i = 0; i < left.size(); ++i) {
    const bool decides_early = orders && i + 1 < left.size();
    pairs.push_back(
        MakeOperator(decides_early ? symbol.substr(0, 1) : symbol, left[i], right[i], offset));
    if (pairs.back()->type != oid::kBool) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "row comparison operator must yield type boolean, not type {}",
                  work_.NameOf(pairs.back()->type))
          .At(offset);
    }
    if (scopes_.current().query->returns_sets && ReturnsSet(pairs.back())) {
      throw Error(sqlstate::kDatatypeMismatch, "row comparison operator must not return a set")
          .At(offset);
    }
  }
  if (pairs.size() == 1 || symbol == "=") return work_.And(pairs);
  if (symbol == "<>") return work_.Or(pairs);
  if (!orders) {
    throw Error(sqlstate::kFeatureNotSupported,
                "could not determine interpretation of row comparison operator {}", symbol)
        .At(offset);
  }
  Expr* rest = pairs.back();
  for (size_t i = pairs.size() - 1; i-- > 0;) {
    Expr* tie = MakeOperator("=", pairs[i]->args[0], pairs[i]->args[1], offset);
    rest = work_.Or({pairs[i], work_.And({tie, rest})});
  }
  Expr* comparison = work_.NewExpr(ExprKind::kRowCompare, oid::kBool, {rest}, offset);
  comparison->name = work_.Copy(symbol);
  return comparison;
}

}  // namespace throngdb::binder
