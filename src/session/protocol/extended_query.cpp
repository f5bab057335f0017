// The extended query protocol: Parse, Bind, Describe and Execute.
#include <algorithm>

#include "base/override.h"
#include "executor/frame.h"
#include "parser/ast_ddl.h"
#include "session/session.h"

namespace throngdb {

std::shared_ptr<Script> Session::ParseScript(std::string_view sql) {
  auto script = std::make_shared<Script>(sql);
  script_ = script;
  script->statements = ParseStatements(script->text, script->arena);
  return script;
}

void Session::Parse(std::string_view name, std::string_view sql,
                    std::span<const Oid> parameter_types) {
  StartStatement();
  ShowAsActivity(sql);
  if (name.empty()) prepared_.Remove(name);
  QueryCache& cache = worker_.plans.by_text();
  PreparedStatement statement{std::string(name), cache.Find(sql)};
  if (statement.query == nullptr) {
    const std::shared_ptr<Script> script = ParseScript(sql);
    if (script->statements.size() > 1) {
      throw Error(sqlstate::kSyntaxError,
                  "cannot insert multiple commands into a prepared statement");
    }
    statement.query = std::make_shared<Query>(
        script, script->statements.empty() ? nullptr : script->statements.front().tree);
    cache.Insert(sql, statement.query);
  }
  script_ = statement.query->script;
  Admit(*statement.query);
  Prepare(statement, parameter_types);
}

// Plans the statement, and adds it to the session's.
void Session::Prepare(PreparedStatement& statement, std::span<const Oid> parameter_types) {
  if (statement.query->planned != nullptr) {
    statement.plan = plans_.PlanWithParameters(*statement.query, parameter_types);
  } else if (statement.query->Is(ast::StatementKind::kCreateTableAs)) {
    const auto& create = statement.query->tree->As<ast::CreateTableAs>();
    statement.declared_types = plans_.InferParameters(*create.query, parameter_types);
    if (create.materialized && !statement.declared_types.empty()) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "materialized views may not be defined using bound parameters");
    }
  } else {
    statement.declared_types.assign(parameter_types.begin(), parameter_types.end());
  }
  statement.prepare_time = context().statement_time;
  prepared_.Add(std::move(statement));
}

void Session::Bind(const BindRequest& request) {
  StartStatement();
  PreparedStatement& statement = prepared_.Get(request.statement);
  const Query& query = *statement.query;
  if (script_ != query.script) {
    script_ = query.script;
    ShowAsActivity(script_->text);
  }
  if (request.parameter_count != statement.parameter_types().size()) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message supplies {} parameters, but prepared statement \"{}\" requires {}",
                request.parameter_count, request.statement, statement.parameter_types().size());
  }
  Admit(query);
  if (request.portal.empty()) portals_.Close({});
  Portal& portal = OpenPortal(request.portal, statement.query,
                              statement.plan != nullptr ? plans_.Revalidate(statement) : nullptr);
  if (statement.plan != nullptr) {
    BindParameters(portal, portal.plan->parameter_types, request);
    portal.plan = plans_.Refine(statement, portal.workspace->parameters);
  } else if (query.Is(ast::StatementKind::kCreateTableAs)) {
    BindCommandParameters(portal, statement.declared_types, request);
  }

  if (!request.result_formats.all_text()) portal.result_formats = request.result_formats.codes();
  if (const size_t count = request.result_formats.size(); count > 1) {
    const RowShape* shape = ShapeOf(query, portal.plan.get());
    if (shape != nullptr && shape->fields.size() != count) {
      throw Error(sqlstate::kProtocolViolation,
                  "bind message has {} result formats but query has {} columns", count,
                  shape->fields.size());
    }
  }
  // A query sees the rows as of its Bind, but a write begins at its Execute.
  if (query.Is(ast::StatementKind::kSelect) && portal.plan->plan->writing_ctes.empty()) {
    StartPlan(portal);
  }
}

