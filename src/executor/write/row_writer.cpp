#include "executor/write/row_writer.h"

#include <algorithm>

#include "catalog/partitions.h"
#include "executor/constraints/violations.h"
#include "executor/expression/evaluate.h"
#include "executor/index_keys.h"
#include "executor/row_evaluator.h"

namespace throngdb::inline executor_layer {
namespace {

bool IsSame(Value a, Value b) {
  const bool same_bytes = a.is_bytes() && b.is_bytes() &&
                          a.AsBytes().data() == b.AsBytes().data() &&
                          a.AsBytes().size() == b.AsBytes().size();
  return same_bytes || a.Identical(b);
}

bool DiffersIn(std::span<const int> columns, std::span<const Value> a, std::span<const Value> b) {
  return std::ranges::any_of(columns, [&](int column) { return !IsSame(a[column], b[column]); });
}

size_t CountNulls(std::span<const int> columns, std::span<const Value> row) {
  return std::ranges::count_if(columns, [&](int column) { return row[column].is_null(); });
}

bool CouldAffect(std::span<const uint16_t> changed, const Index& index) {
  return !index.predicate.empty() || std::ranges::any_of(index.keys, [&](const KeyColumn& key) {
    return key.column < 0 || std::ranges::binary_search(changed, key.column);
  });
}

}  // namespace

RowWriter::RowWriter(PlanFrame& frame, const TableWriter& writer, const Table& named)
    : frame_(frame),
      writer_(writer),
      table_(*writer.new_row.table),
      named_(named),
      stored_(named, table_, frame.arena) {}

bool RowWriter::IsRoutedHere(Arena& arena) const {
  Oid child = table_.oid;
  for (const TableWriter::Level& level : writer_.ancestors) {
    const std::span<Value> key = arena.NewArray<Value>(level.key.size());
    EvaluateAll(frame_, level.key, key.data(), arena);
    const CatalogView& catalog = frame_.session.catalog();
    if (PartitionsOf(catalog, NewestTable(frame_, level.table)).Route(key) !=
        std::exchange(child, level.table))
      return false;
  }
  return true;
}

void RowWriter::RequireFitsBounds(Arena& arena) const {
  if (!FitsBounds(arena)) throw PartitionViolation(frame_.session, table_, named_, new_row());
}

Oid RowWriter::Route(Arena& arena) const {
  const std::span<Value> key = arena.NewArray<Value>(writer_.partition_key.size());
  EvaluateAll(frame_, writer_.partition_key, key.data(), arena);
  const CatalogView& catalog = frame_.session.catalog();
  const Oid partition = PartitionsOf(catalog, NewestTable(frame_, table_.oid)).Route(key);
  if (partition == 0) throw MissingPartition(frame_.session, table_, key);
  return partition;
}

void RowWriter::CompleteNewRow(Arena& arena) {
  Assign(frame_, writer_.generated, arena);
  const std::span<const Value> row = new_row();
  for (size_t i = 0; i < row.size(); ++i) {
    if (row[i].is_null() && table_.columns[i].not_null && !table_.columns[i].dropped &&
        !table_.columns[i].is_virtual) {
      frame_.context.arena = &arena;
      throw NotNullViolation(frame_.session, table_, named_, static_cast<int>(i), row);
    }
  }
  for (const TableWriter::Check& check : writer_.checks) {
    if (IsFalse(Evaluate(frame_, *check.condition, arena))) {
      if (check.not_null_column >= 0)
        throw NotNullViolation(frame_.session, table_, named_, check.not_null_column, row);
      throw CheckViolation(frame_.session, table_, named_, check.name, row);
    }
  }
}

// The keys that the other version of the row has too are left out. It leaves room for a key of each
// index.
void RowWriter::AddListedKeys(const IndexKeys& index, const IndexKeys* except,
                              std::span<IndexKey>& keys, size_t& count, Arena& arena) {
  const std::vector<std::string> own = IndexedValues(frame_, index, arena).ListedKeys();
  const std::vector<std::string> shared = except != nullptr
                                              ? IndexedValues(frame_, *except, arena).ListedKeys()
                                              : std::vector<std::string>();
  const std::span<IndexKey> more =
      arena.NewArray<IndexKey>(count + own.size() + writer_.new_indexes.size());
  std::ranges::copy(keys.first(count), more.begin());
  keys = more;
  for (const std::string& key : own) {
    if (!std::ranges::binary_search(shared, key))
      keys[count++] = {.index = index.index->file, .key = arena.Copy(key), .is_term = true};
  }
}

std::span<IndexKey> RowWriter::KeysOf(const std::vector<IndexKeys>& indexes,
                                      const std::span<const uint16_t>* changed, Arena& arena) {
  std::span<IndexKey> keys;
  size_t count = 0;
  for (const IndexKeys& each : indexes) {
    const Index& index = *each.index;
    if (!index.ready || (changed != nullptr && !CouldAffect(*changed, index))) continue;
    if (!index.method->has_one_key()) {
      const std::vector<IndexKeys>& others =
          &indexes == &writer_.old_indexes ? writer_.new_indexes : writer_.old_indexes;
      AddListedKeys(each, changed != nullptr ? &others[&each - indexes.data()] : nullptr, keys,
                    count, arena);
      continue;
    }
    const IndexedValues entry(frame_, each, arena);
    if (!entry.exists()) continue;
    if (keys.empty()) keys = arena.NewArray<IndexKey>(indexes.size());
    const Uniqueness unique = index.deferrable ? Uniqueness::kDeferred : Uniqueness::kEnforce;
    keys[count++] = {index.file, arena.Copy(entry.Key()),
                     entry.must_be_unique() ? unique : Uniqueness::kNone};
    if (&indexes == &writer_.new_indexes && index.unique && IsComputed(each))
      keys[count - 1].witness = arena.New<SlotWitness>(frame_, each, table_ref(), new_row());
  }
  return keys.first(count);
}

std::span<IndexKey> RowWriter::NewKeys(Arena& arena, std::span<const Index* const> arbiters) {
  const std::span<IndexKey> keys = KeysOf(writer_.new_indexes, nullptr, arena);
  for (const Index* arbiter : arbiters) {
    const auto key = std::ranges::find(keys, arbiter->file, &IndexKey::index);
    if (key != keys.end() && key->uniqueness == Uniqueness::kEnforce) {
      key->uniqueness = Uniqueness::kArbiter;
    }
  }
  return keys;
}

bool RowWriter::Insert(std::span<const IndexKey> keys, Arena& arena) {
  const WriteResult result =
      InsertRow(frame_.transaction, *frame_.write_snapshot, table_ref(), new_row(), keys);
  if (result.status == WriteStatus::kDuplicateKey) {
    const auto key = std::ranges::find(keys, result.index, &IndexKey::index);
    if (key->uniqueness == Uniqueness::kArbiter) return false;
    ThrowDuplicate(result.index, arena);
  }
  written_row_ = result.row;
  triggers().QueueAfterRow({.row = result.row}, arena,
                           [&] { QueueChecks(result.row, keys, {}, new_row(), arena); });
  return true;
}

void RowWriter::InsertAll(std::span<NewRow> rows, size_t& failed, Arena& arena) {
  const WriteResult result =
      InsertRows(frame_.transaction, *frame_.write_snapshot, table_ref(), rows, failed);
  if (result.status == WriteStatus::kDuplicateKey) {
    std::ranges::copy(rows[failed].values, new_row().begin());
    ThrowDuplicate(result.index, arena);
  }
  if (table_.constraints.empty()) return;
  for (const NewRow& row : rows) QueueChecks(row.id, row.keys, {}, row.values, arena);
}

std::span<const uint16_t> RowWriter::ChangedColumns(Arena& arena) const {
  const std::span<const Value> before = old_row();
  const std::span<const Value> after = new_row();
  const std::span<uint16_t> changed = arena.NewArray<uint16_t>(before.size());
  size_t count = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    if (!IsSame(before[i], after[i])) changed[count++] = static_cast<uint16_t>(i);
  }
  return changed.first(count);
}

