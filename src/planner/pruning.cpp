#include "planner/pruning.h"

#include <algorithm>
#include <unordered_set>

#include "catalog/partitions.h"
#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"

namespace throngdb::inline planner_layer {
namespace {

class Selector {
 public:
  Selector(const PartitionMap& map, const IndexProbe& probe, KnownValues known,
           std::vector<Oid>& selected)
      : map_(map), probe_(probe), known_(known), selected_(selected) {}

  // Goes on from the values in `prefix_`.
  void Select() {
    YieldPoint();
    if (prefix_.size() == probe_.prefix.size()) return SelectBetweenBounds();
    const KeyMatch& match = probe_.prefix[prefix_.size()];
    if (match.kind == KeyMatch::Kind::kIsNull) return SelectWith(Value::Null());
    const std::optional<Value> value = known_(*match.value);
    if (!value) return map_.Select(prefix_, {}, {}, selected_);
    if (value->is_null()) return;
    if (match.kind == KeyMatch::Kind::kEqual) return SelectWith(*value);
    const ArrayView elements(*value);
    for (size_t i = 0; i < elements.size(); ++i) {
      if (!elements[i].is_null()) SelectWith(elements[i]);
      if (selected_.size() > 2 * map_.all().size()) RemoveRepeats(selected_);
    }
  }

  static void RemoveRepeats(std::vector<Oid>& oids) {
    std::unordered_set<Oid> seen;
    std::erase_if(oids, [&](Oid oid) { return !seen.insert(oid).second; });
  }

 private:
  void SelectWith(Value value) {
    prefix_.push_back(value);
    Select();
    prefix_.pop_back();
  }

  void SelectBetweenBounds() {
    PartitionMap::Limit limits[2];
    for (const int side : {0, 1}) {
      const ProbeBound& bound = side == 0 ? probe_.lower : probe_.upper;
      const std::optional<Value> value =
          bound.value != nullptr ? known_(*bound.value) : std::nullopt;
      if (value && value->is_null()) return;
      limits[side] = {value.value_or(Value::Null()), bound.inclusive};
    }
    map_.Select(prefix_, limits[0], limits[1], selected_);
  }

  const PartitionMap& map_;
  const IndexProbe& probe_;
  KnownValues known_;
  std::vector<Oid>& selected_;
  std::vector<Value> prefix_;
};

}  // namespace

void SelectPartitions(const Plan& plan, const ScanNode& scan, const CatalogView& catalog,
                      const Table& table, KnownValues known, std::vector<Oid>& selected) {
  const PartitionMap& map = PartitionsOf(catalog, table);
  const auto pruning = std::ranges::find_if(scan.pruning, [&](const Pruning& each) {
    const Index& key = *each.probes[0].index.index;
    return HaveSameKeys(table, table.partition_key, plan.TableOf(key.table), key.keys);
  });
  if (pruning == scan.pruning.end() || table.has_stray_rows) {
    selected.insert(selected.end(), map.all().begin(), map.all().end());
    return;
  }
  for (const IndexProbe& probe : pruning->probes) Selector(map, probe, known, selected).Select();
  if (selected.size() > 1) Selector::RemoveRepeats(selected);
}

const Index* FindIndexFor(const Plan& plan, const IndexProbe& probe, const Table& partition) {
  const Index& wanted = *probe.index.index;
  const auto& owner = plan.TableOf(wanted.table);
  for (const auto& index : partition.indexes) {
    if (index->valid && HaveSameEntries(partition, *index, owner, wanted)) return index.get();
  }
  return nullptr;
}

}  // namespace throngdb::inline planner_layer
