// Plans statements against a catalog in memory, and statistics that are made up.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "binder/binder.h"
#include "binder/memory_host.h"
#include "planner/choose.h"
#include "planner/planner.h"
#include "planner/statistics/distribution.h"
#include "planner/statistics/statistics.h"

namespace throngdb::planner {

// Every column is an integer. Row i holds i, or 0 in a column named `same`.
class MadeUpStatistics final : public Statistics {
 public:
  void SetRows(const Table& table, uint64_t rows) { rows_[table.file] = rows; }

  uint64_t EstimatedRows(FileId heap) const override { return rows_.at(heap); }
  Observation Observe(FileId heap, bool /*is_locked*/) const override { return {heap}; }
  std::shared_ptr<const Distribution> DistributionOf(const Table& table, int column,
                                                     const Type& type) override {
    constexpr int64_t kSampledRows = 100;
    const auto rows = static_cast<int64_t>(EstimatedRows(table.file));
    const int64_t step = std::max<int64_t>(rows / kSampledRows, 1);
    Distribution::Sample sample;
    for (int64_t row = 0; row < rows; row += step) {
      sample.values.push_back(Value::Int(table.columns[column].name == "same" ? 0 : row));
    }
    return std::make_shared<Distribution>(type, std::move(sample), static_cast<double>(rows));
  }

 private:
  std::map<FileId, uint64_t> rows_;
};

// Has the tables `large` and `small`, of `id`, `a` and `same`. Only `a` has no index.
class Planning : public testing::Test {
 protected:
  Planning() {
    for (const auto& [name, rows] : {std::pair("large", 100'000), std::pair("small", 10)}) {
      host_.AddTable(name, {{"id", oid::kInt4}, {"a", oid::kInt4}, {"same", oid::kInt4}});
      host_.AddIndex(name, "id", /*unique=*/true);
      host_.AddIndex(name, "same");
      statistics_.SetRows(host_.TableNamed(name), rows);
    }
  }

  std::unique_ptr<Plan> PlanOf(std::string_view sql, const BindOptions& options = {},
                               RewriteSet disabled = {}) {
    auto plan = std::make_unique<Plan>();
    Workspace work(host_, *plan, {.statistics = statistics_, .disabled_rewrites = disabled});
    binder::Binder binder(work, options);
    Query& query = *binder.BindStatement(ParseStatement(sql, plan->arena));
    binder.tables().BindTablesInUse();
    ChoosePlan(work, query, {}, options.literal_offsets.size());
    return plan;
  }

  std::string Explain(std::string_view sql, RewriteSet disabled = {}) {
    std::string text;
    for (const std::string& line :
         ExplainPlan(host_, *PlanOf(sql, {}, disabled), /*costs=*/false, /*timing=*/false)) {
      text += line + "\n";
    }
    return text;
  }

  MemoryHost host_;
  MadeUpStatistics statistics_;
};

}  // namespace throngdb::planner
