// The statements and plans that the sessions of one worker share. Nothing here is thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "executor/execution.h"
#include "parser/literal_lifter.h"
#include "parser/parser.h"
#include "planner/plan.h"
#include "runtime/clock.h"
#include "session/activity/work_statistics.h"
#include "session/protocol/client.h"

namespace throngdb {

// SQL text and the trees of its statements.
struct Script {
  explicit Script(std::string_view sql) : text(sql) {}

  std::string text;
  Arena arena;
  ast::List<ParsedStatement> statements;
};

// All that decides what the names in a statement mean.
struct NameScope {
  uint64_t catalog_version = 0;
  uint64_t path_id = 0;  // Stands for a database and a search path.

  bool operator==(const NameScope&) const = default;
};

struct CachedPlan {
  struct PinnedLiteral {
    size_t index;
    std::string text;

    bool operator==(const PinnedLiteral&) const = default;
  };

  // What a `record` variable held when a statement that reads it was planned.
  struct RecordShape {
    int variable = 0;
    Oid type = oid::kNone;  // None if it was null.
    std::vector<Field> fields;
  };

  bool Accepts(std::span<const Oid> types) const;
  bool Accepts(std::span<const Literal> literals) const;

  std::unique_ptr<Plan> plan;
  NameScope scope;
  uint32_t runs = 0;
  bool expired = false;
  Duration planning_time{};
  RowShape shape;
  bool returns_rows = false;
  std::optional<PlainExpression> plain;
  std::vector<const Type*> parameter_types;  // Null for a pinned literal.
  std::vector<PinnedLiteral> pinned;
  std::vector<Oid> declared_types;  // What the parameters' types were inferred from.
  // In a routine.
  std::vector<int> variables;
  std::vector<RecordShape> records;
};

// One statement, and the plans made for it lately.
struct Query {
  // `statement` is null if the text is blank. `part` is its place in the source, if not all of it.
  Query(std::shared_ptr<const Script> source, const ast::Statement* statement,
        const ParsedStatement* part = nullptr);

  bool Is(ast::StatementKind wanted) const { return kind == wanted; }

  const ast::Statement* tree;
  std::optional<ast::StatementKind> kind;  // Spares a look at the tree.
  // The statement itself, or the one inside EXPLAIN or DECLARE. Null if nothing is planned.
  const ast::Statement* planned;
  std::vector<std::shared_ptr<CachedPlan>> plans;
  std::shared_ptr<const Script> script;
  std::string_view text;
  std::shared_ptr<WorkStatistics::Tally> tally;
  const ast::Expr* assigned_part = nullptr;  // See PlanOptions.
  std::string_view cache_key;                // Empty unless it is in a QueryCache.
};

// Queries by key. When they take too much memory, the least recently used go.
class QueryCache {
 public:
  std::shared_ptr<Query> Find(std::string_view key);
  // Does nothing if the key is taken, or the query is too large to be worth keeping.
  void Insert(std::string_view key, const std::shared_ptr<Query>& query);
  // Accounts for a change in the query's plans, if it is in this cache.
  void Reweigh(const Query& query);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<Query> query;
    size_t bytes = 0;
  };

  std::list<Entry> entries_;  // Most recently used first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  size_t bytes_ = 0;
};

class PlanCache {
 public:
  QueryCache& by_text() { return by_text_; }
  // By LiteralLifter::key.
  QueryCache& by_pattern() { return by_pattern_; }

  // Offers a new plan to the other users of the query.
  void Share(Query& query, std::shared_ptr<CachedPlan> plan);

  // Equal ids mean equal databases and paths. Never 0.
  uint64_t PathId(Oid database, const SearchPath& path);

 private:
  QueryCache by_text_;
  QueryCache by_pattern_;
  std::map<std::vector<Oid>, uint64_t> path_ids_;
  uint64_t last_path_id_ = 0;
};

}  // namespace throngdb
