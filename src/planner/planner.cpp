#include "planner/planner.h"

#include <algorithm>
#include <numeric>

#include "binder/clauses/binder.h"
#include "catalog/access.h"
#include "parser/parser.h"
#include "planner/paths/chooser.h"
#include "planner/paths/data_flow.h"
#include "planner/paths/nodes.h"
#include "planner/rewrite/literals.h"
#include "planner/statistics/table_statistics.h"
#include "runtime/fibers/fiber.h"

namespace throngdb {
namespace planning {
namespace {

// Tells the client which column of a table or view the result is, if it is one.
void NoteOrigin(const Workspace& work, const Expr& value, ResultColumn& column) {
  CheckStack();
  if (value.kind != ExprKind::kSlot) return;
  const SlotOrigin& origin = work.OriginOf(value.slot);
  const Source* source = origin.source;
  if (source == nullptr) return;
  if (source->row.table != nullptr) {
    column.table = source->row.table->oid;
    column.column_number = static_cast<int16_t>(origin.column + (origin.column >= 0 ? 1 : 0));
  } else if (const Query* query =
                 source->kind == SourceKind::kCte ? source->cte->query : source->query) {
    NoteOrigin(work, *query->targets[origin.column].value, column);
  }
}

void PlanInto(Plan& plan, PlanHost& host, const ast::Statement& statement,
              const PlanOptions& options, HeldLocks& locked) {
  Workspace work(host, plan);
  Binder binder(work, options, &locked);
  Query& query = *(options.stored != nullptr ? binder.BindStoredQuery(*options.stored)
                                             : binder.BindStatement(statement));
  binder.FinishParameters();
  plan.command = query.command;
  plan.returns_rows = query.command == CommandKind::kSelect || query.width > 0;
  for (const Target& target : std::span(query.targets).first(query.width)) {
    const Expr& value = *target.value;
    plan.columns.push_back({target.name, kNoSlot, value.type, value.typmod, value.collation});
    NoteOrigin(work, value, plan.columns.back());
  }
  if (options.binds_only) return;
  std::vector<Slot> slots;
  plan.root = Chooser(work, binder, options.parameter_values).PlanStatement(query, slots);
  for (size_t i = 0; i < slots.size(); ++i) plan.columns[i].slot = slots[i];
  ForgetGuessesOfLookUps(plan, *plan.root);
  ParameterizeLiterals(work, TraceDataFlow(work), options.literal_offsets.size());
}

}  // namespace
}  // namespace planning

std::unique_ptr<Plan> PlanStatement(PlanHost& host, const ast::Statement& statement,
                                    const PlanOptions& options) {
  std::unique_ptr<Plan> plan;
  planning::RetryWhileCatalogMoves([&](planning::HeldLocks& locked) {
    plan = std::make_unique<Plan>();
    planning::PlanInto(*plan, host, statement, options, locked);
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

void RequireAccess(const Plan& plan, Oid role) {
  std::optional<Access> access;
  for (const Demand& demand : plan.demands) {
    const Oid asker = demand.role != 0 ? demand.role : role;
    if (!access || access->role() != asker) access.emplace(plan.catalog, asker);
    const auto* table = demand.object->As<Table>();
    const uint32_t held = demand.column == Demand::kWholeObject ? access->Held(*demand.object)
                          : demand.column == Demand::kAnyColumn
                              ? access->HeldOnAnyColumn(*table)
                              : access->Held(*table, demand.column);
    if ((held & demand.privileges) == 0) throw PermissionDenied(*demand.object);
    if (table != nullptr) access->RefuseRowSecurity(*table);
  }
  plan.cleared_role = role;
}

bool IsOutgrown(PlanHost& host, const Plan& plan) {
  return std::ranges::any_of(plan.observations, [&](const Observation& observation) {
    return host.statistics().IsStale(observation);
  });
}

bool SuitsParameters(const Plan& plan, std::span<const Value> parameters) {
  return std::ranges::all_of(plan.guesses,
                             [&](const planning::Guess& guess) { return guess.Suits(parameters); });
}

std::unique_ptr<Plan> PlanTableWrite(PlanHost& host, const Table& table,
                                     std::span<const int> given) {
  auto plan = std::make_unique<Plan>();
  planning::Workspace work(host, *plan);
  planning::Binder binder(work, {}, nullptr);
  const TableRow row = binder.NewTableSource(table)->row;
  WriteAction action{.kind = WriteKind::kInsert};
  for (int column = 0; column < std::ssize(table.columns); ++column) {
    if (std::ranges::count(given, column) > 0) continue;
    if (Expr* value = binder.DefaultOf(table, column)) {
      action.assignments.push_back({row.first + column, value});
    }
  }
  plan->command = CommandKind::kInsert;
  plan->writes = true;
  plan->locks.push_back({&table, PlanLockMode::kRowExclusive});
  plan->node_count = 1;
  plan->modify =
      planning::Chooser(work, binder).NewModify(binder.NewTableSource(table)->row, row, {action});
  return plan;
}

std::unique_ptr<Plan> PlanPartitionWrite(PlanHost& host, const Table& partition) {
  std::vector<int> all(partition.columns.size());
  std::iota(all.begin(), all.end(), 0);
  return PlanTableWrite(host, partition, all);
}

}  // namespace throngdb
