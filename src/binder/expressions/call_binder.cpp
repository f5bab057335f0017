#include "binder/expressions/call_binder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "binder/names/position.h"
#include "binder/tree/walk.h"
#include "types/resolution/resolution.h"

namespace throngdb::binder {
namespace {

constexpr size_t kMaxArguments = 100;

constexpr std::string_view kHypotheticalSetAggregates[] = {"rank", "dense_rank", "percent_rank",
                                                           "cume_dist"};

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

Expr* CallBinder::CallAsField(std::string_view name, FunctionRef<Expr*()> row, int offset) {
  if (work_.catalog().FindRoutines(origin_.search_path(), {}, name).empty()) return nullptr;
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
Expr* CallBinder::ResolveCall(const ast::FunctionCall& syntax, std::span<Expr* const> args,
                              bool is_procedure) {
  objects_.CheckDatabase(syntax.name);
  if (!syntax.name.schema.empty())
    work_.catalog().GetSchema(origin_.search_path(), syntax.name.schema);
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
    resolved = calls_.ResolveAmongRoutines(syntax, {.schema = syntax.name.schema,
                                                    .name = syntax.name.name,
                                                    .argument_types = types,
                                                    .names = names,
                                                    .variadic_array = syntax.variadic,
                                                    .is_procedure = is_procedure});
  } catch (const Error&) {
    const Type* type = args.size() == 1 && names.empty() && !is_procedure
                           ? objects_.FindType(syntax.name)
                           : nullptr;
    if (type == nullptr || type->is_row() || work_.BaseTypeOf(args[0]->type).is_row()) throw;
    // Or anyone could put a domain's check in the way of a privileged function's call.
    const auto* created = work_.catalog().Find<UserType>(type->oid);
    if (created != nullptr && syntax.name.schema.empty() &&
        created->schema == origin_.search_path().temporary)
      throw;
    Expr* cast = coercer_.TryCoerce(args[0], type->oid, kNoTypmod, CastContext::kExplicit);
    if (cast == nullptr) throw;
    RejectAggregateSyntax(syntax);
    references_.Refer(type->oid);
    return cast;
  }
  Expr* call = calls_.MakeCall(resolved, args, syntax.offset);
  for (const std::string_view name : syntax.argument_names) {
    work_.DetailsOf(*call).argument_names.push_back(work_.Copy(name));
  }
  if (syntax.variadic) {
    call->variadic = true;
    auto* site = work_.New<CallSite>(*call->site);
    site->variadic_array = true;
    call->site = site;
  }
  if (syntax.sql_syntax) call->syntax = Syntax::kSpecial;
  if (call->function->aggregate != nullptr || call->function->window != nullptr) {
    return syntax.over != nullptr ? aggregates_.FinishWindowCall(call, syntax)
                                  : aggregates_.FinishAggregate(call, syntax);
  }
  RejectAggregateSyntax(syntax);
  if (IsSetCall(*call)) {
    if (!scopes_.current().clause.sets) {
      throw Error(sqlstate::kFeatureNotSupported, "set-returning functions are not allowed in {}",
                  scopes_.current().clause.name);
    }
    scopes_.current().query->returns_sets = true;
  }
  return call;
}

// Null if the call is of some function of that name.
Expr* CallBinder::BindMergeAction(const ast::FunctionCall& syntax) {
  if (const Slot action = scopes_.FindMergeAction(); action != kNoSlot) {
    RejectAggregateSyntax(syntax);
    return work_.Read(action, syntax.offset);
  }
  if (!work_.catalog().FindRoutines(origin_.search_path(), {}, syntax.name.name).empty())
    return nullptr;
  throw Error(sqlstate::kSyntaxError,
              "MERGE_ACTION() can only be used in the RETURNING list of a MERGE command")
      .At(syntax.offset);
}

Expr* CallBinder::BindCall(const ast::FunctionCall& syntax, bool is_procedure) {
  if (syntax.name.name == "merge_action" && syntax.name.schema.empty() &&
      syntax.arguments.empty() && !is_procedure) {
    if (Expr* action = BindMergeAction(syntax)) return action;
  }
  std::vector<Expr*> args;
  for (const ast::Expr* argument : syntax.arguments) args.push_back(expressions_.Bind(*argument));
  if (syntax.within_group) {
    if (std::ranges::count(kHypotheticalSetAggregates, syntax.name.name) > 0) {
      throw Unsupported("a hypothetical-set aggregate").At(syntax.offset);
    }
    for (const ast::SortItem& item : syntax.order_by) args.push_back(expressions_.Bind(*item.expr));
  }
  if (args.size() > kMaxArguments) {
    throw Error(sqlstate::kTooManyArguments, "cannot pass more than {} arguments to a function",
                kMaxArguments)
        .At(syntax.offset);
  }
  return WithPosition(syntax.offset, [&] { return ResolveCall(syntax, args, is_procedure); });
}

Expr* CallBinder::BindValueFunction(const ast::ValueFunction& syntax) {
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
      {"SYSTEM_USER", "system_user", oid::kText},
  };
  constexpr int kMaxPrecision = 6;
  const Form& form = kForms[static_cast<size_t>(syntax.function)];
  const SlotType type{form.type, std::min(syntax.precision, kMaxPrecision)};
  Expr* value = coercer_.CastExplicitly(calls_.CallBuiltin(form.function, {}), type, syntax.offset);
  Expr* named = work_.NewExpr(ExprKind::kRelabel, form.type, {value}, syntax.offset);
  named->typmod = type.typmod;
  named->collation = value->collation;
  named->syntax = Syntax::kSpecial;
  named->name = form.keyword;
  return named;
}

}  // namespace throngdb::binder
