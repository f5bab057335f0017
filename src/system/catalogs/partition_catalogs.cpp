// What the catalogs say of partitioned tables and their partitions.
#include <fmt/format.h>

#include "catalog/partitions.h"
#include "system/builtins.h"
#include "system/functions/definitions.h"
#include "system/functions/names.h"
#include "system/functions/partition_definitions.h"
#include "system/relation.h"
#include "system/row_list.h"
#include "system/values.h"
#include "types/core/registry.h"
#include "types/core/support.h"
#include "types/strings/quoting.h"

namespace throngdb::system {
namespace {

std::string KeyList(StatementContext& session, const Table& table) {
  std::vector<std::string> texts;
  for (const KeyColumn& key : table.partition_key)
    texts.push_back(KeyText(session, table, key, false) + KeyOptions(session, table, key));
  return fmt::format("({})", fmt::join(texts, ", "));
}

Value GetPartitionCondition(const Call& call) {
  const auto* table = SessionOf(call).catalog().Find<Table>(call.Int(0));
  const std::string text = table != nullptr ? PartitionConditionText(SessionOf(call), *table) : "";
  return text.empty() ? Value::Null() : call.Copy(text);
}

Value GetPartitionKey(const Call& call) {
  const auto* table = SessionOf(call).catalog().Find<Table>(call.Int(0));
  if (table == nullptr || !table->is_partitioned()) return Value::Null();
  const PartitionStrategy strategy = table->partition_strategy;
  return call.Copy(fmt::format("{} {}",
                               strategy == PartitionStrategy::kRange  ? "RANGE"
                               : strategy == PartitionStrategy::kList ? "LIST"
                                                                      : "HASH",
                               KeyList(SessionOf(call), *table)));
}

Oid ParentOf(const Object& relation) {
  if (const auto* index = relation.As<Index>()) return index->parent;
  return relation.kind == ObjectKind::kTable ? relation.As<Table>()->parent : 0;
}

bool HasPartitions(const CatalogView& catalog, const Object& relation) {
  const auto* index = relation.As<Index>();
  const auto* table = index != nullptr ? catalog.Find<Table>(index->table) : relation.As<Table>();
  return table != nullptr && table->is_partitioned();
}

// The relation and its ancestors. Empty unless it is partitioned or a partition.
std::vector<const Object*> Lineage(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  std::vector<const Object*> lineage;
  for (const Object* level = catalog.FindObject(call.Int(0)); level != nullptr;
       level = catalog.FindObject(ParentOf(*level)))
    lineage.push_back(level);
  if (lineage.size() == 1 && !HasPartitions(catalog, *lineage[0])) lineage.clear();
  return lineage;
}

Value PartitionRoot(const Call& call) {
  const std::vector<const Object*> lineage = Lineage(call);
  return lineage.empty() ? Value::Null() : Value::Int(lineage.back()->oid);
}

RowSource* PartitionAncestors(const Call& call) {
  auto* rows = call.arena().New<RowList>();
  for (const Object* level : Lineage(call)) rows->Add({level->oid});
  return rows;
}

RowSource* PartitionTree(const Call& call) {
  const CatalogView& catalog = SessionOf(call).catalog();
  auto* rows = call.arena().New<RowList>();
  std::deque<std::pair<const Object*, int>> pending;
  if (const std::vector<const Object*> lineage = Lineage(call); !lineage.empty())
    pending.emplace_back(lineage[0], 0);
  for (; !pending.empty(); pending.pop_front()) {
    const auto [relation, level] = pending.front();
    rows->Add({relation->oid, NullIfZero(ParentOf(*relation)), !HasPartitions(catalog, *relation),
               level});
    for (const Object* dependent : catalog.Dependents(relation->oid)) {
      if (ParentOf(*dependent) == relation->oid) pending.emplace_back(dependent, level + 1);
    }
  }
  return rows;
}

void ScanInheritance(Scan& scan) {
  const auto emit = [&](const Object* relation) {
    if (ParentOf(*relation) != 0) scan.Emit({relation->oid, ParentOf(*relation)});
  };
  if (const std::optional<Oid> parent = scan.WantedOid("inhparent");
      parent && !scan.WantedOid("inhrelid")) {
    std::ranges::for_each(scan.catalog().Dependents(*parent), emit);
    return;
  }
  std::ranges::for_each(scan.Objects<Table>("inhrelid"), emit);
  std::ranges::for_each(scan.Objects<Index>("inhrelid"), emit);
}

void ScanPartitionedTables(Scan& scan) {
  for (const Table* table : scan.Objects<Table>("partrelid")) {
    if (!table->is_partitioned()) continue;
    std::vector<int64_t> columns;
    std::vector<int64_t> classes;
    std::vector<int64_t> collations;
    for (const KeyColumn& key : table->partition_key) {
      columns.push_back(key.column + 1);
      classes.push_back(key.class_oid());
      collations.push_back(key.collation);
    }
    Arena& arena = scan.arena();
    scan.Emit({table->oid, Raw(table->partition_strategy), columns.size(),
               PartitionsOf(scan.catalog(), *table).default_partition(),
               Vector(oid::kInt2, columns, arena), Vector(oid::kOid, classes, arena),
               Vector(oid::kOid, collations, arena),
               std::ranges::count(columns, 0) > 0
                   ? NodeTree(TreeKind::kPartitionKeys, table->oid, arena)
                   : Value::Null()});
  }
}

constexpr Relation kPartitionCatalogs[] = {
    {2611, "pg_inherits", ScanInheritance,
     "inhrelid oid*, inhparent oid*, inhseqno int4=1, inhdetachpending bool=false"},
    {3350, "pg_partitioned_table", ScanPartitionedTables,
     "partrelid oid*, partstrat char, partnatts int2, partdefid oid, partattrs int2vector, "
     "partclass oidvector, partcollation oidvector, partexprs pg_node_tree"},
};

constexpr FunctionEntry kPartitionFunctions[] = {
    {"pg_get_partkeydef(oid) text stable", GetPartitionKey},
    {"pg_get_partition_constraintdef(oid) text stable", GetPartitionCondition},
    {"pg_partition_root(regclass) regclass stable", PartitionRoot},
    {"pg_partition_ancestors(regclass) table(relid regclass) volatile", PartitionAncestors},
    {"pg_partition_tree(regclass) table(relid regclass, parentrelid regclass, isleaf bool, level "
     "int4) volatile",
     PartitionTree},
};

}  // namespace

std::span<const Relation> PartitionCatalogs() { return kPartitionCatalogs; }

void RegisterPartitionFunctions(Registry& registry) { registry.Add(kPartitionFunctions); }

}  // namespace throngdb::system
