#include "executor/operators/table_reader.h"

#include <algorithm>

#include "base/bytes.h"
#include "catalog/trigger.h"
#include "executor/operators/row_finders.h"
#include "executor/spill/key_table.h"
#include "executor/spill/spill_file.h"

namespace throngdb::inline executor_layer {

PageOrder PageOrderFor(const Plan& plan, const Table& table) {
  const auto is_before_row = [](const auto& trigger) {
    return trigger->per_row && trigger->timing == TriggerTiming::kBefore &&
           (trigger->Has(TriggerEvent::kUpdate) || trigger->Has(TriggerEvent::kDelete));
  };
  const bool shows = plan.modify != nullptr && plan.returns_rows;
  const bool matters = plan.writes && std::ranges::any_of(table.triggers, is_before_row);
  return shows || matters ? PageOrder::kByWriter : PageOrder::kBySlot;
}

RowLanding::RowLanding(PlanFrame& frame, const ScanNode& node, const StoredTable& table,
                       Arena& arena)
    : frame_(frame), node_(node), table_(table) {
  if (node.columns.empty()) return;
  const size_t count =
      table.has_own_layout() ? table.table().columns.size() : node.columns.back() + 1;
  target_.values = table.has_own_layout() ? arena.NewArray<Value>(count)
                                          : frame.slots.subspan(node.row.first, count);
  if (node.columns.size() == count && !table.has_own_layout()) return;
  const std::span<uint8_t> wanted = arena.NewArray<uint8_t>(count);
  for (const int column : node.columns) {
    if (table.PositionOf(column) >= 0) wanted[table.PositionOf(column)] = 1;
  }
  target_.wanted = wanted;
}

void RowLanding::MoveToSlots() const {
  for (const int column : node_.columns) {
    const int position = table_.PositionOf(column);
    frame_.slots[node_.row.first + column] =
        position >= 0 ? target_.values[position] : Value::Null();
  }
}

TableReader::TableReader(PlanFrame& frame, const ScanNode& node, const ScannedTable& table,
                         Arena& arena)
    : frame_(frame),
      node_(node),
      table_(table.is_stored_like_named ? StoredTable(*node.row.table, *table.table, table.file)
                                        : StoredTable(*node.row.table, *table.table, arena)),
      landing_(frame, node, table_, arena),
      probe_values_(arena),
      finders_(arena.NewArray<RowFinder*>(std::max<size_t>(node.probes.size(), 1))) {
  const FinderSetup setup{frame, table_.table(), table_.ref(), landing_, arena};
  bool may_repeat = node.probes.size() > 1;
  for (size_t i = 0; i < finders_.size(); ++i) {
    const ServingIndex index = table.IndexFor(frame.plan, node, i);
    // The plan as a whole has been checked against the snapshot, but not its partitions.
    const bool too_new = table.table != node.row.table &&
                         index.usable_from > frame.transaction.IndexHorizon(frame.snapshot);
    if (index.file == FileId::kNone || too_new) {
      finders_ = finders_.first(1);
      finders_[0] = NewHeapFinder(setup);
      return;
    }
    finders_[i] = NewIndexFinder(setup, node.probes[i], index);
    may_repeat |= !node.probes[i].searches.empty();
  }
  if (may_repeat) seen_ = arena.New<KeyTable>();
}

void TableReader::Start() {
  probe_values_.Reset();
  for (RowFinder* finder : finders_) finder->Start(probe_values_);
  current_ = 0;
  if (seen_ != nullptr) seen_->Clear();
}

bool TableReader::Next(Arena& scratch) {
  for (; current_ < finders_.size(); ++current_) {
    RowFinder& finder = *finders_[current_];
    while (finder.Next(scratch)) {
      const RowId id = finder.row();
      if (seen_ != nullptr && !IsFirstSight(id)) continue;
      frame_.SetId(node_.row, id);
      return true;
    }
  }
  return false;
}

bool TableReader::IsFirstSight(RowId id) {
  if (current_ + 1 == finders_.size() && !finders_[current_]->repeats())
    return seen_->Find(BytesOf(id)) == nullptr;
  RequireMemory(seen_->memory_bytes(), "a scan of several indexes");
  return seen_->Insert(BytesOf(id));
}

}  // namespace throngdb::inline executor_layer
