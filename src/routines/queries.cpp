// Plans and runs the SQL of a routine.
#include "executor/expression/evaluate.h"
#include "routines/invocation.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb {

PlanOptions Invocation::OptionsFor(const Sql& sql) {
  scope_ = sql.scope;
  const StoredSql& body = compiled_->routine.standard_body;
  return {.parameter_values = values_,
          .stored = body.empty() ? nullptr : &body,
          .variables = this,
          .transition_tables = compiled_->transition_tables};
}

std::shared_ptr<CachedPlan> Invocation::PlanOf(const Sql& sql, bool binds_only) {
  running_sql_ = {};
  Query& query = *compiled_->QueryOf(sql);
  if (query.Is(ast::StatementKind::kRejected)) query.tree->As<ast::Rejected>().Throw();
  if (query.planned == nullptr) return nullptr;
  PlanOptions options = OptionsFor(sql);
  options.assigned_part = query.assigned_part;
  options.binds_only = binds_only;
  used_.clear();
  const auto fits = [&](const CachedPlan& plan) {
    return std::ranges::all_of(
        plan.records, [&](const CachedPlan::RecordShape& shape) { return HasShape(shape); });
  };
  return runner().PlanWithVariables(query, options, fits, [&](CachedPlan& plan) {
    plan.variables = used_;
    for (const int variable : used_) {
      if (TypeOf(variable).type == oid::kRecord) plan.records.push_back(ShapeOf(variable));
    }
  });
}

void Invocation::Prepare(Portal& portal, const Sql& sql, bool lasting) {
  portal.plan = PlanOf(sql);
  portal.query = compiled_->QueryOf(sql);
  portal.workspace = environment_.workspaces.Borrow();
  running_sql_ = sql.text;
  Workspace& workspace = *portal.workspace;
  workspace.parameters = values_;
  if (portal.plan == nullptr || (!lasting && !portal.query->Is(ast::StatementKind::kDeclareCursor)))
    return;
  workspace.parameters = workspace.arena.NewArray<Value>(values_.size());
  for (const int variable : portal.plan->variables)
    workspace.parameters[variable] = workspace.arena.Copy(values_[variable]);
}

void Invocation::PrepareDynamic(Portal& portal, const std::shared_ptr<Query>& query,
                                std::span<const Typed> arguments) {
  portal.query = query;
  portal.workspace = environment_.workspaces.Borrow();
  dynamic_script_ = query->script;
  running_sql_ = {};
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(arguments.size());
  std::vector<Oid> types;
  for (const Typed& argument : arguments) {
    workspace.parameters[types.size()] = workspace.arena.Copy(argument.value);
    types.push_back(argument.type);
  }
  if (query->planned != nullptr && transitions != nullptr) {
    // No other user of the text may find a plan in which it means these tables.
    Query own(query->script, query->tree);
    portal.plan = runner().PlanWithVariables(
        own,
        {.parameter_types = types,
         .parameter_values = workspace.parameters,
         .transition_tables = compiled_->transition_tables},
        [](const CachedPlan&) { return false; }, [](CachedPlan&) {});
  } else if (query->planned != nullptr) {
    portal.plan = runner().PlanWithArguments(query, types, workspace.parameters);
  }
  running_sql_ = query->script->text;
}

std::vector<Invocation::Typed> Invocation::EvaluateArguments(const Statement& statement) {
  std::vector<Typed> arguments;
  for (const Sql* argument : statement.arguments) arguments.push_back(Evaluate(*argument));
  return arguments;
}

std::vector<std::shared_ptr<Query>> Invocation::ParseDynamic(const Statement& statement) {
  const Value text = EvaluateAs(*statement.sql, oid::kText);
  if (text.is_null())
    throw Error(sqlstate::kNullValueNotAllowed, "query string argument of EXECUTE is null");
  return runner().Parse(text.AsBytes());
}

bool Invocation::Modifies(const Portal& portal) {
  return portal.plan != nullptr && (portal.plan->plan->command != CommandKind::kSelect ||
                                    !portal.plan->plan->writing_ctes.empty());
}

void Invocation::StartPrepared(NestedStatement& nested, const Statement& statement,
                               const PlanOptions& options) {
  const Portal& portal = nested.portal;
  const Query& query = *portal.query;
  if (snapshot_ != nullptr && !query.Is(ast::StatementKind::kShow) &&
      !query.Is(ast::StatementKind::kRejected) &&
      (!query.Is(ast::StatementKind::kSelect) || portal.plan->plan->writes)) {
    throw Error(
        sqlstate::kFeatureNotSupported, "{} is not allowed in a non-volatile function",
        query.Is(ast::StatementKind::kSelect) ? "SELECT FOR UPDATE" : CommandTag(*query.tree));
  }
  const bool may_commit = may_commit_ && guarded_blocks_ == 0 &&
                          statement.kind == Statement::Kind::kQuery && !statement.dynamic;
  const Portals::Active active(environment_.portals, nested.portal);
  runner().Start(nested, options, snapshot_, may_commit);
}

