// Runs a portal, whichever protocol made it: plans, EXECUTE, and the commands that give rows.
#include <array>

#include "base/override.h"
#include "executor/frame.h"
#include "executor/row_evaluator.h"
#include "session/session.h"

namespace throngdb {
namespace {

using Kind = ast::StatementKind;

// By CommandKind.
constexpr std::array<std::string_view, 5> kCommandNames = {"SELECT", "INSERT", "UPDATE", "DELETE",
                                                           "MERGE"};

std::string_view TagOf(const Plan& plan) {
  // The zero once stood for the new row's OID.
  return plan.command == CommandKind::kInsert ? "INSERT 0" : kCommandNames[Raw(plan.command)];
}

void RequireOnlyTemporaryWrites(const Plan& plan) {
  for (const PlanLock& lock : plan.locks) {
    if (lock.mode == PlanLockMode::kAccessShare ||
        lock.table->persistence == Persistence::kTemporary) {
      continue;
    }
    const bool only_locks = plan.command == CommandKind::kSelect && plan.writing_ctes.empty();
    throw Error(sqlstate::kReadOnlySqlTransaction, "cannot execute {} in a read-only transaction",
                only_locks ? "SELECT FOR UPDATE" : kCommandNames[Raw(plan.command)]);
  }
}

const RowShape* TextShape(RowShape& shape, std::initializer_list<std::string_view> names) {
  shape = {};
  for (const std::string_view name : names) {
    shape.fields.push_back({std::string(name), &BuiltinType(oid::kText)});
  }
  return &shape;
}

const RowShape* RowsOf(const CachedPlan* cached) {
  return cached != nullptr && cached->returns_rows ? &cached->shape : nullptr;
}

struct ExplainOptions {
  bool analyze = false;
  bool costs = true;
  std::optional<bool> timing;
  std::optional<bool> summary;
};

ExplainOptions OptionsOf(const ast::Explain& statement) {
  ExplainOptions options;
  for (const ast::Option& option : statement.options) {
    const std::string_view name = option.name;
    if (name == "analyze") {
      options.analyze = option.AsBool();
    } else if (name == "costs") {
      options.costs = option.AsBool();
    } else if (name == "timing") {
      options.timing = option.AsBool();
    } else if (name == "summary") {
      options.summary = option.AsBool();
    } else if (name == "format") {
      if (option.value != "text") throw Unsupported(fmt::format("EXPLAIN format {}", option.value));
    } else if (name == "verbose" || name == "buffers" || name == "wal" || name == "settings") {
      if (option.AsBool()) throw Unsupported(fmt::format("EXPLAIN option {}", name));
    } else {
      throw Error(sqlstate::kSyntaxError, "unrecognized EXPLAIN option \"{}\"", name)
          .At(option.offset);
    }
  }
  if (options.timing == true && !options.analyze) {
    throw Error(sqlstate::kInvalidParameterValue, "EXPLAIN option TIMING requires ANALYZE");
  }
  return options;
}

}  // namespace

Portal& Session::OpenPortal(std::string_view name, const std::shared_ptr<Query>& query,
                            std::shared_ptr<CachedPlan> plan) {
  Portal& portal = portals_.Create(name, query);
  portal.plan = std::move(plan);
  portal.creation_time = context().statement_time;
  const ast::Statement* tree = query->tree;
  if (query->Is(Kind::kExplain)) tree = tree->As<ast::Explain>().statement;
  const bool executes = tree != nullptr && tree->Is<ast::Execute>();
  if (portal.plan != nullptr || executes) portal.workspace = worker_.workspaces.Borrow();
  if (executes) BindExecute(portal, tree->As<ast::Execute>());
  return portal;
}

void Session::BindExecute(Portal& portal, const ast::Execute& statement) {
  const Portals::Pin pin(portals_, portal);
  const Override binding(binds_parameters_, true);
  PreparedStatement& prepared = prepared_.Get(statement.name);
  if (prepared.plan == nullptr || prepared.query->planned != prepared.query->tree) {
    throw Unsupported("EXECUTE of a utility statement");
  }
  std::shared_ptr<const Script> own_script = std::exchange(script_, nullptr);
  portal.plan = plans_.Revalidate(prepared);
  script_ = std::move(own_script);

  const std::span<const Oid> types = prepared.parameter_types();
  if (!types.empty() && statement.arguments.size() != types.size()) {
    throw Error(sqlstate::kSyntaxError, "wrong number of parameters for prepared statement \"{}\"",
                statement.name)
        .Detail(fmt::format("Expected {} parameters but got {}.", types.size(),
                            statement.arguments.size()));
  }
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(types.size());
  const ArenaScope scope(context());
  for (size_t i = 0; i < types.size(); ++i) {
    const std::string name = fmt::format("${}", i + 1);
    RowEvaluator argument(
        *this, PlanExpression(
                   *this, *statement.arguments[i],
                   {.use = ExpressionUse::kExecuteParameter, .type = types[i], .column = name}));
    workspace.parameters[i] = workspace.arena.Copy(argument.Evaluate());
  }
  portal.plan = plans_.Refine(prepared, workspace.parameters);
}

const RowShape* Session::ShapeOf(const Query& query, const CachedPlan* plan) {
  if (query.planned == query.tree) return RowsOf(plan);
  switch (query.tree->kind) {
    case Kind::kExecute:
      return RowsOf(
          plan != nullptr ? plan : prepared_.Get(query.tree->As<ast::Execute>().name).plan.get());
    case Kind::kExplain:
      return TextShape(report_shape_, {"QUERY PLAN"});
    case Kind::kFetch: {
      const auto& fetch = query.tree->As<ast::Fetch>();
      const Portal* cursor = portals_.Find(fetch.cursor);
      if (fetch.move || cursor == nullptr || cursor->query->Is(Kind::kFetch)) return nullptr;
      return RowsOf(cursor->plan.get());
    }
    case Kind::kShow: {
      const std::string_view name = query.tree->As<ast::Show>().name;
      if (name == "all") return TextShape(report_shape_, {"name", "setting", "description"});
      const SettingDefinition* definition = FindSettingDefinition(name);
      if (definition == nullptr && !own_settings.Find(name)) throw UnknownSetting(name);
      return TextShape(report_shape_, {definition != nullptr ? definition->name : name});
    }
    default:
      return nullptr;
  }
}

void Session::StartPlan(Portal& portal, std::span<NodeMeasurement> measurements,
                        const Snapshot* snapshot) {
  const Plan& plan = *portal.plan->plan;
  if (plan.writes && block_.modes().read_only) RequireOnlyTemporaryWrites(plan);
  portal.Start(*this, measurements, snapshot);
}

std::optional<CommandResult> Session::Run(Portal& portal, uint64_t max_rows) {
  if (own_settings.values().logged_statements != LoggedStatements::kNone)
    LogStatement(*portal.query);
  if (portal.query->planned == portal.query->tree || portal.query->Is(Kind::kExecute)) {
    return RunPlan(portal, max_rows);
  }
  if (const RowShape* shape = ShapeOf(*portal.query, portal.plan.get())) {
    return RunReport(portal, *shape, max_rows);
  }
  portal.state = Portal::State::kDone;
  if (portal.query->Is(Kind::kDeclareCursor)) {
    RunDeclare(portal);
    return CommandResult{"DECLARE CURSOR"};
  }
  if (const auto* block = portal.query->tree->If<ast::Do>()) {
    const Portals::Pin pin(portals_, portal);
    RunDo(*block, !in_transaction_block());
    return CommandResult{"DO"};
  }
  if (portal.workspace != nullptr) {
    const Portals::Pin pin(portals_, portal);
    return RunCommand(*portal.query, {.parameter_types = portal.workspace->command_parameter_types,
                                      .parameter_values = portal.workspace->parameters});
  }
  const std::shared_ptr<Query> query = portal.query;  // The command may close its own portal.
  return RunCommand(*query);
}

std::optional<CommandResult> Session::RunPlan(Portal& portal, uint64_t max_rows) {
  const Plan& plan = *portal.plan->plan;
  const Portals::Pin pin(portals_, portal);
  if (plan.call != nullptr) {
    if (portal.state == Portal::State::kBound) RunCall(portal, !in_transaction_block());
    if (portal.plan->returns_rows && !SendRows(portal, portal.plan->shape, max_rows))
      return std::nullopt;
    return CommandResult{"CALL"};
  }
  if (portal.state == Portal::State::kBound) {
    StartPlan(portal);
    if (!plan.returns_rows) return CommandResult{TagOf(plan), portal.RunToEnd()};
    const bool modifies = plan.command != CommandKind::kSelect || !plan.writing_ctes.empty();
    if (modifies && max_rows != 0) portal.Materialize(*this);
  }
  const std::optional<uint64_t> rows = SendRows(portal, portal.plan->shape, max_rows);
  if (!rows) return std::nullopt;
  return CommandResult{TagOf(plan), rows};
}

// Nothing if it stopped at the limit.
std::optional<uint64_t> Session::SendRows(Portal& portal, const RowShape& shape,
                                          uint64_t max_rows) {
  const Formats formats(portal.result_formats);
  const uint64_t limit = max_rows == 0 ? UINT64_MAX : max_rows;
  const uint64_t rows = portal.Forward(limit, [&](std::span<const Value> row) {
    block_.Reveal();
    client_.SendRow(shape, formats, row);
  });
  block_.Reveal();
  if (rows == limit) return std::nullopt;
  return rows;
}

void Session::FillReport(Portal& portal) {
  const ast::Statement& tree = *portal.query->tree;
  const Portals::Pin pin(portals_, portal);
  if (tree.Is<ast::Fetch>()) portal.plan = GetCursor(tree.As<ast::Fetch>().cursor).plan;
  portal.Fill(*this, [&](RowSink sink) {
    if (const auto* show = tree.If<ast::Show>()) RunShow(*show, sink);
    if (const auto* fetch = tree.If<ast::Fetch>()) RunFetch(*fetch, sink);
    if (const auto* explain = tree.If<ast::Explain>()) RunExplain(portal, *explain, sink);
  });
}

void Session::StartNested(NestedStatement& statement, const PlanOptions& options,
                          const Snapshot* snapshot, bool may_commit) {
  Portal& portal = statement.portal;
  const Query& query = *portal.query;
  const ast::Statement& tree = *query.tree;
  if (query.planned != &tree) {
    if (const auto* rejected = tree.If<ast::Rejected>()) rejected->Throw();
    if (tree.Is<ast::Transaction>())
      throw Error(sqlstate::kFeatureNotSupported, "unsupported transaction command in PL/pgSQL");
    if (const auto* copy = tree.If<ast::Copy>(); copy != nullptr && !copy->file)
      throw Unsupported("COPY to or from the client in a routine");
    const ast::Statement& inner =
        tree.Is<ast::Explain>() ? *tree.As<ast::Explain>().statement : tree;
    if (const auto* execute = inner.If<ast::Execute>()) BindExecute(portal, *execute);
  }

  if (query.planned == &tree || tree.Is<ast::Execute>()) {
    statement.shape = RowsOf(portal.plan.get());
    if (portal.plan->plan->call != nullptr) return RunCall(portal, may_commit);
    StartPlan(portal, {}, snapshot);
    if (statement.shape == nullptr) statement.count = portal.RunToEnd();
    return;
  }
  // The statement that has called the routine may have a report's shape too.
  const Override outer_shape(report_shape_, {});
  if (const RowShape* shape = ShapeOf(query, portal.plan.get())) {
    statement.own_shape = *shape;
    statement.shape = &statement.own_shape;
    FillReport(portal);
  } else if (tree.Is<ast::DeclareCursor>()) {
    RunDeclare(portal);
  } else if (const auto* block = tree.If<ast::Do>()) {
    RunDo(*block, may_commit);
  } else {
    statement.count = RunCommand(query, options).rows.value_or(0);
    NoticeSettingChanges();
  }
}

std::optional<CommandResult> Session::RunReport(Portal& portal, const RowShape& shape,
                                                uint64_t max_rows) {
  const ast::Statement& tree = *portal.query->tree;
  // A FETCH has the columns of whichever cursor has the name by now.
  const size_t format_count = Formats(portal.result_formats).size();
  if (format_count > 1 && format_count != shape.fields.size()) {
    throw Error(sqlstate::kFeatureNotSupported, "cached plan must not change result type");
  }
  if (portal.state == Portal::State::kBound) FillReport(portal);
  const bool fetches = tree.Is<ast::Fetch>();
  const std::optional<uint64_t> rows =
      SendRows(portal, fetches ? portal.plan->shape : shape, max_rows);
  if (!rows) return std::nullopt;
  return fetches ? CommandResult{"FETCH", rows} : CommandResult{CommandTag(tree)};
}

void Session::RunExplain(Portal& portal, const ast::Explain& statement, RowSink sink) {
  const ExplainOptions options = OptionsOf(statement);
  if (const auto* rejected = statement.statement->If<ast::Rejected>()) rejected->Throw();
  if (portal.plan == nullptr) {
    throw Unsupported(fmt::format("EXPLAIN {}", CommandTag(*statement.statement)));
  }
  const Plan& plan = *portal.plan->plan;
  RequireAccess(plan, current_role());
  std::vector<NodeMeasurement> measurements(options.analyze ? plan.node_count : 0);
  const Instant start = MonotonicNow();
  if (options.analyze) {
    Portal run;
    run.plan = portal.plan;
    run.workspace = std::move(portal.workspace);
    StartPlan(run, measurements);
    run.RunToEnd();
  }
  const std::chrono::duration<double, std::milli> elapsed = MonotonicNow() - start;
  std::vector<std::string> lines =
      ExplainPlan(*this, plan, options.costs, options.timing.value_or(true), measurements);
  if (options.summary.value_or(options.analyze)) {
    const std::chrono::duration<double, std::milli> planning = portal.plan->planning_time;
    lines.push_back(fmt::format("Planning Time: {:.3f} ms", planning.count()));
    if (options.analyze) lines.push_back(fmt::format("Execution Time: {:.3f} ms", elapsed.count()));
  }
  for (const std::string& line : lines) sink(std::array{Value::Bytes(line)});
}

}  // namespace throngdb
