#include "routines/queries.h"

#include <string>

#include "executor/expression/evaluate.h"

namespace throngdb::inline routines_layer {

PlanOptions RoutineQueries::OptionsFor(const Sql& sql) {
  variables_.BeginBinding(sql.scope);
  const StoredSql& body = compiled_.routine.standard_body;
  return {.parameter_values = variables_.values(),
          .stored = body.empty() ? nullptr : &body,
          .variables = &variables_,
          .transition_tables = compiled_.transition_tables};
}

std::shared_ptr<CachedPlan> RoutineQueries::PlanOf(const Sql& sql, bool binds_only) {
  running_sql_ = {};
  Query& query = *compiled_.QueryOf(sql);
  if (query.Is(ast::StatementKind::kRejected)) query.tree->As<ast::Rejected>().Throw();
  if (query.planned == nullptr) return nullptr;
  PlanOptions options = OptionsFor(sql);
  options.assigned_part = query.assigned_part;
  options.binds_only = binds_only;
  return runner().PlanWithVariables(
      query, options, [&](const CachedPlan& plan) { return variables_.Fits(plan); },
      [&](CachedPlan& plan) { variables_.Describe(plan); });
}

void RoutineQueries::Prepare(Portal& portal, const Sql& sql, bool lasting) {
  portal.plan = PlanOf(sql);
  portal.query = compiled_.QueryOf(sql);
  portal.workspace = environment_.workspaces.Borrow();
  running_sql_ = sql.text;
  Workspace& workspace = *portal.workspace;
  workspace.parameters = variables_.values();
  if (portal.plan == nullptr || (!lasting && !portal.query->Is(ast::StatementKind::kDeclareCursor)))
    return;
  workspace.parameters = workspace.arena.NewArray<Value>(variables_.values().size());
  for (const int variable : portal.plan->variables)
    workspace.parameters[variable] = workspace.arena.Copy(variables_.values()[variable]);
}

void RoutineQueries::PrepareDynamic(Portal& portal, const std::shared_ptr<Query>& query,
                                    std::span<const TypedValue> arguments) {
  portal.query = query;
  portal.workspace = environment_.workspaces.Borrow();
  dynamic_script_ = query->script;
  running_sql_ = {};
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(arguments.size());
  std::vector<Oid> types;
  for (const TypedValue& argument : arguments) {
    workspace.parameters[types.size()] = workspace.arena.Copy(argument.value);
    types.push_back(argument.type);
  }
  if (query->planned != nullptr && !compiled_.transition_tables.empty()) {
    // No other user of the text may find a plan in which it means these tables.
    Query own(query->script, query->tree);
    portal.plan = runner().PlanWithVariables(
        own,
        {.parameter_types = types,
         .parameter_values = workspace.parameters,
         .transition_tables = compiled_.transition_tables},
        [](const CachedPlan&) { return false; }, [](CachedPlan&) {});
  } else if (query->planned != nullptr) {
    portal.plan = runner().PlanWithArguments(query, types, workspace.parameters);
  }
  running_sql_ = query->script->text;
}

std::vector<TypedValue> RoutineQueries::EvaluateArguments(const Statement& statement) {
  std::vector<TypedValue> arguments;
  for (const Sql* argument : statement.arguments) arguments.push_back(Evaluate(*argument));
  return arguments;
}

std::vector<std::shared_ptr<Query>> RoutineQueries::ParseDynamic(const Statement& statement) {
  const Value text = EvaluateAs(*statement.sql, oid::kText);
  if (text.is_null())
    throw Error(sqlstate::kNullValueNotAllowed, "query string argument of EXECUTE is null");
  return runner().Parse(text.AsBytes());
}

void RoutineQueries::StartPrepared(NestedStatement& nested, const PlanOptions& options,
                                   bool may_commit) {
  const Portal& portal = nested.portal;
  const Query& query = *portal.query;
  if (snapshot_ != nullptr && !query.Is(ast::StatementKind::kShow) &&
      !query.Is(ast::StatementKind::kRejected) &&
      (!query.Is(ast::StatementKind::kSelect) || portal.plan->plan->writes)) {
    throw Error(
        sqlstate::kFeatureNotSupported, "{} is not allowed in a non-volatile function",
        query.Is(ast::StatementKind::kSelect) ? "SELECT FOR UPDATE" : CommandTag(*query.tree));
  }
  const Portals::Active active(environment_.portals, nested.portal);
  runner().Start(nested, options, snapshot_, may_commit);
}

void RoutineQueries::Start(NestedStatement& nested, const Statement& statement, bool lasting,
                           bool may_commit) {
  if (!statement.dynamic) {
    Prepare(nested.portal, *statement.sql, lasting);
    return StartPrepared(nested, OptionsFor(*statement.sql), may_commit);
  }
  const std::vector<std::shared_ptr<Query>> queries = ParseDynamic(statement);
  const std::vector<TypedValue> arguments = EvaluateArguments(statement);
  std::vector<Oid> types;
  for (const TypedValue& argument : arguments) types.push_back(argument.type);
  for (const std::shared_ptr<Query>& query : queries) {
    NestedStatement earlier;
    NestedStatement& next = &query == &queries.back() ? nested : earlier;
    PrepareDynamic(next.portal, query, arguments);
    StartPrepared(next,
                  {.parameter_types = types,
                   .parameter_values = next.portal.workspace->parameters,
                   .transition_tables = compiled_.transition_tables},
                  /*may_commit=*/false);
    if (&next == &earlier) Drain(earlier, [](const TypedRow&) {});
  }
}

uint64_t RoutineQueries::Drain(NestedStatement& nested, FunctionRef<void(const TypedRow&)> sink) {
  if (nested.shape == nullptr) return nested.count;
  const Portals::Active active(environment_.portals, nested.portal);
  const std::span<const Field> fields = FieldsOf(*nested.shape);
  return nested.portal.Forward(UINT64_MAX,
                               [&](std::span<const Value> values) { sink({fields, values}); });
}

// A copy, or else a row of nulls.
TypedRow RoutineQueries::NextRow(Portal& portal, const RowShape& shape, bool& found) {
  const std::span<Value> copy = scratch_.NewArray<Value>(shape.fields.size());
  const Portals::Active active(environment_.portals, portal);
  found = portal.Forward(1, [&](std::span<const Value> values) {
    for (size_t i = 0; i < copy.size(); ++i) copy[i] = scratch_.Copy(values[i]);
  }) == 1;
  return {FieldsOf(shape), copy};
}

TypedValue RoutineQueries::Evaluate(const Sql& sql) {
  const std::optional<PlainExpression>& settled = compiled_.settled[sql.number];
  if (!settled || !IsInCompiledScope()) return PlanAndEvaluate(sql);
  running_sql_ = {};
  return {settled->Evaluate(session_, variables_.values(), scratch_), settled->type(),
          settled->typmod()};
}

TypedValue RoutineQueries::PlanAndEvaluate(const Sql& sql) {
  const std::shared_ptr<CachedPlan> cached = PlanOf(sql);
  const Plan& plan = *cached->plan;
  if (plan.columns.size() != 1)
    throw Error(sqlstate::kSyntaxError, "query returned {} columns", plan.columns.size());
  TypedValue result{{}, plan.columns[0].type, plan.columns[0].typmod};
  if (cached->plain) {
    if (cached->scope == compiled_.scope && cached->records.empty() && plan.guesses.empty() &&
        !plan.session_dependent && !compiled_.settled[sql.number]) {
      compiled_.settled_plans.push_back(cached);
      compiled_.settled[sql.number] = cached->plain;
    }
    // It may borrow from the plan, which may not be kept.
    result.value = scratch_.Copy(cached->plain->Evaluate(session_, variables_.values(), scratch_));
    return result;
  }
  Portal portal;
  portal.plan = cached;
  portal.workspace = environment_.workspaces.Borrow();
  portal.workspace->parameters = variables_.values();
  if (snapshot_ != nullptr && plan.writes)
    throw Error(sqlstate::kFeatureNotSupported,
                "SELECT FOR UPDATE is not allowed in a non-volatile function");
  portal.Start(session_, {}, snapshot_);
  bool found = false;
  result.value = NextRow(portal, cached->shape, found).values[0];
  if (found) NextRow(portal, cached->shape, found);
  if (found) throw Error(sqlstate::kCardinalityViolation, "query returned more than one row");
  return result;
}

bool RoutineQueries::Holds(const Sql* condition) {
  return condition == nullptr || IsTrue(EvaluateAs(*condition, oid::kBool));
}

std::span<const Field> FieldsOf(const RowShape& shape) {
  for (size_t i = shape.as_fields.size(); i < shape.fields.size(); ++i) {
    shape.as_fields.push_back({shape.fields[i].name, shape.fields[i].type->oid,
                               shape.fields[i].typmod, shape.fields[i].collation});
  }
  return shape.as_fields;
}

bool Modifies(const Portal& portal) {
  return portal.plan != nullptr && (portal.plan->plan->command != CommandKind::kSelect ||
                                    !portal.plan->plan->writing_ctes.empty());
}

}  // namespace throngdb::inline routines_layer
