#include "binder/binder.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "binder/memory_host.h"
#include "catalog/access.h"

namespace throngdb::binder {
namespace {

class Binding : public testing::Test {
 protected:
  using Locks = std::vector<MemoryHost::Lock>;

  Binding() {
    host_.AddTable("t", {{"id", oid::kInt4}, {"big", oid::kInt8}, {"name", oid::kText}});
    host_.AddTable("u", {{"id", oid::kInt4}, {"price", oid::kNumeric}});
    host_.AddIndex("t", "id", /*unique=*/true);
  }

  // The result lasts until the next call.
  const Query& Bind(std::string_view sql, const BindOptions& options = {}) {
    const Query* query = nullptr;
    RetryWhileCatalogMoves([&](HeldLocks& locked) {
      statement_ = std::make_unique<BoundStatement>();
      Workspace work(host_, *statement_);
      Binder binder(work, options, &locked);
      query = binder.BindStatement(ParseStatement(sql, statement_->arena));
      binder.RequireParameterTypes();
      binder.tables().BindTablesInUse();
    });
    return *query;
  }

  std::vector<Oid> TypesOf(std::string_view sql) {
    std::vector<Oid> types;
    for (const Target& target : Bind(sql).targets) types.push_back(target.value->type);
    return types;
  }

  // `marked` has a ^ before the place that the error must name.
  void ExpectError(std::string marked, std::string_view message) {
    const size_t place = marked.find('^');
    marked.erase(place, 1);
    try {
      Bind(marked);
      ADD_FAILURE() << marked;
    } catch (const Error& error) {
      EXPECT_EQ(error.diagnostic().message, message);
      EXPECT_EQ(error.diagnostic().byte_offset, static_cast<int>(place)) << marked;
    }
  }

  bool Demands(std::string_view table, uint32_t privileges, int column, Oid role = 0) const {
    return std::ranges::any_of(statement_->demands, [&](const Demand& demand) {
      return demand == Demand{demand.object, role, privileges, column} &&
             demand.object->name == table;
    });
  }

