#include "catalog/partitions.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>
#include <unordered_set>

#include "base/bytes.h"
#include "catalog/stored_tree.h"
#include "types/core/stable_hash.h"

namespace throngdb::inline catalog_layer {
namespace {

// Each part of a key starts with a marker. These sort around the markers of values and of null.
constexpr char kBelowAllValues = KeyColumn::kNotNullMarker - 1;
constexpr char kAboveAllValues = KeyColumn::kNotNullMarker + 1;
constexpr char kAboveAll = KeyColumn::kNotNullMarker + 2;

// Keys that differ in this sort as it does.
uint64_t HeadOf(std::string_view key) {
  std::array<char, sizeof(uint64_t)> head{};
  key.copy(head.data(), head.size());
  return LoadBigEndian<uint64_t>(head.data());
}

}  // namespace

PartitionMap::PartitionMap(const CatalogView& catalog, const Table& table)
    : strategy_(table.partition_strategy), key_(table.partition_key) {
  for (const Object* dependent : catalog.Dependents(table.oid)) {
    const auto* partition = dependent->As<Table>();
    if (partition == nullptr || partition->parent != table.oid) continue;
    const PartitionBound& bound = partition->bound;
    if (bound.is_default) {
      default_ = partition->oid;
    } else if (strategy_ == PartitionStrategy::kHash) {
      remainders_[bound.modulus][bound.remainder] = partition->oid;
    } else {
      std::ranges::move(SpansOf(bound, partition->oid), std::back_inserter(spans_));
    }
  }
  // Partitions are mostly made in the order of their bounds.
  if (!std::ranges::is_sorted(spans_, {}, &Span::low)) std::ranges::sort(spans_, {}, &Span::low);
  std::unordered_set<Oid> listed;
  for (const Span& span : spans_) {
    high_heads_.push_back(HeadOf(span.high));
    if (strategy_ == PartitionStrategy::kRange || listed.insert(span.partition).second)
      all_.push_back(span.partition);
  }
  for (const auto& [modulus, by_remainder] : remainders_) {
    for (const auto& [remainder, partition] : by_remainder) all_.push_back(partition);
  }
  if (default_ != 0) all_.push_back(default_);
}

std::string PartitionMap::Encode(std::span<const Value> key) const {
  std::string bytes;
  for (size_t i = 0; i < key.size(); ++i) key_[i].AppendTo(bytes, key[i]);
  return bytes;
}

std::string PartitionMap::Encode(std::span<const BoundValue> end) const {
  std::string bytes;
  for (size_t i = 0; i < end.size(); ++i) {
    if (end[i].kind == BoundValue::Kind::kMinimum) return bytes + kBelowAllValues;
    if (end[i].kind == BoundValue::Kind::kMaximum) return bytes + kAboveAllValues;
    key_[i].AppendTo(bytes, end[i].value.get());
  }
  return bytes;
}

std::vector<PartitionMap::Span> PartitionMap::SpansOf(const PartitionBound& bound,
                                                      Oid partition) const {
  if (strategy_ == PartitionStrategy::kRange)
    return {{Encode(bound.values), Encode(bound.upper), partition}};
  std::vector<Span> spans;
  for (const BoundValue& value : bound.values) {
    const std::string key = Encode({&value, 1});
    spans.push_back({key, key + kAboveAll, partition});
  }
  return spans;
}

std::vector<PartitionMap::Span>::const_iterator PartitionMap::FirstEndingAfter(
    std::string_view key) const {
  const auto [first, last] = std::ranges::equal_range(high_heads_, HeadOf(key));
  return std::partition_point(spans_.begin() + (first - high_heads_.begin()),
                              spans_.begin() + (last - high_heads_.begin()),
                              [&](const Span& span) { return span.high <= key; });
}

Oid PartitionMap::Route(std::span<const Value> key) const {
  if (strategy_ == PartitionStrategy::kHash) {
    uint64_t hash = 0;
    for (size_t i = 0; i < key.size(); ++i)
      hash = HashForPartition(hash, key[i], *key_[i].order.ordering(), key_[i].hashes_portably);
    for (const auto& [modulus, by_remainder] : remainders_) {
      const auto found = by_remainder.find(static_cast<uint32_t>(hash % modulus));
      if (found != by_remainder.end()) return found->second;
    }
    return 0;
  }
  if (strategy_ == PartitionStrategy::kRange && std::ranges::any_of(key, &Value::is_null))
    return default_;
  const std::string bytes = Encode(key);
  const auto span = FirstEndingAfter(bytes);
  return span != spans_.end() && span->low <= bytes ? span->partition : default_;
}

bool PartitionMap::AdmitsModulus(uint32_t modulus) const {
  return std::ranges::all_of(remainders_ | std::views::keys, [&](uint32_t other) {
    return std::max(modulus, other) % std::min(modulus, other) == 0;
  });
}

Oid PartitionMap::FindOverlap(const PartitionBound& bound) const {
  for (const auto& [modulus, by_remainder] : remainders_) {
    const uint32_t common = std::gcd(modulus, bound.modulus);
    for (const auto& [remainder, partition] : by_remainder) {
      if (remainder % common == bound.remainder % common) return partition;
    }
  }
  for (const Span& wanted : SpansOf(bound, 0)) {
    const auto span = FirstEndingAfter(wanted.low);
    if (span != spans_.end() && span->low < wanted.high) return span->partition;
  }
  return 0;
}

void PartitionMap::Select(std::span<const Value> prefix, Limit lower, Limit upper,
                          std::vector<Oid>& selected) const {
  if (prefix.size() == key_.size()) {
    if (const Oid partition = Route(prefix)) selected.push_back(partition);
    return;
  }
  if (strategy_ == PartitionStrategy::kHash) {
    selected.insert(selected.end(), all_.begin(), all_.end());
    return;
  }
  std::string low = Encode(prefix);
  std::string high = low;
  const KeyColumn& next = key_[prefix.size()];
  if (!lower.value.is_null()) {
    next.AppendTo(low, lower.value);
    if (!lower.inclusive) low += kAboveAll;
  }
  if (!upper.value.is_null()) {
    next.AppendTo(high, upper.value);
    if (upper.inclusive) high += kAboveAll;
  } else {
    high += lower.value.is_null() ? kAboveAll : kAboveAllValues;
  }
  if (high <= low) return;

  std::string_view covered = low;
  for (auto span = FirstEndingAfter(low); span != spans_.end() && span->low < high; ++span) {
    selected.push_back(span->partition);
    if (span->low <= covered) covered = span->high;
  }
  // A null in any column sends a key to the default.
  const size_t tested = prefix.size() + (lower.value.is_null() && upper.value.is_null() ? 0 : 1);
  if (default_ != 0 &&
      (covered < high || tested < key_.size() || std::ranges::any_of(prefix, &Value::is_null)))
    selected.push_back(default_);
}

const PartitionMap& PartitionsOf(const CatalogView& catalog, const Table& table) {
  PartitionMapCell& cell = *table.partitions;
  std::call_once(cell.once_, [&] { cell.map_.emplace(catalog, table); });
  return *cell.map_;
}

std::vector<const Table*> FamilyOf(const CatalogView& catalog, const Table& table) {
  std::vector<const Table*> family = {&catalog.Get<Table>(table.oid)};
  for (size_t next = 0; next < family.size(); ++next) {
    if (!family[next]->is_partitioned()) continue;
    for (const Oid partition : PartitionsOf(catalog, *family[next]).all())
      family.push_back(&catalog.Get<Table>(partition));
  }
  return family;
}

std::vector<int> MatchColumns(const Table& from, const Table& to) {
  std::vector<int> positions;
  for (const Column& column : from.columns)
    positions.push_back(column.dropped ? -1 : to.FindColumn(column.name));
  return positions;
}

bool HaveSameKeys(const Table& table, std::span<const KeyColumn> keys, const Table& other_table,
                  std::span<const KeyColumn> other_keys) {
  return std::ranges::equal(keys, other_keys, [&](const KeyColumn& key, const KeyColumn& other) {
    const bool same_value =
        key.column >= 0 && other.column >= 0
            ? table.columns[key.column].name == other_table.columns[other.column].name
            : key.column == other.column &&
                  HaveSameMeaning(table, key.expression, other_table, other.expression);
    return same_value && key.collation == other.collation &&
           key.ignores_collation == other.ignores_collation && key.descending == other.descending &&
           key.nulls_first == other.nulls_first && key.operator_class == other.operator_class;
  });
}

bool HaveSameEntries(const Table& table, const Index& index, const Table& other_table,
                     const Index& other) {
  return index.method == other.method &&
         HaveSameMeaning(table, index.predicate, other_table, other.predicate) &&
         HaveSameKeys(table, index.keys, other_table, other.keys);
}

}  // namespace throngdb::inline catalog_layer
