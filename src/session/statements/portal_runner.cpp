#include "session/statements/portal_runner.h"

#include <memory>

#include "parser/ast_routine.h"

namespace throngdb::inline session_layer {

std::optional<CommandResult> PortalRunner::Run(Portal& portal, uint64_t max_rows) {
  const Query& query = *portal.query;
  if (query.planned == query.tree || query.Is(ast::StatementKind::kExecute))
    return RunPlan(portal, max_rows);
  if (const RowShape* shape = ShapeOf(query, portal.plan.get()))
    return RunReport(portal, *shape, max_rows);
  portal.state = Portal::State::kDone;
  return RunCommand(portal);
}

CommandResult PortalRunner::RunCommand(Portal& portal) {
  const std::shared_ptr<Query> query = portal.query;  // The command may close its own portal.
  const ast::Statement& tree = *query->tree;
  if (const auto* control = tree.If<ast::TransactionCommand>()) return {block_.Run(*control)};
  if (tree.Is<ast::DeclareCursor>()) {
    utilities_.DeclareCursor(portal);
    return {"DECLARE CURSOR"};
  }
  if (const auto* code = tree.If<ast::Do>()) {
    const Portals::Active active(portals_, portal);
    routines_.RunDo(*code, !block_.in_transaction_block());
    return {"DO"};
  }
  if (portal.workspace != nullptr) {
    const Portals::Active active(portals_, portal);
    return utilities_.Run(*query, {.parameter_types = portal.workspace->command_parameter_types,
                                   .parameter_values = portal.workspace->parameters});
  }
  const CommandResult result = utilities_.Run(*query);
  if (tree.Is<ast::Fetch>()) output_.Reveal();  // The tag of MOVE counts rows that were read.
  return result;
}

std::optional<CommandResult> PortalRunner::RunPlan(Portal& portal, uint64_t max_rows) {
  const Plan& plan = *portal.plan->plan;
  const Portals::Active active(portals_, portal);
  if (plan.call != nullptr) {
    if (portal.state == Portal::State::kBound)
      routines_.RunCall(portal, !block_.in_transaction_block());
    if (portal.plan->returns_rows && !SendRows(portal, portal.plan->shape, max_rows))
      return std::nullopt;
    return CommandResult{"CALL"};
  }
  if (portal.state == Portal::State::kBound) {
    portal.Start(statement_);
    if (!plan.returns_rows) return CommandResult{CompletionTag(plan), portal.RunToEnd()};
    const bool modifies = plan.command != CommandKind::kSelect || !plan.writing_ctes.empty();
    if (modifies && max_rows != 0) portal.Materialize(statement_);
  }
  const std::optional<uint64_t> rows = SendRows(portal, portal.plan->shape, max_rows);
  if (!rows) return std::nullopt;
  return CommandResult{CompletionTag(plan), rows};
}

// Nothing if it stopped at the limit.
std::optional<uint64_t> PortalRunner::SendRows(Portal& portal, const RowShape& shape,
                                               uint64_t max_rows) {
  const Formats formats(portal.result_formats);
  const uint64_t limit = max_rows == 0 ? UINT64_MAX : max_rows;
  const uint64_t rows = portal.Forward(
      limit, [&](std::span<const Value> row) { output_.SendRow(shape, formats, row); });
  output_.Reveal();  // That there are no more rows is news too.
  if (rows == limit) return std::nullopt;
  return rows;
}

std::optional<CommandResult> PortalRunner::RunReport(Portal& portal, const RowShape& shape,
                                                     uint64_t max_rows) {
  const ast::Statement& tree = *portal.query->tree;
  // A FETCH has the columns of whichever cursor has the name by now.
  const size_t format_count = Formats(portal.result_formats).size();
  if (format_count > 1 && format_count != shape.fields.size()) {
    throw Error(sqlstate::kFeatureNotSupported, "cached plan must not change result type");
  }
  if (portal.state == Portal::State::kBound) reports_.Fill(portal);
  const bool fetches = tree.Is<ast::Fetch>();
  const std::optional<uint64_t> rows =
      SendRows(portal, fetches ? portal.plan->shape : shape, max_rows);
  if (!rows) return std::nullopt;
  return fetches ? CommandResult{"FETCH", rows} : CommandResult{CommandTag(tree)};
}

}  // namespace throngdb::inline session_layer
