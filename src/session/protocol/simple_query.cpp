#include "session/protocol/simple_query.h"

#include <utility>

#include "executor/frame.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline session_layer {
namespace {

Value ValueOf(const Literal& literal, const Type& type, int32_t typmod, Context& context) {
  const bool fits = (type.oid == oid::kInt4 && literal.kind == Literal::Kind::kInteger) ||
                    (type.oid == oid::kInt8 && literal.kind <= Literal::Kind::kBigInteger);
  return fits ? Value::Int(literal.integer) : type.Parse(literal.text, context, typmod);
}

// Such a statement depends on nothing but its tokens, so its tree serves again as it is.
bool IsReusable(const Query& query, std::span<const Literal> literals) {
  return literals.empty() && query.Is(ast::StatementKind::kTransaction);
}

}  // namespace

void SimpleQuery::Run(std::string_view sql) {
  parts_.cycle.StartStatement();
  parts_.text.BeginUnparsed(sql);
  parts_.prepared.Remove({});

  LiteralLifter lifter;
  const bool lifted = lifter.Lift(sql);
  QueryCache& cache = parts_.cache.by_pattern();
  std::shared_ptr<Query> pattern = lifted ? cache.Find(lifter.key()) : nullptr;
  if (pattern != nullptr && RunCached(pattern, lifter.literals())) return;

  // `sql` is not used from here on: a COPY reads further messages over it.
  const std::shared_ptr<Script> script = parts_.text.Parse(sql);
  const ast::List<ParsedStatement> statements = script->statements;
  if (statements.empty()) {
    parts_.cycle.Sync();
    return parts_.output.SendEmptyQuery();
  }
  if (statements.size() > 1) {
    parts_.block.set_shared(true);
    const int64_t arrival = parts_.statement.context().statement_time;
    for (const ParsedStatement& statement : statements) {
      MaybeYield();
      parts_.cycle.StartStatement();
      parts_.statement.context().statement_time = arrival;
      RunOnce(std::make_shared<Query>(script, statement.tree, &statement),
              &statement == &statements.back());
    }
    return;
  }

  const auto query = std::make_shared<Query>(script, statements.front().tree);
  const bool is_planned = query->planned == query->tree;
  if (lifted && pattern == nullptr && (is_planned || IsReusable(*query, lifter.literals()))) {
    cache.Insert(lifter.key(), pattern = query);
  }
  if (lifted && is_planned) {
    parts_.cycle.Admit(*query);
    if (RunLifted(pattern, parts_.plans.PlanLifted(*pattern, *query->tree, lifter.literals()),
                  lifter.literals())) {
      return;
    }
  }
  RunOnce(query, /*last=*/true);
}

bool SimpleQuery::RunCached(const std::shared_ptr<Query>& pattern,
                            std::span<const Literal> literals) {
  if (pattern->planned == nullptr) {
    RunOnce(pattern, /*last=*/true);
    return true;
  }
  parts_.cycle.Admit(*pattern);
  std::shared_ptr<CachedPlan> plan = parts_.plans.FindLifted(*pattern, literals);
  return plan != nullptr && RunLifted(pattern, std::move(plan), literals);
}

// False if a literal does not suit its type, or no plan suits the literals. Planning the text as it
// is then gives the exact error, or a better plan.
bool SimpleQuery::RunLifted(const std::shared_ptr<Query>& pattern, std::shared_ptr<CachedPlan> plan,
                            std::span<const Literal> literals) {
  Portal& portal = parts_.opener.Open({}, pattern, std::move(plan));
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(literals.size());
  try {
    const ArenaScope scope(parts_.statement.context(), workspace.arena);
    for (size_t i = 0; i < literals.size(); ++i) {
      const Type* type = portal.plan->parameter_types[i];
      if (type == nullptr) continue;
      const int32_t typmod = portal.plan->plan->literals[i].typmod;
      workspace.parameters[i] = ValueOf(literals[i], *type, typmod, parts_.statement.context());
    }
  } catch (const Error& error) {
    if (error.Is(sqlstate::kQueryCanceled)) throw;
    return false;
  }
  if (!SuitsParameters(*portal.plan->plan, workspace.parameters)) {
    std::shared_ptr<CachedPlan> suited =
        parts_.plans.FindSuited(*pattern, *portal.plan, workspace.parameters);
    if (suited == nullptr) return false;
    portal.plan = std::move(suited);
  }
  RunWhole(portal, /*last=*/true);
  return true;
}

void SimpleQuery::RunOnce(const std::shared_ptr<Query>& query, bool last) {
  parts_.cycle.Admit(*query);
  parts_.portals.Close({});
  RunWhole(parts_.opener.Open({}, query,
                              query->planned != nullptr ? parts_.plans.PlanOnce(*query) : nullptr),
           last);
}

void SimpleQuery::RunWhole(Portal& portal, bool last) {
  if (const auto* fetch = portal.query->tree->If<ast::Fetch>()) {
    const Portal* cursor = parts_.portals.Find(fetch->cursor);
    if (cursor != nullptr && cursor->cursor.binary) {
      portal.result_formats = Formats::AllBinary().codes();
    }
  }
  if (const RowShape* shape = parts_.runner.ShapeOf(*portal.query, portal.plan.get())) {
    parts_.output.DescribeRows(shape, Formats(portal.result_formats));
  }
  const std::shared_ptr<Query> query = portal.query;
  parts_.log.NoteStart(*query);
  const CommandResult result = *parts_.runner.Run(portal, 0);
  parts_.portals.Close({});
  // The commit comes first, so that a client is told of either success or failure, not both.
  if (last) parts_.block.CommitImplicit();
  parts_.log.NoteCompletion(*query, result);
  parts_.cycle.EndStatement();
  parts_.output.SendCompletion(result);
}

}  // namespace throngdb::inline session_layer
