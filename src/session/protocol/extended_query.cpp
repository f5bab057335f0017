#include "session/protocol/extended_query.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "executor/frame.h"

namespace throngdb::inline session_layer {

void ExtendedQuery::Parse(std::string_view name, std::string_view sql,
                          std::span<const Oid> parameter_types) {
  parts_.cycle.StartStatement();
  parts_.text.Show(sql);
  if (name.empty()) parts_.prepared.Remove(name);
  QueryCache& cache = parts_.cache.by_text();
  PreparedStatement statement{std::string(name), cache.Find(sql)};
  if (statement.query == nullptr) {
    const std::shared_ptr<Script> script = parts_.text.Parse(sql);
    if (script->statements.size() > 1) {
      throw Error(sqlstate::kSyntaxError,
                  "cannot insert multiple commands into a prepared statement");
    }
    statement.query = std::make_shared<Query>(
        script, script->statements.empty() ? nullptr : script->statements.front().tree);
    cache.Insert(sql, statement.query);
  }
  parts_.text.ReferTo(statement.query->script);
  parts_.cycle.Admit(*statement.query);
  parts_.plans.Prepare(statement, parameter_types);
  parts_.prepared.Add(std::move(statement));
}

void ExtendedQuery::Bind(const BindRequest& request) {
  parts_.cycle.StartStatement();
  PreparedStatement& statement = parts_.prepared.Get(request.statement);
  const Query& query = *statement.query;
  parts_.text.Resume(query);
  if (request.parameter_count != statement.parameter_types().size()) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message supplies {} parameters, but prepared statement \"{}\" requires {}",
                request.parameter_count, request.statement, statement.parameter_types().size());
  }
  parts_.cycle.Admit(query);
  if (request.portal.empty()) parts_.portals.Close({});
  Portal& portal =
      parts_.opener.Open(request.portal, statement.query,
                         statement.plan != nullptr ? parts_.plans.Revalidate(statement) : nullptr);
  if (statement.plan != nullptr) {
    BindParameters(portal, portal.plan->parameter_types, request);
    portal.plan = parts_.plans.Refine(statement, portal.workspace->parameters);
  } else if (query.Is(ast::StatementKind::kCreateTableAs)) {
    BindCommandParameters(portal, statement.declared_types, request);
  }

  if (!request.result_formats.all_text()) portal.result_formats = request.result_formats.codes();
  if (const size_t count = request.result_formats.size(); count > 1) {
    const RowShape* shape = parts_.runner.ShapeOf(query, portal.plan.get());
    if (shape != nullptr && shape->fields.size() != count) {
      throw Error(sqlstate::kProtocolViolation,
                  "bind message has {} result formats but query has {} columns", count,
                  shape->fields.size());
    }
  }
  // A query sees the rows as of its Bind, but a write begins at its Execute.
  if (query.Is(ast::StatementKind::kSelect) && portal.plan->plan->writing_ctes.empty()) {
    portal.Start(parts_.statement);
  }
}

void ExtendedQuery::BindCommandParameters(Portal& portal, std::span<const Oid> declared_types,
                                          const BindRequest& request) {
  const CatalogView view = parts_.statement.catalog_session().Refresh();  // Keeps the types alive.
  std::vector<const Type*> types;
  for (const Oid type : declared_types) types.push_back(&view.TypeOf(type));
  portal.workspace = parts_.workspaces.Borrow();
  const std::span<Oid> kept = portal.workspace->arena.NewArray<Oid>(declared_types.size());
  std::ranges::copy(declared_types, kept.begin());
  portal.workspace->command_parameter_types = kept;
  BindParameters(portal, types, request);
}

void ExtendedQuery::BindParameters(Portal& portal, std::span<const Type* const> types,
                                   const BindRequest& request) {
  // The check of a domain may call a routine.
  const Portals::Active active(parts_.portals, portal);
  const auto binding = parts_.prepared.BeginBinding();
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(request.parameter_count);
  Context& context = parts_.statement.context();
  const ArenaScope scope(context, workspace.arena);
  for (size_t i = 0; i < request.parameter_count; ++i) {
    const Type& type = *types[i];
    const bool binary = request.parameter_formats.binary(i);
    try {
      std::optional<std::string_view> bytes = request.next_parameter(binary);
      if (!bytes) {
        for (const Type* domain = &type; domain->is_domain();
             domain = &context.TypeOf(domain->base)) {
          context.domains->CheckDomain(*domain, Value::Null());
        }
        continue;
      }
      if (type.width == 0) bytes = workspace.arena.Copy(*bytes);  // The value may borrow them.
      workspace.parameters[i] =
          binary ? type.Receive(*bytes, context) : type.Parse(*bytes, context);
    } catch (Error& error) {
      error.diagnostic().context =
          request.portal.empty()
              ? fmt::format("unnamed portal parameter ${}", i + 1)
              : fmt::format("portal \"{}\" parameter ${}", request.portal, i + 1);
      throw;
    }
  }
}

void ExtendedQuery::DescribeStatement(std::string_view name) {
  parts_.cycle.StartStatement();
  PreparedStatement& statement = parts_.prepared.Get(name);
  const Query& query = *statement.query;
  if (parts_.runner.ShapeOf(query, statement.plan.get()) != nullptr) {
    parts_.text.ReferTo(query.script);
    parts_.cycle.Admit(query);
    if (statement.plan != nullptr) parts_.plans.Revalidate(statement);
  }
  const RowShape* shape = parts_.runner.ShapeOf(query, statement.plan.get());
  parts_.output.DescribeParameters(statement.parameter_types());
  parts_.output.DescribeRows(shape, {});
}

void ExtendedQuery::DescribePortal(std::string_view name) {
  const Portal& portal = GetPortal(name);
  const RowShape* shape = parts_.runner.ShapeOf(*portal.query, portal.plan.get());
  if (shape != nullptr) parts_.cycle.Admit(*portal.query);
  parts_.output.DescribeRows(shape, Formats(portal.result_formats));
}

Portal& ExtendedQuery::GetPortal(std::string_view name) {
  parts_.cycle.StartStatement();
  if (Portal* portal = parts_.portals.Find(name)) return *portal;
  throw Error(sqlstate::kInvalidCursorName, "portal \"{}\" does not exist", name);
}

void ExtendedQuery::Execute(std::string_view name, uint64_t max_rows) {
  Portal& portal = GetPortal(name);
  if (portal.query->tree == nullptr) {
    parts_.cycle.EndStatement();
    return parts_.output.SendEmptyQuery();
  }
  parts_.text.Resume(*portal.query);
  parts_.cycle.Admit(*portal.query);
  if (portal.state == Portal::State::kRunning || portal.state == Portal::State::kDone) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "portal \"{}\" cannot be run", name);
  }
  const std::shared_ptr<Query> query = portal.query;
  parts_.log.NoteStart(*query);
  const std::optional<CommandResult> result = parts_.runner.Run(portal, max_rows);
  if (result) parts_.log.NoteCompletion(*query, *result);
  parts_.block.set_shared(parts_.block.state() == TransactionBlock::State::kImplicit);
  parts_.cycle.EndStatement();
  if (result) {
    parts_.output.SendCompletion(*result);
  } else {
    parts_.output.SendSuspension();
  }
}

}  // namespace throngdb::inline session_layer
