// Calls of functions and operators.
#include <algorithm>

#include "planner/bind/binder.h"
#include "planner/walk.h"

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
  for (const ResolvedArgument& argument : resolved.arguments) {
    Expr* value = nullptr;
    if (argument.source >= 0) {
      value = written[argument.source];
    } else {
      const std::string& text = *resolved.function->parameters[args.size()].default_text;
      value = work_.Constant(oid::kUnknown, Value::Bytes(text));
    }
    rearranged = rearranged || argument.source != static_cast<int>(args.size());
    positions.push_back(argument.source);
    args.push_back(Coerce(value, argument.type));
  }
  Expr* call = work_.Call(*resolved.function, resolved.result_type, std::move(args), offset);
  if (rearranged) DetailsOf(*call).positions = std::move(positions);
  if (!resolved.columns.empty()) DetailsOf(*call).columns = resolved.columns;
  return call;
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

// May give a cast instead of a call, for a type's name used as a function.
Expr* Binder::ResolveCall(const ast::FunctionCall& syntax, std::span<Expr* const> args) {
  CheckDatabase(syntax.name);
  if (!syntax.name.schema.empty()) work_.catalog().GetSchema(search_path(), syntax.name.schema);
  const std::vector<Oid> types = TypesOf(args);
  ast::Names names = syntax.argument_names;
  while (!names.empty() && names.front().empty()) names = names.subspan(1);
  if (std::ranges::find(names, std::string_view()) != names.end()) {
    throw Error(sqlstate::kSyntaxError, "positional argument cannot follow named argument");
  }
  ResolvedCall resolved;
  try {
    resolved = ResolveFunction(
        registry_, types_, {syntax.name.schema, syntax.name.name, types, names, syntax.variadic});
  } catch (const Error&) {
    const Type* type = args.size() == 1 && names.empty() ? FindType(syntax.name) : nullptr;
    if (type == nullptr || type->is_row() || work_.BaseTypeOf(args[0]->type).is_row()) throw;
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
    work_.SetFunction(*call, *call->function, call->site->argument_types);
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

Expr* Binder::BindCall(const ast::FunctionCall& syntax) {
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
  return WithPosition(syntax.offset, [&] { return ResolveCall(syntax, args); });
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