  MemoryHost host_;
  std::unique_ptr<BoundStatement> statement_;
};

TEST_F(Binding, FindsTheTypesOfOperatorsAndLiterals) {
  EXPECT_EQ(TypesOf("select id + big, id / 2.0, name || id, 'x', coalesce(id, big) from t"),
            (std::vector{oid::kInt8, oid::kNumeric, oid::kText, oid::kText, oid::kInt8}));
  EXPECT_EQ(TypesOf("select id from t union select price from u"), std::vector{oid::kNumeric});
}

TEST_F(Binding, InfersParametersFromTheirUse) {
  Bind("update t set name = $2 where big = $1", {.infer_parameters = true});
  EXPECT_EQ(statement_->parameter_types, (std::vector{oid::kInt8, oid::kText}));
  EXPECT_THROW(Bind("select $2::int", {.infer_parameters = true}), Error);
}

TEST_F(Binding, TakesANameFromTheInnermostLevelThatHasIt) {
  const Query& outer = Bind("select (select row(id, big) from u) from t");
  const Query& inner = *outer.targets[0].value->subquery->query;
  const std::vector<Expr*>& fields = inner.targets[0].value->args;
  EXPECT_EQ(fields[0]->slot, inner.from[0]->columns[0].slot);
  EXPECT_EQ(fields[1]->slot, outer.from[0]->columns[1].slot);
}

TEST_F(Binding, GivesAnAggregateToTheLevelOfItsColumns) {
  const Query& outer = Bind("select (select max(big) + count(price) from u) from t");
  const Query& inner = *outer.targets[0].value->subquery->query;
  ASSERT_EQ(outer.aggregates.size(), 1U);
  ASSERT_EQ(inner.aggregates.size(), 1U);
  EXPECT_EQ(outer.aggregates[0]->function->name, "max");
}

TEST_F(Binding, PointsAtWhatIsWrong) {
  ExpectError("select ^id from t, u", R"(column reference "id" is ambiguous)");
  ExpectError("select 1 from ^missing", R"(relation "missing" does not exist)");
  ExpectError("select 1 from t, (select ^t.id) s",
              R"(invalid reference to FROM-clause entry for table "t")");
  ExpectError("select 1 from t where ^count(*) > 0",
              "aggregate functions are not allowed in WHERE");
  ExpectError("select 1 from t where ^name",
              "argument of WHERE must be type boolean, not type text");
  ExpectError("insert into t (id) values (^true)",
              R"(column "id" is of type integer but expression is of type boolean)");
}

TEST_F(Binding, LocksEachTableInTheModeThatItsUseNeeds) {
  Bind("delete from t using u, u again");
  EXPECT_EQ(host_.locks(),
            (Locks{{"t", PlanLockMode::kRowExclusive}, {"u", PlanLockMode::kAccessShare}}));
  EXPECT_TRUE(statement_->writes);
}

TEST_F(Binding, StartsAgainIfTheCatalogMovedWhileItWaited) {
  host_.WhileWaitingForLock([&] {
    Table wider = host_.TableNamed("u");
    wider.columns.push_back({"added", oid::kBool});
    host_.Put(wider);
  });
  EXPECT_EQ(TypesOf("select * from u"), (std::vector{oid::kInt4, oid::kNumeric, oid::kBool}));
  EXPECT_EQ(host_.locks().size(), 1U);
}

TEST_F(Binding, DemandsPrivilegesByColumn) {
  Bind("update t set name = 'x' where id = 1");
  EXPECT_TRUE(Demands("t", privilege::kUpdate, 2));
  EXPECT_TRUE(Demands("t", privilege::kSelect, 0));
  EXPECT_FALSE(Demands("t", privilege::kSelect, 2));
  Bind("update public.t set id = 1", {.internal = true});
  EXPECT_TRUE(statement_->demands.empty());
}

TEST_F(Binding, ReadsAViewWithThePrivilegesOfItsOwner) {
  constexpr Oid kOwner = 777;
  host_.AddView("v", "select name from t", kOwner);
  Bind("select * from v");
  EXPECT_TRUE(Demands("v", privilege::kSelect, 0));
  EXPECT_TRUE(Demands("t", privilege::kSelect, 2, kOwner));
  EXPECT_FALSE(Demands("t", privilege::kSelect, 2));
}

TEST_F(Binding, KeepsTheMeaningOfAViewWhenNamesChange) {
  host_.AddView("v", "select big from t");
  Table table = host_.TableNamed("t");
  EXPECT_EQ(host_.TableNamed("v").query.references, std::vector{ColumnRef(table.oid, 1)});
  std::swap(table.columns[1].name, table.columns[2].name);
  table.name = "renamed";
  host_.Put(table);
  EXPECT_EQ(TypesOf("select * from v"), std::vector{oid::kInt8});
}

TEST_F(Binding, GivesThePlannerTheIndexesAndTheWriter) {
  const Query& query = Bind("update t set big = 0");
  ASSERT_EQ(query.old_row->indexes.size(), 1U);
  EXPECT_EQ(query.old_row->indexes[0].keys[0]->slot, query.old_row->row.first);
  EXPECT_EQ(query.writer->new_indexes.at(0).keys[0]->slot, query.new_row->row.first);
}

TEST_F(Binding, AsksWhetherARowIsThereOnlyIfItMayNotBe) {
  EXPECT_FALSE(Bind("update t set big = 0 returning old.big, new.big").outcome.is_read());
  EXPECT_FALSE(Bind("insert into t values (1) returning *, new.id").outcome.is_read());
  EXPECT_NE(Bind("insert into t values (1) returning old.id").outcome.has_old_row, kNoSlot);
  EXPECT_NE(Bind("delete from t returning new").outcome.has_new_row, kNoSlot);
}

}  // namespace
}  // namespace throngdb::binder
