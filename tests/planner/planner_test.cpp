#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "planner/planning.h"
#include "planner/rewrite_examples.h"

namespace throngdb::planner {
namespace {

const PlanNode* FindNode(const PlanNode& node, NodeKind kind) {
  if (node.kind == kind) return &node;
  for (const PlanNode* input : node.inputs) {
    if (const PlanNode* found = FindNode(*input, kind)) return found;
  }
  return nullptr;
}

const ScanNode& FirstScan(const PlanNode& node) {
  return FindNode(node, NodeKind::kScan)->As<ScanNode>();
}

TEST_F(Planning, UsesAnIndexOnlyWhereFewRowsMatch) {
  EXPECT_EQ(FirstScan(*PlanOf("select a from large where id = 5")->root).probes.size(), 1U);
  EXPECT_EQ(FirstScan(*PlanOf("select a from large where same = 1")->root).probes.size(), 1U);
  EXPECT_TRUE(FirstScan(*PlanOf("select a from large where same = 0")->root).probes.empty());
  EXPECT_TRUE(FirstScan(*PlanOf("select a from large where id > 5")->root).probes.empty());
}

TEST_F(Planning, ReadsOnlyTheColumnsThatAreWanted) {
  EXPECT_EQ(
      FirstScan(*PlanOf("select same from (select * from large) s where a > 0")->root).columns,
      (std::vector{1, 2}));
}

TEST_F(Planning, TakesAnOrderFromAnIndex) {
  const auto by_key = PlanOf("select a from large order by id desc limit 3");
  EXPECT_EQ(FindNode(*by_key->root, NodeKind::kSort), nullptr);
  EXPECT_TRUE(FirstScan(*by_key->root).probes.at(0).backward);
  EXPECT_NE(FindNode(*PlanOf("select id from large order by a limit 3")->root, NodeKind::kSort),
            nullptr);
}

TEST_F(Planning, LooksTheFewUpAmongTheMany) {
  const auto plan = PlanOf("select l.a from large l join small s on l.id = s.a");
  const PlanNode* join = FindNode(*plan->root, NodeKind::kNestedLoop);
  ASSERT_NE(join, nullptr);
  EXPECT_EQ(FirstScan(*join->inputs[0]).row.table->name, "small");
  EXPECT_EQ(FirstScan(*join->inputs[1]).probes.size(), 1U);
  EXPECT_TRUE(join->inputs[1]->correlated);
}

TEST_F(Planning, HashesTheSmallerSideWhereNoIndexServes) {
  const auto plan = PlanOf("select l.id from small s join large l on l.a = s.a");
  const PlanNode* join = FindNode(*plan->root, NodeKind::kHashJoin);
  ASSERT_NE(join, nullptr);
  EXPECT_EQ(FirstScan(*join->inputs[1]).row.table->name, "small");
}

TEST_F(Planning, BakesOnlyTheLiteralsThatThePlanDependsOn) {
  const std::string_view sql = "select a from large where id = 7 and 8 < 9";
  std::vector<int> offsets;
  for (const char digit : {'7', '8', '9'}) offsets.push_back(static_cast<int>(sql.find(digit)));
  const auto plan = PlanOf(sql, {.literal_offsets = offsets});
  EXPECT_FALSE(plan->literals[0].baked);
  EXPECT_TRUE(plan->literals[1].baked);
  EXPECT_TRUE(plan->literals[2].baked);
}

TEST_F(Planning, TestsAChangedRowAgain) {
  EXPECT_EQ(PlanOf("delete from large where id = 1")->modify->recheck.size(), 1U);
  EXPECT_TRUE(PlanOf("delete from large")->modify->recheck.empty());
}

TEST_F(Planning, ListsEachRewriteOnce) {
  for (size_t i = 0; i < kRewrites.size(); ++i)
    EXPECT_EQ(kRewrites[i].rewrite, static_cast<Rewrite>(i));
  EXPECT_EQ(ExampleOf(static_cast<Rewrite>(kRewrites.size())), "");
}

TEST_F(Planning, EachRewriteCanBeTurnedOff) {
  for (const auto& [rewrite, name] : kRewrites) {
    const std::string_view sql = ExampleOf(rewrite);
    EXPECT_NE(Explain(sql), Explain(sql, {rewrite})) << name;
  }
}

}  // namespace
}  // namespace throngdb::planner