void Invocation::Start(NestedStatement& nested, const Statement& statement, bool lasting) {
  if (!statement.dynamic) {
    Prepare(nested.portal, *statement.sql, lasting);
    return StartPrepared(nested, statement, OptionsFor(*statement.sql));
  }
  const std::vector<std::shared_ptr<Query>> queries = ParseDynamic(statement);
  const std::vector<Typed> arguments = EvaluateArguments(statement);
  std::vector<Oid> types;
  for (const Typed& argument : arguments) types.push_back(argument.type);
  for (const std::shared_ptr<Query>& query : queries) {
    NestedStatement earlier;
    NestedStatement& next = &query == &queries.back() ? nested : earlier;
    PrepareDynamic(next.portal, query, arguments);
    StartPrepared(next, statement,
                  {.parameter_types = types,
                   .parameter_values = next.portal.workspace->parameters,
                   .transition_tables = compiled_->transition_tables});
    if (&next == &earlier) Drain(earlier, [](const Row&) {});
  }
}

std::span<const Field> Invocation::FieldsOf(const RowShape& shape) {
  for (size_t i = shape.as_fields.size(); i < shape.fields.size(); ++i) {
    shape.as_fields.push_back({shape.fields[i].name, shape.fields[i].type->oid,
                               shape.fields[i].typmod, shape.fields[i].collation});
  }
  return shape.as_fields;
}

uint64_t Invocation::Drain(NestedStatement& nested, FunctionRef<void(const Row&)> sink) {
  if (nested.shape == nullptr) return nested.count;
  const Portals::Active active(environment_.portals, nested.portal);
  const std::span<const Field> fields = FieldsOf(*nested.shape);
  return nested.portal.Forward(UINT64_MAX,
                               [&](std::span<const Value> values) { sink({fields, values}); });
}

// A copy, or else a row of nulls.
Invocation::Row Invocation::NextRow(Portal& portal, const RowShape& shape, bool& found) {
  const std::span<Value> copy = scratch().NewArray<Value>(shape.fields.size());
  const Portals::Active active(environment_.portals, portal);
  found = portal.Forward(1, [&](std::span<const Value> values) {
    for (size_t i = 0; i < copy.size(); ++i) copy[i] = scratch().Copy(values[i]);
  }) == 1;
  return {FieldsOf(shape), copy};
}

Invocation::Typed Invocation::Evaluate(const Sql& sql) {
  const std::optional<PlainExpression>& settled = compiled_->settled[sql.number];
  if (!settled || !IsInCompiledScope()) return PlanAndEvaluate(sql);
  running_sql_ = {};
  return {settled->Evaluate(session_, values_, scratch()), settled->type(), settled->typmod()};
}

