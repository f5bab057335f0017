// A parsed statement with its plans. One worker's sessions and routines share it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "executor/execution.h"
#include "executor/portal/row_shape.h"
#include "executor/portal/statement_tally.h"
#include "parser/literal_lifter.h"
#include "parser/parser.h"
#include "planner/plan.h"
#include "runtime/clock.h"

namespace throngdb::inline executor_layer {

// SQL text and the trees of its statements.
struct Script {
  explicit Script(std::string_view sql) : text(sql) {}

  void Parse() { statements = ParseStatements(text, arena); }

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
  struct BakedLiteral {
    size_t index;
    std::string text;

    bool operator==(const BakedLiteral&) const = default;
  };

  // What a `record` variable held when a statement that reads it was planned.
  struct RecordShape {
    int variable = 0;
    Oid type = oid::kNone;  // None if it was null.
    std::vector<Field> fields;
  };

  bool Accepts(std::span<const Oid> types) const;
  bool Accepts(std::span<const Literal> literals) const;
  // Null if it gives no rows.
  const RowShape* rows() const { return returns_rows ? &shape : nullptr; }

  std::unique_ptr<Plan> plan;
  NameScope scope;
  uint32_t runs = 0;
  bool expired = false;
  Duration planning_time{};
  RowShape shape;
  bool returns_rows = false;
  std::optional<PlainExpression> plain;
  std::vector<const Type*> parameter_types;  // Null for a baked literal.
  std::vector<BakedLiteral> baked;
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
  std::shared_ptr<StatementTally> tally;
  const ast::Expr* assigned_part = nullptr;  // See PlanOptions.
  std::string_view cache_key;                // Empty unless it is in a QueryCache.
};

}  // namespace throngdb::inline executor_layer
