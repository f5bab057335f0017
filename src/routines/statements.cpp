// The statements of an invocation that run a query, or return.
#include "executor/spill/row_store.h"
#include "routines/invocation.h"
#include "types/records/record.h"

namespace throngdb::inline routines_layer {

void Invocation::ReadInto(NestedStatement& nested, const Statement& statement) {
  if (nested.shape == nullptr)
    throw Error(sqlstate::kSyntaxError, "INTO used with a command that cannot return data");
  bool found = false;
  const TypedRow row = queries_.NextRow(nested.portal, *nested.shape, found);
  row_count_ = found ? 1 : 0;
  const bool modifies = Modifies(nested.portal);
  const bool wants_one =
      statement.strict ||
      (modifies && !statement.dynamic && nested.portal.plan->plan->command != CommandKind::kSelect);
  if (found && (wants_one || modifies)) {
    row_count_ += queries_.Drain(nested, [&](const TypedRow&) {
      if (!wants_one) return;
      queries_.EndStatement();
      throw Error(sqlstate::kTooManyRows, "query returned more than one row")
          .Hint(statement.dynamic ? ""
                                  : "Make sure the query returns a single row, or use LIMIT 1.");
    });
  }
  queries_.EndStatement();
  nested.portal.Abandon();
  if (!found && statement.strict) throw Error(sqlstate::kNoDataFound, "query returned no rows");
  variables_.AssignRow(statement.targets, row);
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
    if (const plpgsql::Variable& declared = variables_.VariableAt(variable.index);
        declared.constant)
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
  if (is_written_call && !compiled_->is_sql() && statement.targets.empty())
    outputs = OutputsOf(*queries_.PlanOf(*statement.sql)->plan);
  NestedStatement nested;
  queries_.Start(nested, statement, /*lasting=*/false,
                 may_commit_ && guarded_blocks_ == 0 && statement.kind == Statement::Kind::kQuery);
  const bool sets_found = !statement.dynamic && !is_written_call &&
                          nested.portal.query->planned == nested.portal.query->tree;
  if (!statement.targets.empty()) {
    ReadInto(nested, statement);
  } else if (!outputs.empty()) {
    bool found = false;
    const TypedRow row = queries_.NextRow(nested.portal, *nested.shape, found);
    for (size_t i = 0; i < outputs.size(); ++i)
      variables_.Assign(outputs[i], {row.values[i], row.fields[i].type});
  } else if (nested.shape != nullptr && statement.kind == Statement::Kind::kQuery &&
             !statement.dynamic) {
    queries_.EndStatement();
    throw Error(sqlstate::kSyntaxError, "query has no destination for result data")
        .Hint(nested.portal.query->Is(ast::StatementKind::kSelect)
                  ? "If you want to discard the results of a SELECT, use PERFORM instead."
                  : "");
  } else {
    row_count_ = queries_.Drain(nested, [](const TypedRow&) {});
  }
  queries_.EndStatement();
  if (sets_found) variables_.SetFound(row_count_ > 0);
}

void Invocation::Check() {
  for (const Sql& sql : compiled_->program.sql) {
    // What is not supported fails only if it is reached.
    const auto* rejected = compiled_->QueryOf(sql)->tree->If<ast::Rejected>();
    if (rejected != nullptr && rejected->diagnostic->sqlstate == sqlstate::kSyntaxError.code)
      rejected->Throw();
  }
  if (!compiled_->is_sql() || !compiled_->types.parameters.empty()) return;
  const plpgsql::Statements& statements = compiled_->program.main.body;
  if (statements.empty() && compiled_->routine.result != oid::kVoid)
    results_.CheckResultColumns(nullptr);
  for (const Statement& statement : statements) {
    const std::shared_ptr<CachedPlan> plan = queries_.PlanOf(*statement.sql, /*binds_only=*/true);
    if (plan != nullptr && plan->plan->call != nullptr && plan->returns_rows)
      throw Error(sqlstate::kFeatureNotSupported,
                  "calling procedures with output arguments is not supported in SQL functions");
    if (statement.kind == Statement::Kind::kResult)
      results_.CheckResultColumns(plan != nullptr && plan->returns_rows ? &plan->shape : nullptr);
    if (plan == nullptr) return;  // It may make what the later ones need.
  }
}

// Each row of a set is stored as one value.
void Invocation::Return(const Statement& statement) {
  if (statement.kind == Statement::Kind::kReturn) {
    if (statement.sql != nullptr)
      result_ = results_.ValueOfResult(queries_.Evaluate(*statement.sql));
    return;
  }
  Value row = statement.sql != nullptr ? results_.ValueOfResult(queries_.Evaluate(*statement.sql))
                                       : results_.ResultOfOutputs(variables_.values(), scratch());
  if (const Type& type = conversions_.BaseTypeOf(compiled_->types.result);
      row.is_null() && type.is_row() && !results_.ResultFields().empty()) {
    const std::span<const Field> fields = results_.ResultFields();
    row = MakeRecord(type.oid, fields, scratch().NewArray<Value>(fields.size()), context_);
  }
  rows_->Append({&row, 1});
}

void Invocation::ReturnQuery(const Statement& statement) {
  if (rows_ == nullptr) {
    // The commonest SQL function is one expression.
    const std::shared_ptr<CachedPlan> cached = queries_.PlanOf(*statement.sql);
    if (cached != nullptr && cached->plain) {
      results_.CheckResultColumns(&cached->shape);
      const Value value =
          scratch().Copy(cached->plain->Evaluate(session_, variables_.values(), scratch()));
      result_ = results_.ResultOf({FieldsOf(cached->shape), {&value, 1}});
      return;
    }
  }
  NestedStatement nested;
  queries_.Start(nested, statement);
  results_.CheckResultColumns(nested.shape);
  if (rows_ == nullptr) {
    bool found = false;
    const TypedRow row = queries_.NextRow(nested.portal, *nested.shape, found);
    if (found && Modifies(nested.portal)) queries_.Drain(nested, [](const TypedRow&) {});
    result_ = found ? results_.ResultOf(row) : Value::Null();
  } else {
    row_count_ = queries_.Drain(nested, [&](const TypedRow& row) {
      scratch().Reset();
      const Value result = results_.ResultOf(row);
      rows_->Append({&result, 1});
    });
    variables_.SetFound(row_count_ > 0);
  }
  queries_.EndStatement();
}

}  // namespace throngdb::inline routines_layer
