// Cursors, and loops over rows.
#include "base/override.h"
#include "executor/expression/evaluate.h"
#include "routines/invocation.h"
#include "types/records/record.h"
#include "types/resolution/resolution.h"

namespace throngdb::inline routines_layer {

std::string Invocation::CursorName(int variable) {
  if (variables_.TypeOf(variable).type != oid::kRefcursor) {
    throw Error(sqlstate::kDatatypeMismatch, "variable \"{}\" must be of type cursor or refcursor",
                variables_.VariableAt(variable).name);
  }
  if (variables_.values()[variable].is_null())
    throw Error(sqlstate::kNullValueNotAllowed, "cursor variable \"{}\" is null",
                variables_.VariableAt(variable).name);
  return std::string(variables_.values()[variable].AsBytes());
}

Portal& Invocation::OpenCursor(const Statement& statement) {
  Portals& portals = environment_.portals;
  const int variable = statement.variable;
  const plpgsql::Variable& declared = variables_.VariableAt(variable);
  if (variables_.TypeOf(variable).type == oid::kRefcursor &&
      (variables_.values()[variable].is_null() ||
       variables_.values()[variable].AsBytes().empty())) {
    if (declared.constant)
      throw Error(sqlstate::kErrorInAssignment, "variable \"{}\" is declared CONSTANT",
                  declared.name);
    variables_.Store(variable, Value::Bytes(portals.UnusedName()));
  }
  const std::string name = CursorName(variable);
  if (portals.Find(name) != nullptr)
    throw Error(sqlstate::kDuplicateCursor, "cursor \"{}\" already in use", name);

  Portal prepared;
  if (statement.dynamic) {
    const std::vector<std::shared_ptr<Query>> queries = queries_.ParseDynamic(statement);
    if (queries.size() != 1)
      throw Error(sqlstate::kInvalidCursorDefinition, "cannot open multi-query plan as cursor");
    queries_.PrepareDynamic(prepared, queries[0], queries_.EvaluateArguments(statement));
  } else {
    for (size_t i = 0; i < declared.arguments.size(); ++i)
      variables_.Assign({declared.arguments[i]}, queries_.Evaluate(*statement.arguments[i]));
    queries_.Prepare(prepared, declared.query != nullptr ? *declared.query : *statement.sql,
                     /*lasting=*/true);
  }
  const Query& query = *prepared.query;
  if (query.Is(ast::StatementKind::kShow) || query.Is(ast::StatementKind::kExplain))
    throw Unsupported(fmt::format("a cursor for {}", CommandTag(*query.tree)));
  if (query.planned != query.tree || query.Is(ast::StatementKind::kCall) ||
      !prepared.plan->returns_rows) {
    throw Error(sqlstate::kInvalidCursorDefinition, "cannot open {} query as cursor",
                CommandTag(*query.tree));
  }
  const bool writes = prepared.plan->plan->writes;
  if (writes && queries_.snapshot() != nullptr)
    throw Error(sqlstate::kFeatureNotSupported,
                "a cursor that writes is not allowed in a non-volatile function");

  Portal& cursor = portals.Create(name, prepared.query);
  cursor.plan = prepared.plan;
  cursor.workspace = std::move(prepared.workspace);
  // Only a cursor that may be fetched from has to keep its rows.
  cursor.cursor.scroll = (declared.query != nullptr ? declared.scroll : statement.scroll)
                             .value_or(!writes && statement.kind == Statement::Kind::kOpen);
  const Portals::Active active(portals, cursor);
  cursor.Start(session_, {}, queries_.snapshot());
  if (Modifies(cursor)) cursor.Materialize(session_);
  queries_.EndStatement();
  return cursor;
}

void Invocation::Fetch(const Statement& statement) {
  ast::Fetch fetch;
  fetch.direction = statement.direction;
  fetch.count = statement.count;
  if (statement.sql != nullptr) {
    const Value count = queries_.EvaluateAs(*statement.sql, oid::kInt4);
    if (count.is_null())
      throw Error(sqlstate::kNullValueNotAllowed, "relative or absolute cursor position is null");
    fetch.count = count.AsInt();
  }
  const std::string name = CursorName(statement.variable);
  fetch.cursor = name;
  const std::shared_ptr<CachedPlan> plan = environment_.portals.GetCursor(name).plan;
  const std::span<Value> row = scratch().NewArray<Value>(
      plan != nullptr && !statement.targets.empty() ? plan->shape.fields.size() : 0);
  row_count_ = environment_.portals.Fetch(fetch, [&](std::span<const Value> values) {
    for (size_t i = 0; i < row.size(); ++i) row[i] = scratch().Copy(values[i]);
  });
  if (!statement.targets.empty())
    variables_.AssignRow(statement.targets, {FieldsOf(plan->shape), row});
  variables_.SetFound(row_count_ > 0);
}

Invocation::Flow Invocation::LoopOverRows(const Statement& loop, Portal& portal,
                                          const RowShape& shape) {
  const Portals::Active active(environment_.portals, portal);
  const bool only_reads = portal.query->Is(ast::StatementKind::kSelect) && !Modifies(portal);
  const Override writing(writing_loops_, writing_loops_ + (only_reads ? 0 : 1));
  std::optional<Flow> outcome;
  bool has_run = false;
  while (!outcome) {
    scratch().Reset();
    bool found = false;
    const TypedRow row = queries_.NextRow(portal, shape, found);
    queries_.EndStatement();
    if (found || !has_run) variables_.AssignRow(loop.targets, row);
    if (!found) break;
    has_run = true;
    outcome = Iterate(loop);
  }
  variables_.SetFound(has_run);
  return outcome.value_or(Flow::kNext);
}

Invocation::Flow Invocation::LoopOverQuery(const Statement& loop) {
  NestedStatement nested;
  queries_.Start(nested, loop, /*lasting=*/true);
  if (nested.shape == nullptr) {
    throw Error(
        sqlstate::kInvalidCursorDefinition, "cannot open {} query as cursor",
        nested.portal.query != nullptr ? CommandTag(*nested.portal.query->tree) : "an empty");
  }
  if (nested.portal.executing() && Modifies(nested.portal)) nested.portal.Materialize(session_);
  return LoopOverRows(loop, nested.portal, *nested.shape);
}

Invocation::Flow Invocation::LoopOverCursor(const Statement& loop) {
  const bool is_named = !variables_.values()[loop.variable].is_null();
  Portal& cursor = OpenCursor(loop);
  const std::string name = CursorName(loop.variable);
  const Flow flow = LoopOverRows(loop, cursor, cursor.plan->shape);
  environment_.portals.CloseCursor(name);
  if (!is_named) variables_.Store(loop.variable, Value::Null());
  return flow;
}

}  // namespace throngdb::inline routines_layer
