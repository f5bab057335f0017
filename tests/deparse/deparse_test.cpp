#include "deparse/deparse.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "binder/memory_host.h"

namespace throngdb::deparse {
namespace {

class Printing : public testing::Test {
 protected:
  Printing() {
    host_.AddTable("t", {{"id", oid::kInt4}, {"name", oid::kText}});
    host_.AddTable("u", {{"id", oid::kInt4}, {"price", oid::kNumeric}});
  }

  std::string TextOf(std::string_view view) {
    return DeparseView(host_, host_.TableNamed(view), /*pretty=*/false);
  }

  MemoryHost host_;
};

TEST_F(Printing, ShowsTheCastsThatBindingAdded) {
  Arena tree;
  const ExpressionScope scope{.use = ExpressionUse::kCheck, .table = &host_.TableNamed("u")};
  const StoredSql check = BindExpression(host_, ParseExpression("price > id + 1", tree), scope).sql;
  EXPECT_EQ(DeparseExpression(host_, check, scope, /*pretty=*/false),
            "(price > ((id + 1))::numeric)");
  EXPECT_EQ(DeparseExpression(host_, check, scope, /*pretty=*/true), "price > (id + 1)::numeric");
}

TEST_F(Printing, GivesTextThatStillBindsAfterNamesHaveComeToClash) {
  host_.AddView("v", "select name, price from t join u using (id)");
  Table renamed = host_.TableNamed("u");
  renamed.columns[0].name = "name";
  host_.Put(renamed);
  const std::string text = TextOf("v");
  host_.AddView("again", text);
  EXPECT_EQ(TextOf("again"), text);
  EXPECT_EQ(host_.TableNamed("again").query.references, host_.TableNamed("v").query.references);
}

}  // namespace
}  // namespace throngdb::deparse
