// No rewrite of the planner changes a result.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compiler.h"
#include "executor/bench.h"
#include "planner/rewrite_examples.h"

namespace throngdb {
namespace {

void AddNumbers(Bench& bench, const std::string& name, int rows) {
  Table table;
  table.file = bench.store.CreateFile(bench.transaction, FileKind::kHeap, Persistence::kLogged);
  for (const char* column : {"id", "a", "same"}) {
    table.columns.push_back(
        {.name = column, .type = oid::kInt4, .width = BuiltinType(oid::kInt4).width});
  }
  Index index;
  index.table = bench.Create(name, std::move(table));
  index.file = bench.store.CreateFile(bench.transaction, FileKind::kIndex, Persistence::kLogged);
  index.unique = true;
  index.keys.push_back({.column = 0, .name = "id", .type = oid::kInt4});
  bench.Create(name + "_id", std::move(index));
  bench.Run(fmt::format(
      "insert into {} select g, nullif(g * 37 % 503, 74), 0 from generate_series(1, {}) g", name,
      rows));
}

// In order of their text. Every column is a word.
std::vector<std::string> RowsOf(Bench& bench, std::string_view sql, RewriteSet disabled) {
  const std::unique_ptr<Plan> plan = PlanSql(bench.statement, sql, {.disabled_rewrites = disabled});
  Arena arena;
  const ArenaScope scope(bench.statement.context(), arena);
  Execution execution(bench.statement, *plan, {}, bench.transaction.BeginCommand(), arena);
  std::vector<std::string> rows;
  while (execution.Next()) {
    std::string& row = rows.emplace_back();
    for (const Value value : execution.row())
      row += value.is_null() ? "null " : fmt::format("{} ", value.AsInt());
  }
  std::ranges::sort(rows);
  return rows;
}

TEST(Rewrites, LeaveEveryResultAsItIs) {
  WithBench([](Bench& bench) {
    AddNumbers(bench, "large", 300);
    AddNumbers(bench, "small", 10);
    for (const NamedRewrite& example : kRewrites) {
      const std::string_view sql = ExampleOf(example.rewrite);
      const std::vector<std::string> expected = RowsOf(bench, sql, {});
      EXPECT_FALSE(expected.empty()) << sql;
      RewriteSet all;
      for (const auto& [rewrite, name] : kRewrites) {
        EXPECT_EQ(RowsOf(bench, sql, {rewrite}), expected) << "without " << name << ": " << sql;
        all.Add(rewrite);
      }
      EXPECT_EQ(RowsOf(bench, sql, all), expected) << sql;
    }
  });
}

}  // namespace
}  // namespace throngdb
