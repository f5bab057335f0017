// Partitioned tables: which partition holds which rows.
#pragma once

#include <map>
#include <mutex>

#include "catalog/catalog_view.h"
#include "catalog/table.h"

namespace throngdb::inline catalog_layer {

// The partitions of one table, by their bounds. Keys are compared as an index would store them.
class PartitionMap {
 public:
  PartitionMap(const CatalogView& catalog, const Table& table);

  // In the order of their bounds, with the default last.
  const std::vector<Oid>& all() const { return all_; }
  // These are 0 if there is none.
  Oid default_partition() const { return default_; }
  Oid Route(std::span<const Value> key) const;
  // A partition other than the default that holds some of the keys of `bound`.
  Oid FindOverlap(const PartitionBound& bound) const;
  // Whether it divides, or is a multiple of, the modulus of each partition.
  bool AdmitsModulus(uint32_t modulus) const;

  struct Limit {
    Value value;  // Null if there is no limit.
    bool inclusive = false;
  };
  // Appends the partitions that may have keys which start with `prefix`, and go on between the
  // limits.
  void Select(std::span<const Value> prefix, Limit lower, Limit upper,
              std::vector<Oid>& selected) const;

  // Bytes that sort as the ends of ranges do.
  std::string Encode(std::span<const BoundValue> end) const;

 private:
  // The keys from `low` up to, but not including, `high`.
  struct Span {
    std::string low;
    std::string high;
    Oid partition = 0;
  };

  std::string Encode(std::span<const Value> key) const;
  std::vector<Span> SpansOf(const PartitionBound& bound, Oid partition) const;
  std::vector<Span>::const_iterator FirstEndingAfter(std::string_view key) const;

  PartitionStrategy strategy_;
  std::vector<KeyColumn> key_;
  std::vector<Oid> all_;
  Oid default_ = 0;
  std::vector<Span> spans_;           // In order.
  std::vector<uint64_t> high_heads_;  // How each span's `high` starts: fewer lines to search.
  std::map<uint32_t, std::map<uint32_t, Oid>> remainders_;  // By modulus.
};

// A table's map, made on first use. A change to its set of partitions gives it a new cell.
class PartitionMapCell {
  friend const PartitionMap& PartitionsOf(const CatalogView& catalog, const Table& table);

  std::once_flag once_;
  std::optional<PartitionMap> map_;
};

// `table` is partitioned, and is of this very version of the catalog.
const PartitionMap& PartitionsOf(const CatalogView& catalog, const Table& table);

// The table, then its partitions at every depth, each after its parent.
std::vector<const Table*> FamilyOf(const CatalogView& catalog, const Table& table);

// For each column of `from`, its position in `to`, or -1 if it is dropped.
std::vector<int> MatchColumns(const Table& from, const Table& to);

// Whether two keys, of tables in one family, compute the same and sort alike.
bool HaveSameKeys(const Table& table, std::span<const KeyColumn> keys, const Table& other_table,
                  std::span<const KeyColumn> other_keys);
// Whether they also hold the same rows.
bool HaveSameEntries(const Table& table, const Index& index, const Table& other_table,
                     const Index& other);

}  // namespace throngdb::inline catalog_layer
