#include "session/plans/plan_provider.h"

#include <algorithm>

#include "compiler/compiler.h"
#include "executor/execution.h"
#include "parser/ast_ddl.h"

namespace throngdb::inline session_layer {
namespace {

// Table sizes are written by other workers, so they are not read on every run.
constexpr uint32_t kRunsBetweenSizeChecks = 16;

ResultField FieldOf(const ResultColumn& column, const CatalogView& types) {
  ResultField field{std::string(column.name),
                    &types.TypeOf(column.type),
                    column.typmod,
                    column.table,
                    column.column_number,
                    column.collation};
  while (field.type->is_domain()) {
    field.typmod = field.type->base_typmod;
    field.type = &types.TypeOf(field.type->base);
  }
  if (field.type->is_wrapped()) field.type = &types.TypeOf(types.PublicType(field.type->oid));
  return field;
}

bool SameColumns(const RowShape& left, const RowShape& right) {
  return std::ranges::equal(left.fields, right.fields,
                            [](const ResultField& one, const ResultField& other) {
                              return one.name == other.name && one.type->oid == other.type->oid &&
                                     one.typmod == other.typmod;
                            });
}

}  // namespace

void PlanProvider::FindScope() {
  const CatalogView& catalog = session_.catalog();
  scope_ = {catalog.version(), cache_.PathId(catalog.database(), session_.search_path())};
  naming_serial_ = session_.naming_serial();
}

// As in PostgreSQL, a repeatable read's snapshot is taken before any wait for a lock.
void PlanProvider::CatchUp() {
  session_.transaction().FixSnapshot();
  session_.catalog_session().Refresh();
  UpdateScope();
}

bool PlanProvider::TryUse(CachedPlan& cached) {
  CatchUp();
  if (cached.scope != scope_) return false;
  const Plan& plan = *cached.plan;
  for (const PlanLock& lock : plan.locks) session_.LockTable(*lock.table, lock.mode);
  if (session_.catalog().version() != cached.scope.catalog_version) return false;
  if (++cached.runs < kRunsBetweenSizeChecks || cached.runs % kRunsBetweenSizeChecks == 0) {
    cached.expired = cached.expired || IsOutgrown(session_, plan);
  }
  return !cached.expired &&
         (plan.usable_from == Csn::kNone || session_.snapshot_csn() >= plan.usable_from);
}

template <typename Arguments>
std::shared_ptr<CachedPlan> PlanProvider::Find(const Query& query, Arguments arguments) {
  CatchUp();
  const auto found = std::ranges::find_if(query.plans, [&](const auto& cached) {
    return cached->scope == scope_ && cached->Accepts(arguments);
  });
  if (found == query.plans.end()) return nullptr;
  std::shared_ptr<CachedPlan> cached = *found;  // The list may change during a wait for a lock.
  if (!TryUse(*cached)) return nullptr;
  return cached;
}

std::shared_ptr<CachedPlan> PlanProvider::Make(const ast::Statement& tree,
                                               const PlanOptions& options) {
  CatchUp();
  auto cached = std::make_shared<CachedPlan>();
  const Instant start = MonotonicNow();
  cached->plan = PlanStatement(session_, tree, options);
  cached->planning_time = MonotonicNow() - start;
  const Plan& plan = *cached->plan;
  UpdateScope();
  cached->scope = {plan.catalog.version(), scope_.path_id};
  // A plan that had to pass over a new index must not outlive the old snapshot.
  for (const PlanLock& lock : plan.locks) {
    for (const auto& index : lock.table->indexes) {
      cached->expired |= index->usable_from > session_.snapshot_csn();
    }
  }
  if (plan.call != nullptr) {
    for (const Field& output : plan.call->site->result_columns)
      cached->shape.fields.push_back(
          FieldOf({.name = output.name, .type = output.type}, plan.catalog));
  } else {
    for (const ResultColumn& column : plan.columns) {
      cached->shape.fields.push_back(FieldOf(column, plan.catalog));
    }
  }
  cached->returns_rows = plan.call != nullptr ? !cached->shape.fields.empty() : plan.returns_rows;
  if (!options.binds_only) cached->plain = PlainExpression::Of(plan);
  return cached;
}

void PlanProvider::Prepare(PreparedStatement& statement, std::span<const Oid> parameter_types) {
  if (statement.query->planned != nullptr) {
    statement.plan = PlanWithParameters(*statement.query, parameter_types);
  } else if (statement.query->Is(ast::StatementKind::kCreateTableAs)) {
    const auto& create = statement.query->tree->As<ast::CreateTableAs>();
    statement.declared_types = InferParameters(*create.query, parameter_types);
    if (create.materialized && !statement.declared_types.empty()) {
      throw Error(sqlstate::kFeatureNotSupported,
                  "materialized views may not be defined using bound parameters");
    }
  } else {
    statement.declared_types.assign(parameter_types.begin(), parameter_types.end());
  }
  statement.prepare_time = session_.context().statement_time;
}

std::shared_ptr<CachedPlan> PlanProvider::PlanOnce(const Query& query) {
  return Make(*query.planned, {});
}

std::shared_ptr<CachedPlan> PlanProvider::PlanWithParameters(Query& query,
                                                             std::span<const Oid> declared_types) {
  if (std::shared_ptr<CachedPlan> cached = Find(query, declared_types)) return cached;
  return MakeWithParameters(query, declared_types, {});
}

std::vector<Oid> PlanProvider::InferParameters(const ast::Statement& query,
                                               std::span<const Oid> declared_types) {
  return Make(query,
              {.parameter_types = declared_types, .infer_parameters = true, .binds_only = true})
      ->plan->parameter_types;
}

std::shared_ptr<CachedPlan> PlanProvider::MakeWithParameters(Query& query,
                                                             std::span<const Oid> declared_types,
                                                             std::span<const Value> values) {
  std::shared_ptr<CachedPlan> cached = Make(
      *query.planned,
      {.parameter_types = declared_types, .infer_parameters = true, .parameter_values = values});
  const Plan& plan = *cached->plan;
  cached->declared_types.assign(declared_types.begin(), declared_types.end());
  for (const Oid type : plan.parameter_types) {
    cached->parameter_types.push_back(&plan.catalog.TypeOf(type));
  }
  if (!plan.session_dependent) cache_.Share(query, cached);
  return cached;
}

const std::shared_ptr<CachedPlan>& PlanProvider::Revalidate(PreparedStatement& statement) {
  if (TryUse(*statement.plan)) return statement.plan;
  return Replace(statement, PlanWithParameters(*statement.query, statement.parameter_types()));
}

const std::shared_ptr<CachedPlan>& PlanProvider::Replace(PreparedStatement& statement,
                                                         std::shared_ptr<CachedPlan> fresh) {
  if (!SameColumns(fresh->shape, statement.plan->shape)) {
    Error error(sqlstate::kFeatureNotSupported, "cached plan must not change result type");
    error.diagnostic().routine = "RevalidateCachedQuery";  // Drivers look for it to prepare again.
    throw Error(error);
  }
  statement.plan = std::move(fresh);
  return statement.plan;
}

std::shared_ptr<CachedPlan> PlanProvider::FindSuited(const Query& query, const CachedPlan& like,
                                                     std::span<const Value> values) {
  const auto found = std::ranges::find_if(query.plans, [&](const auto& other) {
    return other->scope == like.scope && other->parameter_types == like.parameter_types &&
           other->baked == like.baked && other->plan->literals == like.plan->literals &&
           SuitsParameters(*other->plan, values);
  });
  std::shared_ptr<CachedPlan> cached = found != query.plans.end() ? *found : nullptr;
  return cached != nullptr && TryUse(*cached) ? cached : nullptr;
}

const std::shared_ptr<CachedPlan>& PlanProvider::Refine(PreparedStatement& statement,
                                                        std::span<const Value> values) {
  if (SuitsParameters(*statement.plan->plan, values)) return statement.plan;
  std::shared_ptr<CachedPlan> suited = FindSuited(*statement.query, *statement.plan, values);
  if (suited == nullptr) {
    suited = MakeWithParameters(*statement.query, statement.parameter_types(), values);
  }
  return Replace(statement, std::move(suited));
}

std::shared_ptr<CachedPlan> PlanProvider::FindLifted(const Query& pattern,
                                                     std::span<const Literal> literals) {
  return Find(pattern, literals);
}

std::shared_ptr<CachedPlan> PlanProvider::PlanLifted(Query& pattern, const ast::Statement& tree,
                                                     std::span<const Literal> literals) {
  std::vector<int> offsets;
  for (const Literal& literal : literals) offsets.push_back(literal.offset);
  std::shared_ptr<CachedPlan> cached = Make(tree, {.literal_offsets = offsets});
  const Plan& plan = *cached->plan;
  for (size_t i = 0; i < literals.size(); ++i) {
    const LiteralUse& use = plan.literals[i];
    if (use.baked) cached->baked.push_back({i, std::string(literals[i].text)});
    cached->parameter_types.push_back(use.baked ? nullptr : &plan.catalog.TypeOf(use.type));
  }
  if (!plan.session_dependent) cache_.Share(pattern, cached);
  return cached;
}

std::shared_ptr<CachedPlan> PlanProvider::PlanInRoutine(Query& query, const PlanOptions& options,
                                                        FunctionRef<bool(const CachedPlan&)> fits,
                                                        FunctionRef<void(CachedPlan&)> describe) {
  CatchUp();
  const auto found = std::ranges::find_if(query.plans, [&](const auto& cached) {
    return cached->scope == scope_ && !cached->expired && fits(*cached) &&
           SuitsParameters(*cached->plan, options.parameter_values);
  });
  std::shared_ptr<CachedPlan> cached = found != query.plans.end() ? *found : nullptr;
  if (cached != nullptr && TryUse(*cached)) return cached;
  cached = Make(*query.planned, options);
  describe(*cached);
  if (!cached->plan->session_dependent) cache_.Share(query, cached);
  return cached;
}

}  // namespace throngdb::inline session_layer