void Session::BindCommandParameters(Portal& portal, std::span<const Oid> declared_types,
                                    const BindRequest& request) {
  const CatalogView view = own_catalog.Refresh();  // Keeps the types alive.
  std::vector<const Type*> types;
  for (const Oid type : declared_types) types.push_back(&view.TypeOf(type));
  portal.workspace = worker_.workspaces.Borrow();
  const std::span<Oid> kept = portal.workspace->arena.NewArray<Oid>(declared_types.size());
  std::ranges::copy(declared_types, kept.begin());
  portal.workspace->command_parameter_types = kept;
  BindParameters(portal, types, request);
}

void Session::BindParameters(Portal& portal, std::span<const Type* const> types,
                             const BindRequest& request) {
  // The check of a domain may call a routine.
  const Portals::Pin pin(portals_, portal);
  const Override binding(binds_parameters_, true);
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(request.parameter_count);
  const ArenaScope scope(context(), workspace.arena);
  for (size_t i = 0; i < request.parameter_count; ++i) {
    const Type& type = *types[i];
    const bool binary = request.parameter_formats.binary(i);
    try {
      std::optional<std::string_view> bytes = request.next_parameter(binary);
      if (!bytes) {
        for (const Type* domain = &type; domain->is_domain();
             domain = &context().TypeOf(domain->base)) {
          context().domains->CheckDomain(*domain, Value::Null());
        }
        continue;
      }
      if (type.width == 0) bytes = workspace.arena.Copy(*bytes);  // The value may borrow them.
      workspace.parameters[i] =
          binary ? type.Receive(*bytes, context()) : type.Parse(*bytes, context());
    } catch (Error& error) {
      error.diagnostic().context =
          request.portal.empty()
              ? fmt::format("unnamed portal parameter ${}", i + 1)
              : fmt::format("portal \"{}\" parameter ${}", request.portal, i + 1);
      throw;
    }
  }
}

Session::Description Session::DescribeStatement(std::string_view name) {
  StartStatement();
  PreparedStatement& statement = prepared_.Get(name);
  const Query& query = *statement.query;
  if (ShapeOf(query, statement.plan.get()) != nullptr) {
    script_ = query.script;
    Admit(query);
    if (statement.plan != nullptr) plans_.Revalidate(statement);
  }
  block_.Reveal();
  return {statement.parameter_types(), ShapeOf(query, statement.plan.get())};
}

Session::Description Session::DescribePortal(std::string_view name) {
  const Portal& portal = GetPortal(name);
  const RowShape* shape = ShapeOf(*portal.query, portal.plan.get());
  if (shape != nullptr) {
    Admit(*portal.query);
    block_.Reveal();
  }
  return {{}, shape, Formats(portal.result_formats)};
}

Portal& Session::GetPortal(std::string_view name) {
  StartStatement();
  if (Portal* portal = portals_.Find(name)) return *portal;
  throw Error(sqlstate::kInvalidCursorName, "portal \"{}\" does not exist", name);
}

void Session::Execute(std::string_view name, uint64_t max_rows) {
  Portal& portal = GetPortal(name);
  if (portal.query->tree == nullptr) {
    EndStatement();
    return client_.SendEmptyQuery();
  }
  if (script_ != portal.query->script) {
    script_ = portal.query->script;
    ShowAsActivity(script_->text);
  }
  Admit(*portal.query);
  if (portal.state == Portal::State::kRunning || portal.state == Portal::State::kDone) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "portal \"{}\" cannot be run", name);
  }
  const std::shared_ptr<Query> query = portal.query;
  const std::optional<CommandResult> result = Run(portal, max_rows);
  if (result) NoteCompletion(*query, *result);
  shares_transaction_ = block_.state() == TransactionBlock::State::kImplicit;
  EndStatement();
  if (result) {
    client_.SendCompletion(*result);
  } else {
    client_.SendSuspension();
  }
}

}  // namespace throngdb
