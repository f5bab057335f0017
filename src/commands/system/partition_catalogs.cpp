// What the catalogs say of partitioned tables and their partitions.
#include <fmt/format.h>

#include "catalog/partitions.h"
#include "commands/system/builtins.h"
#include "commands/system/definitions.h"
#include "commands/system/names.h"
#include "commands/system/relation.h"
#include "commands/system/row_list.h"
#include "commands/system/values.h"
#include "types/quoting.h"
#include "types/registry.h"
#include "types/support.h"

namespace throngdb::system {
namespace {

std::string BoundText(SystemHost& session, const KeyColumn& key, const BoundValue& bound) {
  if (bound.kind != BoundValue::Kind::kValue)
    return bound.kind == BoundValue::Kind::kMinimum ? "MINVALUE" : "MAXVALUE";
  const Value value = bound.value.get();
  if (value.is_null()) return "NULL";
  if (key.type == oid::kBool) return value.AsBool() ? "true" : "false";
  const std::string text =
      builtin::ToText(value, session.catalog().TypeOf(key.type), session.context());
  if (builtin::IsDigit(text[0]) &&
      (key.type == oid::kInt4 ||
       (key.type == oid::kNumeric && text.find('.') != std::string::npos)))
    return text;
  std::string quoted;
  builtin::AppendQuoted(text, '\'', quoted);
  return quoted;
}

std::string BoundList(SystemHost& session, const Table& parent,
                      std::span<const BoundValue> values) {
  std::vector<std::string> texts;
  for (const BoundValue& value : values)
    texts.push_back(BoundText(
        session, parent.partition_key[std::min(texts.size(), parent.partition_key.size() - 1)],
        value));
  return fmt::format("({})", fmt::join(texts, ", "));
}

std::string KeyList(SystemHost& session, const Table& table, bool with_options) {
  std::vector<std::string> texts;
  for (const KeyColumn& key : table.partition_key)
    texts.push_back(KeyText(session, table, key, false) +
                    (with_options ? KeyOptions(session, table, key) : ""));
  return fmt::format("({})", fmt::join(texts, ", "));
}

// One end of a range, as a comparison of rows. It leaves out the parts that are unbounded.
std::string EndTest(SystemHost& session, const Table& parent, std::span<const BoundValue> end,
                    bool is_lower) {
  const auto open = std::ranges::find_if(
      end, [](const BoundValue& value) { return value.kind != BoundValue::Kind::kValue; });
  if (open == end.begin()) return "true";
  std::vector<std::string> keys;
  for (auto part = end.begin(); part != open; ++part)
    keys.push_back(KeyText(session, parent, parent.partition_key[keys.size()], false));
  const bool is_above = open != end.end() && open->kind == BoundValue::Kind::kMaximum;
  return fmt::format("(({}) {} {})", fmt::join(keys, ", "),
                     is_lower ? (is_above ? ">" : ">=") : (is_above ? "<=" : "<"),
                     BoundList(session, parent, {end.begin(), open}));
}

std::string BoundCondition(SystemHost& session, const Table& partition) {
  const CatalogView& catalog = session.catalog();
  const auto& parent = catalog.Get<Table>(partition.parent);
  const PartitionBound& bound = partition.bound;
  const std::string keys = KeyList(session, parent, false);
  if (bound.is_default) {
    std::string others = "false";
    for (const Oid sibling : PartitionsOf(catalog, parent).all()) {
      if (sibling != partition.oid)
        others += " OR " + BoundCondition(session, catalog.Get<Table>(sibling));
    }
    return fmt::format("(({}) IS NOT TRUE)", others);
  }
  if (parent.partition_strategy == PartitionStrategy::kHash) {
    return fmt::format("satisfies_hash_partition('{}'::oid, {}, {}, {}", parent.oid, bound.modulus,
                       bound.remainder, keys.substr(1));
  }
  if (parent.partition_strategy == PartitionStrategy::kRange) {
    return fmt::format("(({} IS NOT NULL) AND {} AND {})", keys,
                       EndTest(session, parent, bound.values, true),
                       EndTest(session, parent, bound.upper, false));
  }
  const bool has_null = std::ranges::any_of(
      bound.values, [](const BoundValue& value) { return value.value.get().is_null(); });
  return fmt::format("(({0} IS {1} ({0} IN {2}))", keys, has_null ? "NULL) OR" : "NOT NULL) AND",
                     BoundList(session, parent, bound.values));
}

Value GetPartitionCondition(const Call& call) {
  SystemHost& session = SessionOf(call);
  std::string text;
  for (const auto* level = session.catalog().Find<Table>(call.Int(0));
       level != nullptr && level->parent != 0;
       level = session.catalog().Find<Table>(level->parent)) {
    text = text.empty() ? BoundCondition(session, *level)
                        : fmt::format("({} AND {})", BoundCondition(session, *level), text);
  }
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
                               KeyList(SessionOf(call), *table, true)));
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
    Index method;
    if (table->partition_strategy == PartitionStrategy::kHash) method.method = "hash";
    std::vector<int64_t> columns;
    std::vector<int64_t> classes;
    std::vector<int64_t> collations;
    StoredSql expressions;
    for (const KeyColumn& key : table->partition_key) {
      columns.push_back(key.column + 1);
      classes.push_back(OperatorClassOf(scan.catalog(), method, key));
      collations.push_back(key.collation);
      expressions.text += key.expression.text;
    }
    Arena& arena = scan.arena();
    scan.Emit({table->oid, Raw(table->partition_strategy), columns.size(),
               PartitionsOf(scan.catalog(), *table).default_partition(),
               Vector(oid::kInt2, columns, arena), Vector(oid::kOid, classes, arena),
               Vector(oid::kOid, collations, arena),
               NodeTree(TreeKind::kPartitionKeys, table->oid, expressions, arena)});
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

std::string PartitionBoundText(SystemHost& session, const Table& partition) {
  const auto* parent = session.catalog().Find<Table>(partition.parent);
  if (parent == nullptr) return {};
  const PartitionBound& bound = partition.bound;
  if (bound.is_default) return "DEFAULT";
  if (parent->partition_strategy == PartitionStrategy::kHash)
    return fmt::format("FOR VALUES WITH (modulus {}, remainder {})", bound.modulus,
                       bound.remainder);
  if (parent->partition_strategy == PartitionStrategy::kList)
    return "FOR VALUES IN " + BoundList(session, *parent, bound.values);
  return fmt::format("FOR VALUES FROM {} TO {}", BoundList(session, *parent, bound.values),
                     BoundList(session, *parent, bound.upper));
}

std::span<const Relation> PartitionCatalogs() { return kPartitionCatalogs; }

void RegisterPartitionFunctions(Registry& registry) { registry.Add(kPartitionFunctions); }

}  // namespace throngdb::system
