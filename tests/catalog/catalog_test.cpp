#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "catalog/object_tree.h"
#include "catalog/serialization.h"
#include "catalog/table.h"

namespace throngdb {
namespace {

std::set<Oid> OidsFrom(const ObjectTree& tree, Oid first) {
  std::set<Oid> oids;
  tree.Scan({.oid = first}, [&](const ObjectTree::Key& key, const Object*) {
    EXPECT_TRUE(oids.empty() || *oids.rbegin() < key.oid);
    oids.insert(key.oid);
    return true;
  });
  return oids;
}

TEST(ObjectTree, CopiesKeepTheirContents) {
  std::mt19937 random(1);
  std::vector<std::pair<ObjectTree, std::set<Oid>>> history(1);
  for (int step = 0; step < 500; ++step) {
    auto [tree, model] = history.back();
    const Oid oid = random() % 100;
    if (random() % 3 == 0) {
      tree.Erase({.oid = oid});
      model.erase(oid);
    } else {
      tree.Put({.oid = oid});
      model.insert(oid);
    }
    history.emplace_back(tree, model);
  }
  for (const auto& [tree, model] : history) {
    EXPECT_EQ(OidsFrom(tree, 0), model);
    EXPECT_EQ(OidsFrom(tree, 50), std::set<Oid>(model.lower_bound(50), model.end()));
  }
}

Table SampleTable() {
  Table table;
  table.name = "t";
  table.acl.emplace();
  table.columns.resize(2);
  table.columns[0].missing = OwnedValue(Value::Int(-7));
  table.columns[1].missing = OwnedValue(Value::Bytes(""));
  table.columns[1].default_value = {.tree = "a tree", .references = {{20000, 3}}};
  table.sequence.min = INT64_MIN;
  return table;
}

TEST(Serialization, KeepsEmptyAndAbsentApart) {
  const std::shared_ptr<Object> object = DeserializeObject(SerializeObject(SampleTable()));
  const Table& table = *object->As<Table>();
  EXPECT_TRUE(table.acl.has_value());
  EXPECT_FALSE(table.columns[0].acl.has_value());
  EXPECT_TRUE(table.columns[0].missing.get().Identical(Value::Int(-7)));
  EXPECT_TRUE(table.columns[1].missing.get().Identical(Value::Bytes("")));
  EXPECT_EQ(table.columns[1].typmod, -1);
  EXPECT_EQ(table.columns[1].default_value.references, (std::vector<ObjectRef>{{20000, 3}}));
  EXPECT_EQ(table.sequence.min, INT64_MIN);
}

TEST(Serialization, GivesAbsentFieldsTheirDefaults) {
  const std::shared_ptr<Object> object = DeserializeObject("\x01\x02\x04\x02me");
  EXPECT_EQ(object->name, "me");
  EXPECT_TRUE(object->As<Role>()->inherit);
}

TEST(Serialization, RefusesUnknownFieldsAndDamage) {
  const std::string bytes = SerializeObject(SampleTable());
  EXPECT_THROW(DeserializeObject(bytes + "\x7f\x01x"), Error);
  EXPECT_THROW(DeserializeObject(bytes.substr(0, bytes.size() - 1)), Error);
  EXPECT_THROW(DeserializeObject("\x02" + bytes.substr(1)), Error);
  EXPECT_THROW(DeserializeObject("\x01\x63"), Error);
}

}  // namespace
}  // namespace throngdb