bool RowWriter::IsReferenceable(int column) const {
  return std::ranges::any_of(table_.indexes, [column](const auto& index) {
    return index->unique && std::ranges::count(index->keys, column, &KeyColumn::column) > 0 &&
           index->predicate.empty() && !index->has_expressions();
  });
}

RowLockMode RowWriter::LockModeFor(const Change& change) const {
  const bool assigns_key =
      std::ranges::any_of(change.assignments, [&](const Assignment& assignment) {
        const int column = assignment.slot - change.named->first;
        return column >= 0 && column < std::ssize(change.named->table->columns) &&
               IsReferenceable(stored_.PositionOf(column));
      });
  return assigns_key || change.event == TriggerEvent::kDelete ? RowLockMode::kUpdate
                                                              : RowLockMode::kNoKeyUpdate;
}

bool RowWriter::OldRowHas(const IndexKey& key, Arena& arena) const {
  const auto index = std::ranges::find(writer_.old_indexes, key.index,
                                       [](const IndexKeys& each) { return each.index->file; });
  const IndexedValues entry(frame_, *index, arena);
  return entry.exists() && entry.Key() == key.key;
}

WriteStatus RowWriter::Update(const Change& change, Basis basis, Arena& arena) {
  const RowId row = change.row;
  const std::span<const uint16_t> changed = ChangedColumns(arena);
  RowUpdate update{.values = new_row(),
                   .changed = changed,
                   .old_keys = KeysOf(writer_.old_indexes, &changed, arena),
                   .new_keys = KeysOf(writer_.new_indexes, &changed, arena)};
  update.changes_referenced_key =
      !update.old_keys.empty() &&
      std::ranges::any_of(changed, [this](int column) { return IsReferenceable(column); });

  const WriteResult result =
      UpdateRow(frame_.transaction, *frame_.write_snapshot, table_ref(), row, basis, update);
  if (result.status == WriteStatus::kDuplicateKey) ThrowDuplicate(result.index, arena);
  if (result.status != WriteStatus::kDone) return result.status;
  written_row_ = row;
  triggers().QueueAfterRow(change, arena,
                           [&] { QueueChecks(row, update.new_keys, old_row(), new_row(), arena); });
  return WriteStatus::kDone;
}

