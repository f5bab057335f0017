// The simple query protocol. A lone statement is matched to a cached plan by its text with the
// literals lifted out, and is parsed only if that fails.
#include "executor/frame.h"
#include "runtime/fibers/fiber.h"
#include "session/session.h"

namespace throngdb {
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

void Session::RunSimpleQuery(std::string_view sql) {
  StartStatement();
  ShowAsActivity(sql);
  script_.reset();
  unparsed_text_ = sql;
  prepared_.Remove({});

  LiteralLifter lifter;
  const bool lifted = lifter.Lift(sql);
  QueryCache& cache = worker_.plans.by_pattern();
  std::shared_ptr<Query> pattern = lifted ? cache.Find(lifter.key()) : nullptr;
  if (pattern != nullptr && RunCached(pattern, lifter.literals())) return;

  // `sql` is not used from here on: a COPY reads further messages over it.
  const std::shared_ptr<Script> script = ParseScript(sql);
  const ast::List<ParsedStatement> statements = script->statements;
  if (statements.empty()) {
    Sync();
    return client_.SendEmptyQuery();
  }
  if (statements.size() > 1) {
    shares_transaction_ = true;
    const int64_t arrival = context().statement_time;
    for (const ParsedStatement& statement : statements) {
      MaybeYield();
      StartStatement();
      context().statement_time = arrival;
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
    Admit(*query);
    if (RunLifted(pattern, plans_.PlanLifted(*pattern, *query->tree, lifter.literals()),
                  lifter.literals())) {
      return;
    }
  }
  RunOnce(query, /*last=*/true);
}

bool Session::RunCached(const std::shared_ptr<Query>& pattern, std::span<const Literal> literals) {
  if (pattern->planned == nullptr) {
    RunOnce(pattern, /*last=*/true);
    return true;
  }
  Admit(*pattern);
  std::shared_ptr<CachedPlan> plan = plans_.FindLifted(*pattern, literals);
  return plan != nullptr && RunLifted(pattern, std::move(plan), literals);
}

// False if a literal does not suit its type, or no plan suits the literals. Planning the text as it
// is then gives the exact error, or a better plan.
bool Session::RunLifted(const std::shared_ptr<Query>& pattern, std::shared_ptr<CachedPlan> plan,
                        std::span<const Literal> literals) {
  Portal& portal = OpenPortal({}, pattern, std::move(plan));
  Workspace& workspace = *portal.workspace;
  workspace.parameters = workspace.arena.NewArray<Value>(literals.size());
  try {
    const ArenaScope scope(context(), workspace.arena);
    for (size_t i = 0; i < literals.size(); ++i) {
      const Type* type = portal.plan->parameter_types[i];
      if (type == nullptr) continue;
      const int32_t typmod = portal.plan->plan->literals[i].typmod;
      workspace.parameters[i] = ValueOf(literals[i], *type, typmod, context());
    }
  } catch (const Error& error) {
    if (error.Is(sqlstate::kQueryCanceled)) throw;
    return false;
  }
  if (!SuitsParameters(*portal.plan->plan, workspace.parameters)) {
    std::shared_ptr<CachedPlan> suited =
        plans_.FindSuited(*pattern, *portal.plan, workspace.parameters);
    if (suited == nullptr) return false;
    portal.plan = std::move(suited);
  }
  RunWhole(portal, /*last=*/true);
  return true;
}

void Session::RunOnce(const std::shared_ptr<Query>& query, bool last) {
  Admit(*query);
  portals_.Close({});
  RunWhole(OpenPortal({}, query, query->planned != nullptr ? plans_.PlanOnce(*query) : nullptr),
           last);
}

void Session::RunWhole(Portal& portal, bool last) {
  if (const auto* fetch = portal.query->tree->If<ast::Fetch>()) {
    const Portal* cursor = portals_.Find(fetch->cursor);
    if (cursor != nullptr && cursor->cursor.binary) {
      portal.result_formats = Formats::AllBinary().codes();
    }
  }
  if (const RowShape* shape = ShapeOf(*portal.query, portal.plan.get())) {
    client_.DescribeRows(*shape, Formats(portal.result_formats));
  }
  const std::shared_ptr<Query> query = portal.query;
  const CommandResult result = *Run(portal, 0);
  portals_.Close({});
  // The commit comes first, so that a client is told of either success or failure, not both.
  if (last) block_.CommitImplicit();
  NoteCompletion(*query, result);
  EndStatement();
  client_.SendCompletion(result);
}

}  // namespace throngdb
