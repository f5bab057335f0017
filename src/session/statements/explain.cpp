#include "session/statements/explain.h"

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "executor/statement_context.h"

namespace throngdb::inline session_layer {
namespace {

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
    } else if (name == "verbose" || name == "buffers" || name == "wal" || name == "settings" ||
               name == "generic_plan" || name == "memory") {
      if (option.AsBool()) throw Unsupported(fmt::format("EXPLAIN option {}", name));
    } else if (name == "serialize") {
      if (option.value != "none" && option.value != "off")
        throw Unsupported("EXPLAIN option serialize");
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

void RunExplain(StatementContext& session, Portal& portal, const ast::Explain& statement,
                RowSink sink) {
  const ExplainOptions options = OptionsOf(statement);
  if (const auto* rejected = statement.statement->If<ast::Rejected>()) rejected->Throw();
  if (portal.plan == nullptr) {
    throw Unsupported(fmt::format("EXPLAIN {}", CommandTag(*statement.statement)));
  }
  const Plan& plan = *portal.plan->plan;
  RequireAccess(plan, session.current_role());
  std::vector<NodeMeasurement> measurements(options.analyze ? plan.node_count : 0);
  const Instant start = MonotonicNow();
  if (options.analyze) {
    Portal run;
    run.plan = portal.plan;
    run.workspace = std::move(portal.workspace);
    run.Start(session, measurements);
    run.RunToEnd();
  }
  const std::chrono::duration<double, std::milli> elapsed = MonotonicNow() - start;
  std::vector<std::string> lines =
      ExplainPlan(session, plan, options.costs, options.timing.value_or(true), measurements);
  if (options.summary.value_or(options.analyze)) {
    const std::chrono::duration<double, std::milli> planning = portal.plan->planning_time;
    lines.push_back(fmt::format("Planning Time: {:.3f} ms", planning.count()));
    if (options.analyze) lines.push_back(fmt::format("Execution Time: {:.3f} ms", elapsed.count()));
  }
  for (const std::string& line : lines) sink(std::array{Value::Bytes(line)});
}

}  // namespace throngdb::inline session_layer