WriteStatus RowWriter::Delete(RowId row, Basis basis, Arena& arena, bool moves) {
  const WriteResult result = DeleteRow(frame_.transaction, *frame_.write_snapshot, table_ref(), row,
                                       basis, KeysOf(writer_.old_indexes, nullptr, arena), moves);
  if (result.status != WriteStatus::kDone) return result.status;
  triggers().QueueAfterRow({.event = TriggerEvent::kDelete, .row = row}, arena, [&] {
    QueueParentChecks(old_row(), moves ? new_row() : std::span<Value>(), arena, moves);
  });
  return result.status;
}

const IndexKeys& RowWriter::NewIndexIn(FileId file) const {
  return *std::ranges::find_if(writer_.new_indexes,
                               [file](const IndexKeys& keys) { return keys.index->file == file; });
}

void RowWriter::ThrowDuplicate(FileId index, Arena& arena) {
  const IndexKeys& keys = NewIndexIn(index);
  const IndexedValues entry(frame_, keys, arena);
  throw UniqueViolation(frame_.session, table_, *keys.index,
                        DescribeIndexKey(frame_.session, table_, *keys.index, entry.values()));
}

// In PostgreSQL's order, which decides the error if a row breaks several constraints.
void RowWriter::QueueChecks(RowId row, std::span<const IndexKey> keys,
                            std::span<const Value> old_values, std::span<const Value> new_values,
                            Arena& arena) {
  QueueUniqueChecks(row, keys, /*primary=*/true);
  if (!old_values.empty()) QueueParentChecks(old_values, new_values, arena);
  QueueChildChecks(row, old_values, new_values);
  QueueUniqueChecks(row, keys, /*primary=*/false);
}

void RowWriter::QueueUniqueChecks(RowId row, std::span<const IndexKey> keys, bool primary) {
  for (const IndexKey& key : keys) {
    if (!key.maybe_duplicate) continue;
    const Index& index = *NewIndexIn(key.index).index;
    if (index.primary == primary) frame_.Queue({index.constraint, CheckKind::kMaybeDuplicate, row});
  }
}

void RowWriter::QueueChildChecks(RowId row, std::span<const Value> old_values,
                                 std::span<const Value> new_values) {
  if (!checks_foreign_keys()) return;
  for (const std::shared_ptr<const Constraint>& constraint : table_.constraints) {
    if (constraint->type != ConstraintKind::kForeignKey || !constraint->enforced) continue;
    const std::span<const int> columns = constraint->columns;
    const size_t nulls = CountNulls(columns, new_values);
    if (constraint->match_full ? nulls == columns.size() : nulls > 0) continue;
    if (old_values.empty() || DiffersIn(columns, old_values, new_values)) {
      frame_.Queue({constraint->oid, CheckKind::kChildWritten, row});
    }
  }
}

void RowWriter::QueueParentChecks(std::span<const Value> old_values,
                                  std::span<const Value> new_values, Arena& arena, bool moves) {
  if (!checks_foreign_keys()) return;
  for (const auto& [constraint, columns] : writer_.references) {
    // To a key that refers to this very partition, a row that moves is gone.
    const bool deleted =
        new_values.empty() || (moves && constraint->referenced_table == table_.oid);
    if (!deleted && !DiffersIn(columns, old_values, new_values)) continue;
    if (CountNulls(columns, old_values) > 0) continue;
    const std::span<Value> keys = arena.NewArray<Value>(columns.size() * (deleted ? 1 : 2));
    for (size_t i = 0; i < keys.size(); ++i) {
      keys[i] = (i < columns.size() ? old_values : new_values)[columns[i % columns.size()]];
    }
    frame_.Queue({constraint->oid, deleted ? CheckKind::kParentDeleted : CheckKind::kParentUpdated,
                  RowId::kNone, keys});
  }
}

}  // namespace throngdb::inline executor_layer
