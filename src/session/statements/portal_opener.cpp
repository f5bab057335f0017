#include "session/statements/portal_opener.h"

#include <utility>

#include "executor/frame.h"
#include "executor/row_evaluator.h"

namespace throngdb::inline session_layer {
namespace {

const ast::Execute* ExecuteIn(const Query& query) {
  if (query.Is(ast::StatementKind::kExplain))
    return query.tree->As<ast::Explain>().statement->If<ast::Execute>();
  return query.Is(ast::StatementKind::kExecute) ? &query.tree->As<ast::Execute>() : nullptr;
}

}  // namespace

Portal& PortalOpener::Open(std::string_view name, const std::shared_ptr<Query>& query,
                           std::shared_ptr<CachedPlan> plan) {
  Portal& portal = portals_.Create(name, query);
  portal.plan = std::move(plan);
  const ast::Execute* execute = ExecuteIn(*query);
  if (portal.plan != nullptr || execute != nullptr) portal.workspace = workspaces_.Borrow();
  if (execute != nullptr) BindExecute(portal, *execute);
  return portal;
}

void PortalOpener::BindIfExecute(Portal& portal) {
  if (const ast::Execute* execute = ExecuteIn(*portal.query)) BindExecute(portal, *execute);
}

void PortalOpener::BindExecute(Portal& portal, const ast::Execute& statement) {
  const Portals::Active active(portals_, portal);
  const auto binding = prepared_.BeginBinding();
  PreparedStatement& prepared = prepared_.Get(statement.name);
  if (prepared.plan == nullptr || prepared.query->planned != prepared.query->tree) {
    throw Unsupported("EXECUTE of a utility statement");
  }
  std::shared_ptr<const Script> own_script = text_.ReferTo(nullptr);
  portal.plan = plans_.Revalidate(prepared);
  text_.ReferTo(std::move(own_script));

  const std::span<const Oid> types = prepared.parameter_types();
  if (!types.empty() && statement.arguments.size() != types.size()) {
    throw Error(sqlstate::kSyntaxError, "wrong number of parameters for prepared statement \"{}\"",
                statement.name)
        .Detail(fmt::format("Expected {} parameters but got {}.", types.size(),
                            statement.arguments.size()));
  }
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(types.size());
  const ArenaScope scope(statement_.context());
  for (size_t i = 0; i < types.size(); ++i) {
    const std::string name = fmt::format("${}", i + 1);
    RowEvaluator argument(statement_, PlanExpression(statement_, *statement.arguments[i],
                                                     {.use = ExpressionUse::kExecuteParameter,
                                                      .type = types[i],
                                                      .column = name}));
    workspace.parameters[i] = workspace.arena.Copy(argument.Evaluate());
  }
  portal.plan = plans_.Refine(prepared, workspace.parameters);
}

}  // namespace throngdb::inline session_layer
