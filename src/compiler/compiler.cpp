#include "compiler/compiler.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "binder/binder.h"
#include "compiler/circumstances.h"
#include "parser/parser.h"
#include "planner/choose.h"

namespace throngdb::inline compiler_layer {
namespace {

BindOptions BindOptionsOf(const PlanOptions& options) {
  return {.parameter_types = options.parameter_types,
          .infer_parameters = options.infer_parameters,
          .literal_offsets = options.literal_offsets,
          .internal = options.internal,
          .variables = options.variables,
          .assigned_part = options.assigned_part,
          .transition_tables = options.transition_tables};
}

void PlanInto(Plan& plan, PlanHost& host, const ast::Statement& statement,
              const PlanOptions& options, binder::HeldLocks& locked) {
  planner::Workspace work(host, plan, compiler::CircumstancesOf(host, options.disabled_rewrites));
  binder::Binder binder(work, BindOptionsOf(options), &locked);
  binder::Query& query = *(options.stored != nullptr ? binder.BindStoredQuery(*options.stored)
                                                     : binder.BindStatement(statement));
  binder.RequireParameterTypes();
  if (options.binds_only) {
    planner::DescribeResult(work, query);
    return;
  }
  binder.tables().BindTablesInUse();
  planner::ChoosePlan(work, query, options.parameter_values, options.literal_offsets.size());
}

}  // namespace

std::unique_ptr<Plan> PlanStatement(PlanHost& host, const ast::Statement& statement,
                                    const PlanOptions& options) {
  std::unique_ptr<Plan> plan;
  binder::RetryWhileCatalogMoves([&](binder::HeldLocks& locked) {
    plan = std::make_unique<Plan>();
    PlanInto(*plan, host, statement, options, locked);
  });
  return plan;
}

std::unique_ptr<Plan> PlanSql(PlanHost& host, std::string_view sql, const PlanOptions& options) {
  Arena tree;
  try {
    return PlanStatement(host, ParseStatement(sql, tree), options);
  } catch (Error& error) {
    error.diagnostic().byte_offset = -1;  // The client did not write this text.
    throw;
  }
}

std::unique_ptr<Plan> PlanStoredQuery(PlanHost& host, const StoredSql& query) {
  return PlanStatement(host, ast::Select(), {.stored = &query});
}

std::unique_ptr<Plan> PlanTableWrite(PlanHost& host, const Table& table,
                                     std::span<const int> given) {
  auto plan = std::make_unique<Plan>();
  planner::Workspace work(host, *plan, compiler::CircumstancesOf(host));
  binder::Binder binder(work);
  const TableRow row = binder.sources().NewTableSource(table)->row;
  WriteAction action{.kind = WriteKind::kInsert};
  for (int column = 0; column < std::ssize(table.columns); ++column) {
    if (std::ranges::count(given, column) > 0) continue;
    if (Expr* value = binder.tables().DefaultOf(table, column)) {
      action.assignments.push_back({row.first + column, value});
    }
  }
  const TableRow old_row = binder.sources().NewTableSource(table)->row;
  binder.tables().DefineVirtualColumns();
  planner::PlanWriterAlone(work, binder.tables().BindWriter(old_row, row), std::move(action));
  return plan;
}

std::unique_ptr<Plan> PlanPartitionWrite(PlanHost& host, const Table& partition) {
  std::vector<int> all(partition.columns.size());
  std::iota(all.begin(), all.end(), 0);
  return PlanTableWrite(host, partition, all);
}

}  // namespace throngdb::inline compiler_layer
