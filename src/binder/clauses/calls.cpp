// Calls of functions and operators.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "binder/clauses/binder.h"
#include "binder/walk.h"
#include "catalog/access.h"

namespace throngdb::planning {
namespace {

constexpr size_t kMaxArguments = 100;
constexpr std::string_view kHypotheticalSetAggregates[] = {"rank", "dense_rank", "percent_rank",
                                                           "cume_dist"};

std::vector<Oid> TypesOf(std::span<Expr* const> exprs) {
  std::vector<Oid> types;
  for (const Expr* expr : exprs) types.push_back(expr->type);
  return types;
}

void RejectAggregateSyntax(const ast::FunctionCall& syntax) {
  const std::string_view name = syntax.name.name;
  std::string written;
  if (syntax.star) {
    written = fmt::format("{}(*)", name);
  } else if (syntax.distinct) {
    written = "DISTINCT";
  } else if (!syntax.order_by.empty()) {
    written = syntax.within_group ? "WITHIN GROUP" : "ORDER BY";
  } else if (syntax.filter != nullptr) {
    written = "FILTER";
  } else if (syntax.over != nullptr) {
    throw Error(sqlstate::kWrongObjectType,
                "OVER specified, but {} is not a window function nor an aggregate function", name)
        .At(syntax.offset);
  } else {
    return;
  }
  throw Error(sqlstate::kWrongObjectType, "{} specified, but {} is not an aggregate function",
              written, name)
      .At(syntax.offset);
}

}  // namespace

CallDetails& Binder::DetailsOf(Expr& call) {
  if (call.details == nullptr) call.details = work_.New<CallDetails>();
  return *call.details;
}

Expr* Binder::MakeCall(const ResolvedCall& resolved, std::span<Expr* const> written, int offset) {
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
                       ? ResolveUnknown(value)
                       : Coerce(value, is_array ? ArrayTypeOf(argument.type) : argument.type));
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
  if (rearranged) DetailsOf(*call).positions = std::move(positions);
  if (!resolved.columns.empty()) DetailsOf(*call).columns = resolved.columns;
  if (routine != nullptr) {
    Refer(routine->oid);
    Demands({routine, 0, privilege::kExecute});
    auto* site = work_.New<CallSite>(*call->site);
    site->result_columns = *work_.New<std::vector<Field>>(resolved.columns);
    site->variadic_array = routine->function.variadic && resolved.arguments.back().source < 0;
    if (routine->is_aggregate()) site->steps = BindAggregateSteps(*routine, *site);
    call->site = site;
  }
  return call;
}

Expr* Binder::RoutineDefault(const Routine& routine, size_t argument) {
  const RoutineParameter& parameter = routine.ParameterAt(argument);
  return BindStored(parameter.default_value, DefaultScope(parameter));
}

ResolvedCall Binder::ResolveAmongRoutines(const ast::FunctionCall& syntax,
                                          FunctionRequest request) {
  const std::vector<Oid>& path = search_path().schemas;
  std::vector<const Function*> functions;
  std::vector<const Routine*> candidates =
      work_.catalog().FindRoutines(search_path(), request.schema, request.name);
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
  ResolvedCall resolved = ResolveFunction(registry_, types_, request);
  const auto* routine = work_.catalog().Find<Routine>(resolved.function->oid);
  if (routine != nullptr) DemandUsage(*routine, syntax.name);
  if ((routine != nullptr && routine->is_procedure) == request.is_procedure) return resolved;

  std::vector<std::string_view> names;
  for (const Oid type : request.argument_types) names.push_back(work_.NameOf(type));
  throw Error(sqlstate::kWrongObjectType, "{}{}{}({}) is {}a procedure", request.schema,
              request.schema.empty() ? "" : ".", request.name, fmt::join(names, ", "),
              request.is_procedure ? "not " : "")
      .Hint(request.is_procedure ? "To call a function, use SELECT."
                                 : "To call a procedure, use CALL.");
}

Query* Binder::BindProcedureCall(const ast::Call& syntax) {
  Query* query = NewQuery(CommandKind::kSelect);
  Level level(*this, query);
  level.scope.clause = {.name = "CALL arguments", .without_subqueries = "CALL argument"};
  const Expr* call = work_.plan().call = BindCall(*syntax.call, /*is_procedure=*/true);
  const auto& procedure = work_.catalog().Get<Routine>(call->function->oid);
  for (Expr* argument : call->args) {
    // What is passed for an output only holds its place.
    const bool is_input = procedure.ParameterAt(query->targets.size()).is_input();
    query->targets.push_back({is_input ? argument : work_.Constant(argument->type, Value::Null())});
  }
  query->width = query->targets.size();
  return query;
}

Expr* Binder::MakeOperator(std::string_view symbol, Expr* left, Expr* right, int offset) {
  const ResolvedCall resolved = WithPosition(offset, [&] {
    return ResolveOperator(registry_, types_, symbol, left != nullptr ? left->type : oid::kNone,
                           right->type);
  });
  Expr* const operands[] = {left, right};
  Expr* call = MakeCall(resolved, std::span(operands).subspan(left != nullptr ? 0 : 1), offset);
  call->syntax = Syntax::kOperator;
  return call;
}

Expr* Binder::CallBuiltin(std::string_view name, std::vector<Expr*> args) {
  const std::vector<Oid> types = TypesOf(args);
  return MakeCall(ResolveFunction(registry_, types_, {.name = name, .argument_types = types}), args,
                  -1);
}

