#include "session/statements/nested_runner.h"

#include "parser/ast_routine.h"

namespace throngdb::inline session_layer {

std::vector<std::shared_ptr<Query>> NestedRunner::Parse(std::string_view sql) {
  if (std::shared_ptr<Query> known = parts_.queries.Find(sql);
      known != nullptr && known->tree != nullptr)
    return {known};
  const auto script = std::make_shared<Script>(sql);
  script->Parse();
  std::vector<std::shared_ptr<Query>> queries;
  for (const ParsedStatement& parsed : script->statements)
    queries.push_back(std::make_shared<Query>(script, parsed.tree));
  if (queries.size() == 1 && queries[0]->planned != nullptr)
    parts_.queries.Insert(script->text, queries[0]);
  return queries;
}

std::shared_ptr<CachedPlan> NestedRunner::PlanWithArguments(const std::shared_ptr<Query>& query,
                                                            std::span<const Oid> types,
                                                            std::span<const Value> values) {
  PreparedStatement statement{.query = query,
                              .plan = parts_.plans.PlanWithParameters(*query, types)};
  if (const size_t wanted = statement.parameter_types().size(); wanted > types.size())
    throw Error(sqlstate::kUndefinedParameter, "there is no parameter ${}", wanted);
  return parts_.plans.Refine(statement, values);
}

void NestedRunner::Start(NestedStatement& statement, const PlanOptions& options,
                         const Snapshot* snapshot, bool may_commit) {
  Portal& portal = statement.portal;
  const Query& query = *portal.query;
  const ast::Statement& tree = *query.tree;
  if (query.planned != &tree) {
    if (const auto* rejected = tree.If<ast::Rejected>()) rejected->Throw();
    if (tree.Is<ast::TransactionCommand>())
      throw Error(sqlstate::kFeatureNotSupported, "unsupported transaction command in PL/pgSQL");
    if (const auto* copy = tree.If<ast::Copy>(); copy != nullptr && !copy->file)
      throw Unsupported("COPY to or from the client in a routine");
    parts_.opener.BindIfExecute(portal);
  }

  if (query.planned == &tree || tree.Is<ast::Execute>()) {
    statement.shape = portal.plan->rows();
    if (portal.plan->plan->call != nullptr) return parts_.routines.RunCall(portal, may_commit);
    portal.Start(parts_.statement, {}, snapshot);
    if (statement.shape == nullptr) statement.count = portal.RunToEnd();
    return;
  }
  // The statement that has called the routine may have a report's shape too.
  std::unique_ptr<RowShape> room;
  if (const RowShape* shape = parts_.reports.ShapeOfCommand(query, portal.plan.get(), room)) {
    statement.own_shape = *shape;
    statement.shape = &statement.own_shape;
    parts_.reports.Fill(portal);
  } else if (tree.Is<ast::DeclareCursor>()) {
    parts_.utilities.DeclareCursor(portal);
  } else if (const auto* block = tree.If<ast::Do>()) {
    parts_.routines.RunDo(*block, may_commit);
  } else {
    statement.count = parts_.utilities.Run(query, options).rows.value_or(0);
  }
}

}  // namespace throngdb::inline session_layer