Invocation::Typed Invocation::PlanAndEvaluate(const Sql& sql) {
  const std::shared_ptr<CachedPlan> cached = PlanOf(sql);
  const Plan& plan = *cached->plan;
  if (plan.columns.size() != 1)
    throw Error(sqlstate::kSyntaxError, "query returned {} columns", plan.columns.size());
  Typed result{{}, plan.columns[0].type, plan.columns[0].typmod};
  if (cached->plain) {
    if (cached->scope == compiled_->scope && cached->records.empty() && plan.guesses.empty() &&
        !plan.session_dependent && !compiled_->settled[sql.number]) {
      compiled_->settled_plans.push_back(cached);
      compiled_->settled[sql.number] = cached->plain;
    }
    // It may borrow from the plan, which may not be kept.
    result.value = scratch().Copy(cached->plain->Evaluate(session_, values_, scratch()));
    return result;
  }
  Portal portal;
  portal.plan = cached;
  portal.workspace = environment_.workspaces.Borrow();
  portal.workspace->parameters = values_;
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

bool Invocation::Holds(const Sql* condition) {
  return condition == nullptr || IsTrue(EvaluateAs(*condition, oid::kBool));
}

void Invocation::ReadInto(NestedStatement& nested, const Statement& statement) {
  if (nested.shape == nullptr)
    throw Error(sqlstate::kSyntaxError, "INTO used with a command that cannot return data");
  bool found = false;
  const Row row = NextRow(nested.portal, *nested.shape, found);
  row_count_ = found ? 1 : 0;
  const bool modifies = Modifies(nested.portal);
  const bool wants_one =
      statement.strict ||
      (modifies && !statement.dynamic && nested.portal.plan->plan->command != CommandKind::kSelect);
  if (found && (wants_one || modifies)) {
    row_count_ += Drain(nested, [&](const Row&) {
      if (!wants_one) return;
      running_sql_ = {};
      throw Error(sqlstate::kTooManyRows, "query returned more than one row")
          .Hint(statement.dynamic ? ""
                                  : "Make sure the query returns a single row, or use LIMIT 1.");
    });
  }
  running_sql_ = {};
  nested.portal.Abandon();
  if (!found && statement.strict) throw Error(sqlstate::kNoDataFound, "query returned no rows");
  AssignRow(statement.targets, row);
}

// The outputs of a procedure go to the variables that were passed for them.
std::vector<plpgsql::Target> Invocation::OutputsOf(const Plan& call) const {
  const auto& procedure = call.catalog.Get<Routine>(call.call->site->routine);
  std::vector<plpgsql::Target> targets;
  for (size_t i = 0; i < procedure.parameters.size(); ++i) {
    if (!procedure.parameters[i].is_output()) continue;
    const Expr* argument = call.call->args[i];
    while (argument->syntax == Syntax::kImplicitCast) argument = argument->args[0];
    const bool is_field = argument->kind == ExprKind::kField;
    const Expr& variable = is_field ? *argument->args[0] : *argument;
    if (variable.kind != ExprKind::kParameter) {
      throw Error(sqlstate::kSyntaxError,
                  "procedure parameter \"{}\" is an output parameter but corresponding argument is "
                  "not writable",
                  procedure.parameters[i].name);
    }
    if (const plpgsql::Variable& declared = VariableAt(variable.index); declared.constant)
      throw Error(sqlstate::kErrorInAssignment, "variable \"{}\" is declared CONSTANT",
                  declared.name);
    targets.push_back({variable.index, std::string(is_field ? argument->name : "")});
  }
  return targets;
}

void Invocation::RunQuery(const Statement& statement) {
  const bool is_written_call =
      !statement.dynamic && compiled_->QueryOf(*statement.sql)->Is(ast::StatementKind::kCall);
  std::vector<plpgsql::Target> outputs;
  if (is_written_call && !is_sql() && statement.targets.empty())
    outputs = OutputsOf(*PlanOf(*statement.sql)->plan);
  NestedStatement nested;
  Start(nested, statement);
  const bool sets_found = !statement.dynamic && !is_written_call &&
                          nested.portal.query->planned == nested.portal.query->tree;
  if (!statement.targets.empty()) {
    ReadInto(nested, statement);
  } else if (!outputs.empty()) {
    bool found = false;
    const Row row = NextRow(nested.portal, *nested.shape, found);
    for (size_t i = 0; i < outputs.size(); ++i)
      Assign(outputs[i], {row.values[i], row.fields[i].type});
  } else if (nested.shape != nullptr && statement.kind == Statement::Kind::kQuery &&
             !statement.dynamic) {
    running_sql_ = {};
    throw Error(sqlstate::kSyntaxError, "query has no destination for result data")
        .Hint(nested.portal.query->Is(ast::StatementKind::kSelect)
                  ? "If you want to discard the results of a SELECT, use PERFORM instead."
                  : "");
  } else {
    row_count_ = Drain(nested, [](const Row&) {});
  }
  running_sql_ = {};
  if (sets_found) SetFound(row_count_ > 0);
}

void Invocation::Check() {
  for (const Sql& sql : compiled_->program.sql) {
    // What is not supported fails only if it is reached.
    const auto* rejected = compiled_->QueryOf(sql)->tree->If<ast::Rejected>();
    if (rejected != nullptr && rejected->diagnostic->sqlstate == sqlstate::kSyntaxError.code)
      rejected->Throw();
  }
  if (!is_sql() || !compiled_->types.parameters.empty()) return;
  const plpgsql::Statements& statements = compiled_->program.main.body;
  if (statements.empty() && compiled_->routine.result != oid::kVoid) CheckResultColumns(nullptr);
  for (const Statement& statement : statements) {
    const std::shared_ptr<CachedPlan> plan = PlanOf(*statement.sql, /*binds_only=*/true);
    if (plan != nullptr && plan->plan->call != nullptr && plan->returns_rows)
      throw Error(sqlstate::kFeatureNotSupported,
                  "calling procedures with output arguments is not supported in SQL functions");
    if (statement.kind == Statement::Kind::kResult)
      CheckResultColumns(plan != nullptr && plan->returns_rows ? &plan->shape : nullptr);
    if (plan == nullptr) return;  // It may make what the later ones need.
  }
}

}  // namespace throngdb