Expr* Binder::CallAsField(std::string_view name, FunctionRef<Expr*()> row, int offset) {
  if (work_.catalog().FindRoutines(search_path(), {}, name).empty()) return nullptr;
  ast::FunctionCall syntax;
  syntax.name.name = name;
  syntax.offset = offset;
  try {
    return ResolveCall(syntax, std::array{row()}, /*is_procedure=*/false);
  } catch (const Error& error) {
    if (!error.Is(sqlstate::kUndefinedFunction)) throw;
    return nullptr;
  }
}

// May give a cast instead of a call, for a type's name used as a function.
Expr* Binder::ResolveCall(const ast::FunctionCall& syntax, std::span<Expr* const> args,
                          bool is_procedure) {
  CheckDatabase(syntax.name);
  if (!syntax.name.schema.empty()) work_.catalog().GetSchema(search_path(), syntax.name.schema);
  const std::vector<Oid> types = TypesOf(args);
  ast::Names names = syntax.argument_names;
  while (!names.empty() && names.front().empty()) names = names.subspan(1);
  if (std::ranges::find(names, std::string_view()) != names.end()) {
    throw Error(sqlstate::kSyntaxError, "positional argument cannot follow named argument");
  }
  for (const std::string_view name : names) {
    if (std::ranges::count(names, name) > 1)
      throw Error(sqlstate::kSyntaxError, "argument name \"{}\" used more than once", name);
  }
  ResolvedCall resolved;
  try {
    resolved = ResolveAmongRoutines(syntax, {.schema = syntax.name.schema,
                                             .name = syntax.name.name,
                                             .argument_types = types,
                                             .names = names,
                                             .variadic_array = syntax.variadic,
                                             .is_procedure = is_procedure});
  } catch (const Error&) {
    const Type* type =
        args.size() == 1 && names.empty() && !is_procedure ? FindType(syntax.name) : nullptr;
    if (type == nullptr || type->is_row() || work_.BaseTypeOf(args[0]->type).is_row()) throw;
    // Or anyone could put a domain's check in the way of a privileged function's call.
    const auto* created = work_.catalog().Find<UserType>(type->oid);
    if (created != nullptr && syntax.name.schema.empty() &&
        created->schema == search_path().temporary)
      throw;
    Expr* cast = TryCoerce(args[0], type->oid, kNoTypmod, CastContext::kExplicit);
    if (cast == nullptr) throw;
    RejectAggregateSyntax(syntax);
    Refer(type->oid);
    return cast;
  }
  Expr* call = MakeCall(resolved, args, syntax.offset);
  for (const std::string_view name : syntax.argument_names) {
    DetailsOf(*call).argument_names.push_back(work_.Copy(name));
  }
  if (syntax.variadic) {
    call->variadic = true;
    auto* site = work_.New<CallSite>(*call->site);
    site->variadic_array = true;
    call->site = site;
  }
  if (syntax.sql_syntax) call->syntax = Syntax::kSpecial;
  if (call->function->aggregate != nullptr || call->function->window != nullptr) {
    return syntax.over != nullptr ? FinishWindowCall(call, syntax) : FinishAggregate(call, syntax);
  }
  RejectAggregateSyntax(syntax);
  if (IsSetCall(*call)) {
    if (!scope_->clause.sets) {
      throw Error(sqlstate::kFeatureNotSupported, "set-returning functions are not allowed in {}",
                  scope_->clause.name);
    }
    scope_->query->returns_sets = true;
  }
  return call;
}

Expr* Binder::BindCall(const ast::FunctionCall& syntax, bool is_procedure) {
  std::vector<Expr*> args;
  for (const ast::Expr* argument : syntax.arguments) args.push_back(Bind(*argument));
  if (syntax.within_group) {
    if (std::ranges::count(kHypotheticalSetAggregates, syntax.name.name) > 0) {
      throw Unsupported("a hypothetical-set aggregate").At(syntax.offset);
    }
    for (const ast::SortItem& item : syntax.order_by) args.push_back(Bind(*item.expr));
  }
  if (args.size() > kMaxArguments) {
    throw Error(sqlstate::kTooManyArguments, "cannot pass more than {} arguments to a function",
                kMaxArguments)
        .At(syntax.offset);
  }
  return WithPosition(syntax.offset, [&] { return ResolveCall(syntax, args, is_procedure); });
}

Expr* Binder::BindValueFunction(const ast::ValueFunction& syntax) {
  struct Form {
    std::string_view keyword;
    std::string_view function;
    Oid type;
  };
  static constexpr Form kForms[] = {
      {"CURRENT_DATE", "now", oid::kDate},
      {"CURRENT_TIME", "now", oid::kTimeTz},
      {"CURRENT_TIMESTAMP", "now", oid::kTimestampTz},
      {"LOCALTIME", "now", oid::kTime},
      {"LOCALTIMESTAMP", "now", oid::kTimestamp},
      {"CURRENT_ROLE", "current_user", oid::kName},
      {"CURRENT_USER", "current_user", oid::kName},
      {"USER", "current_user", oid::kName},
      {"SESSION_USER", "session_user", oid::kName},
      {"CURRENT_CATALOG", "current_database", oid::kName},
      {"CURRENT_SCHEMA", "current_schema", oid::kName},
  };
  constexpr int kMaxPrecision = 6;
  const Form& form = kForms[static_cast<size_t>(syntax.function)];
  const SlotType type{form.type, std::min(syntax.precision, kMaxPrecision)};
  Expr* value = CastExplicitly(CallBuiltin(form.function, {}), type, syntax.offset);
  Expr* named = work_.NewExpr(ExprKind::kRelabel, form.type, {value}, syntax.offset);
  named->typmod = type.typmod;
  named->collation = value->collation;
  named->syntax = Syntax::kSpecial;
  named->name = form.keyword;
  return named;
}

}  // namespace throngdb::planning
