#include "table/simulation/client.h"

#include <algorithm>
#include <deque>

#include "catalog/table.h"
#include "runtime/fibers/fiber.h"
#include "table/table_store.h"
#include "transaction/locks/locker.h"

namespace throngdb::simulation {
namespace {

using std::chrono::microseconds;

Error DuplicateKey() { return {sqlstate::kUniqueViolation, "duplicate key"}; }

}  // namespace

Client::Client(TableStore& store, World& world, int32_t pid, uint64_t seed)
    : world_(world), pid_(pid), random_(seed), transaction_(store, pid) {
  transaction_.locker().deadlock_timeout = std::chrono::milliseconds(5);
  world_.clients[pid] = this;
}

void Client::RunTransaction() {
  constexpr std::array kLevels = {Isolation::kReadCommitted, Isolation::kReadCommitted,
                                  Isolation::kRepeatableRead, Isolation::kRepeatableRead,
                                  Isolation::kSerializable};
  writes_.clear();
  savepoints_.clear();
  transaction_.Begin({.isolation = kLevels[random_.Below(kLevels.size())]});
  Trace("begin at level {}", Raw(transaction_.options().isolation));
  const bool old_reader = random_.OneIn(8);
  for (uint64_t left = 1 + random_.Below(6); left > 0; --left) {
    try {
      const InterruptScope interruptible(&interrupts_);
      old_reader ? Select() : RunStatement();
    } catch (const Error& error) {
      Tolerate(error);
      if (error.Is(sqlstate::kSerializationFailure) || !TryToGoOn()) {
        transaction_.Rollback();
        return;
      }
    }
    MaybePause(old_reader ? 1 : 12);
  }
  if (random_.OneIn(6)) {
    Trace("rollback");
    transaction_.Rollback();
  } else {
    Commit();
  }
}

bool Client::TryToGoOn() {
  if (savepoints_.empty()) return false;
  try {
    RollBackToSavepoint();
    return true;
  } catch (const Error& error) {
    Tolerate(error);
    return false;
  }
}

void Client::Commit() {
  if (!writes_.empty()) {
    transaction_.ObserveCommit(*this);
    world_.commits_under_way.insert(ticket_ = ++world_.next_ticket);
  }
  try {
    transaction_.Commit();
  } catch (const Error& error) {
    world_.commits_under_way.erase(ticket_);
    Tolerate(error);
    return;
  }
  if (random_.OneIn(3)) {
    const Csn csn = transaction_.dependency();
    transaction_.store().WaitDurable(csn);
    world_.acknowledged = std::max(world_.acknowledged, csn);
  }
}

void Client::Committed(Csn csn) noexcept {
  Trace("committed at {}", Raw(csn));
  world_.model.Commit(csn, writes_);
  world_.commits_under_way.erase(ticket_);
}

void Client::Tolerate(const Error& error) const {
  Trace("error: {}", error.what());
  const bool expected = error.Is(sqlstate::kSerializationFailure) ||
                        error.Is(sqlstate::kDeadlockDetected) ||
                        error.Is(sqlstate::kUniqueViolation);
  const bool injected =
      world_.faults_injected && (error.Is(sqlstate::kQueryCanceled) ||
                                 error.Is(sqlstate::kDiskFull) || error.Is(sqlstate::kIoError));
  Require(expected || injected, "unexpected error {}: {}", error.diagnostic().sqlstate,
          error.what());
}

void Client::RunStatement() {
  const uint64_t choice = random_.Below(100);
  if (random_.OneIn(world_.workload.rewrite_odds)) {
    Rewrite();
  } else if (choice < 10) {
    Trace("savepoint");
    savepoints_.push_back({transaction_.TakeSavepoint(), writes_});
  } else if (choice < 18) {
    if (!savepoints_.empty()) RollBackToSavepoint();
  } else if (choice < 33) {
    Select();
  } else if (choice < 38) {
    Lock();
  } else if (choice < 54) {
    Insert();
  } else if (choice < 58) {
    InsertUnlessTaken();
  } else if (choice < 64) {
    InsertBatch();
  } else {
    Modify();
  }
}

void Client::RollBackToSavepoint() {
  savepoints_.resize(1 + random_.Below(savepoints_.size()));
  Trace("roll back to savepoint {}", savepoints_.size());
  transaction_.RollbackTo(savepoints_.back().savepoint);
  writes_ = savepoints_.back().writes;
}

FoundRow Client::OpenTable(TableLockMode mode) {
  const uint64_t number = random_.OneIn(2) ? 0 : random_.Below(kTableCount);
  transaction_.locker().Lock({.id = number}, mode);
  const FoundRows tables = Read(transaction_.BeginCommandAtLatest(), Table{}, std::nullopt);
  return *std::ranges::find(tables, number, [](const FoundRow& found) { return found.row.serial; });
}

FoundRows Client::Read(const Snapshot& snapshot, const Table& table,
                       const std::optional<Range>& range) {
  const bool slow = table.heap != kCatalog && random_.OneIn(6);
  const auto pause = [&] {
    if (slow) MaybePause(10);
  };
  const std::string what =
      range ? fmt::format("scan of index {} of heap {} from {} to {} at {}",
                          Raw(table.IndexOn(range->column)), Raw(table.heap), range->low,
                          range->high, Raw(snapshot.csn()))
            : fmt::format("scan of heap {} at {}", Raw(table.heap), Raw(snapshot.csn()));
  if (table.heap != kCatalog) Trace("{}", what);
  FoundRows found = range ? ScanIndex(transaction_, snapshot, table, *range, pause)
                          : ScanHeap(transaction_, snapshot, table, pause);

  Settle();
  Rows expected = world_.model.Visible(table.heap, snapshot.csn(), writes_);
  if (range) std::erase_if(expected, [&](const auto& row) { return !range->Contains(row.second); });
  RequireSame(what, expected, BySerial(found));
  if (!range) CheckDependency(world_.model.NewestCommit(table.heap, snapshot.csn()));
  for (const auto& [id, row] : found) {
    CheckDependency(world_.model.CommitOf(table.heap, row.serial, snapshot.csn()));
  }
  return found;
}

void Client::CheckDependency(Csn seen) const {
  Require(seen <= transaction_.dependency() || transaction_.store().IsDurable(seen),
          "saw the undurable commit {} without depending on it", Raw(seen));
}

void Client::Select() {
  const Table table = Table::FromRow(OpenTable(TableLockMode::kAccessShare).row);
  Read(transaction_.BeginCommand(), table,
       random_.OneIn(3) ? std::nullopt : std::optional(RandomRange(world_.workload.key_count)));
}

void Client::Insert() {
  const Table table = Table::FromRow(OpenTable(TableLockMode::kRowExclusive).row);
  const Snapshot snapshot = transaction_.BeginCommand();
  for (uint64_t left = 1 + random_.Below(3); left > 0; --left) {
    const Row row = RandomRow();
    const StoredRow stored(table, row);
    const WriteResult result =
        InsertRow(transaction_, snapshot, table.ref(), stored.values(), stored.keys());
    Trace("insert {} as {:#x}: status {}", Describe(row), Raw(result.row), Raw(result.status));
    if (result.status == WriteStatus::kDone) {
      NoteWrite(table, row.serial, row);
    } else {
      CheckDuplicate(snapshot, table, row.key);
    }
  }
}

// As ON CONFLICT DO NOTHING does.
void Client::InsertUnlessTaken() {
  const Table table = Table::FromRow(OpenTable(TableLockMode::kRowExclusive).row);
  const Snapshot snapshot = transaction_.BeginCommand();
  const Row row = RandomRow();
  const StoredRow stored(table, row);
  std::vector<IndexKey> keys(stored.keys().begin(), stored.keys().end());
  keys.front().uniqueness = Uniqueness::kArbiter;
  Trace("insert {} into heap {} unless its key is taken", Describe(row), Raw(table.heap));
  while (FindDuplicate(transaction_, table.heap, {table.key_index, keys.front().key}) ==
         RowId::kNone) {
    if (InsertRow(transaction_, snapshot, table.ref(), stored.values(), keys).status ==
        WriteStatus::kDone) {
      NoteWrite(table, row.serial, row);
      return;
    }
  }
  CheckDuplicate(snapshot, table, row.key);
}

void Client::InsertBatch() {
  const Table table = Table::FromRow(OpenTable(TableLockMode::kRowExclusive).row);
  const Snapshot snapshot = transaction_.BeginCommand();
  const Range range = {.low = static_cast<uint32_t>(random_.Below(world_.workload.key_count))};
  std::set<uint32_t> taken;
  for (const FoundRow& found : Read(snapshot, table, range)) taken.insert(found.row.key);

  std::vector<Row> rows;
  std::deque<StoredRow> stored;
  std::vector<NewRow> batch;
  const uint32_t end = std::min<uint32_t>(range.low + random_.Below(40), world_.workload.key_count);
  for (uint32_t key = range.low; key < end; ++key) {
    if (taken.contains(key)) continue;
    rows.emplace_back(RandomRow()).key = key;
    stored.emplace_back(table, rows.back());
    batch.push_back({stored.back().values(), stored.back().keys()});
  }
  size_t failed = 0;
  if (InsertRows(transaction_, snapshot, table.ref(), batch, failed).status != WriteStatus::kDone) {
    CheckDuplicate(snapshot, table, rows[failed].key);
    throw DuplicateKey();
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    Trace("insert {} as {:#x} in a batch", Describe(rows[i]), Raw(batch[i].id));
    NoteWrite(table, rows[i].serial, rows[i]);
  }
}

void Client::Modify() {
  const Table table = Table::FromRow(OpenTable(TableLockMode::kRowExclusive).row);
  const Snapshot snapshot = transaction_.BeginCommand();
  const Range range = RandomRange(random_.OneIn(10) ? world_.workload.key_count : 6);
  const uint64_t kind = random_.Below(8);
  const Writes before = writes_;
  for (const FoundRow& found : Read(snapshot, table, range)) {
    Change(snapshot, table, found, [&](Row row) -> std::optional<Row> {
      if (kind < 2) return std::nullopt;
      if (kind == 2) row.key ^= 1;  // Often back to a key that it had before.
      if (kind == 3) row.key = random_.Below(world_.workload.key_count);
      if (kind == 4 || kind == 5) row.tag = (row.tag + 1) % world_.workload.tag_count;
      if (kind >= 5) ChangePayload(row);
      return row;
    });
  }
  if (random_.OneIn(4)) {
    Rows expected = world_.model.Visible(table.heap, snapshot.csn(), before);
    std::erase_if(expected, [&](const auto& row) { return !range.Contains(row.second); });
    RequireSame("a command saw its own writes", expected,
                BySerial(ScanIndex(transaction_, snapshot, table, range, [] {})));
  }
}

void Client::Change(const Snapshot& snapshot, const Table& table, const FoundRow& found,
                    FunctionRef<std::optional<Row>(const Row&)> change) {
  const WriteStatus status = Write(snapshot, table, found, Basis::kSnapshot, change(found.row));
  if (status == WriteStatus::kDone || status == WriteStatus::kDuplicateKey) return;
  Require(status == WriteStatus::kUpdated || status == WriteStatus::kDeleted, "status {} for {}",
          Raw(status), Describe(found.row));
  Settle();
  Require(world_.model.CommitOf(table.heap, found.row.serial, Csn::kMax) > snapshot.csn(),
          "status {} for the unchanged {}", Raw(status), Describe(found.row));
  FailUnlessReadCommitted();
  if (const auto newest = LockNewest(snapshot, table, found, RowLockMode::kNoKeyUpdate, true)) {
    const WriteStatus again =
        Write(snapshot, table, {found.id, *newest}, Basis::kLocked, change(*newest));
    Require(again == WriteStatus::kDone || again == WriteStatus::kDuplicateKey,
            "status {} for the locked {}", Raw(again), Describe(newest));
  }
}

WriteStatus Client::Write(const Snapshot& snapshot, const Table& table, const FoundRow& found,
                          Basis basis, const std::optional<Row>& after) {
  const StoredRow old_row(table, found.row, after);
  WriteResult result;
  if (after) {
    const StoredRow new_row(table, *after, found.row);
    const std::vector<uint16_t> changed = StoredRow::ChangedColumns(found.row, *after);
    if (changed.empty()) return WriteStatus::kDone;
    result = UpdateRow(transaction_, snapshot, table.ref(), found.id, basis,
                       {.values = new_row.values(),
                        .changed = changed,
                        .old_keys = old_row.keys(),
                        .new_keys = new_row.keys(),
                        .changes_referenced_key = after->key != found.row.key});
  } else {
    result = DeleteRow(transaction_, snapshot, table.ref(), found.id, basis, old_row.keys());
  }
  Trace("change {:#x} of heap {} from {} to {}: status {}", Raw(found.id), Raw(table.heap),
        Describe(found.row), Describe(after), Raw(result.status));
  if (result.status == WriteStatus::kDuplicateKey) CheckDuplicate(snapshot, table, after->key);
  if (result.status == WriteStatus::kDone) {
    const std::optional<Row> newest = Newest(table, found.row.serial);
    Require(newest == found.row, "a write based on {} replaced {}", Describe(found.row),
            Describe(newest));
    NoteWrite(table, found.row.serial, after);
  }
  return result.status;
}

void Client::Lock() {
  const Table table = Table::FromRow(OpenTable(TableLockMode::kRowShare).row);
  const Snapshot snapshot = transaction_.BeginCommand();
  const RowLockMode mode{static_cast<uint8_t>(random_.Below(4))};
  for (const FoundRow& found : Read(snapshot, table, RandomRange(6))) {
    const std::optional<Row> locked = LockNewest(snapshot, table, found, mode, !random_.OneIn(4));
    if (!locked) continue;
    MaybePause(8);
    const std::optional<Row> newest = Newest(table, found.row.serial);
    Require(
        mode == RowLockMode::kKeyShare ? newest && newest->key == locked->key : newest == locked,
        "{} became {} under a lock of mode {}", Describe(locked), Describe(newest), Raw(mode));
  }
}

std::optional<Row> Client::LockNewest(const Snapshot& snapshot, const Table& table,
                                      const FoundRow& found, RowLockMode mode, bool wait) {
  Arena arena;
  std::array<Value, StoredRow::kColumns> values;
  const WriteStatus status =
      LockRow(transaction_, snapshot, table.ref(), found.id, mode, wait, {.values = values}, arena);
  Trace("lock {:#x} of heap {} in mode {}: status {}", Raw(found.id), Raw(table.heap), Raw(mode),
        Raw(status));
  if (status == WriteStatus::kDone) return found.row;
  if (status == WriteStatus::kWouldBlock && !wait) return std::nullopt;
  FailUnlessReadCommitted();
  if (status == WriteStatus::kUpdated) return StoredRow::Decode(values);
  Require(status == WriteStatus::kDeleted && !Newest(table, found.row.serial),
          "status {} on locking {}", Raw(status), Describe(found.row));
  return std::nullopt;
}

// Gives a table new files, as TRUNCATE and ALTER TABLE do.
void Client::Rewrite() {
  const FoundRow entry = OpenTable(TableLockMode::kAccessExclusive);
  const Table old_table = Table::FromRow(entry.row);
  const Table new_table = CreateTable(transaction_, old_table.number);
  Trace("replace heap {} by {}", Raw(old_table.heap), Raw(new_table.heap));
  if (!random_.OneIn(4)) CopyRows(old_table, new_table);
  for (const FileId file : old_table.files()) {
    transaction_.store().DropFile(transaction_, file);
  }
  const WriteStatus status = Write(transaction_.BeginCommandAtLatest(), Table{}, entry,
                                   Basis::kSnapshot, new_table.ToRow());
  Require(status == WriteStatus::kDone, "status {} in the catalog", Raw(status));
}

void Client::CopyRows(const Table& from, const Table& to) {
  const Snapshot snapshot = transaction_.BeginCommandAtLatest();
  FoundRows rows = Read(snapshot, from, std::nullopt);
  for (auto& [id, row] : rows) {
    id = InsertRow(transaction_, snapshot, to.ref(), StoredRow(to, row).values(), {}).row;
    writes_[{to.heap, row.serial}] = row;
  }
  for (const Column column : kIndexedColumns) {
    std::set<std::pair<uint32_t, RowId>> entries;
    for (const auto& [id, row] : rows) {
      for (const uint32_t value : ValuesOf(row, column)) entries.emplace(value, id);
    }
    IndexBuilder builder(transaction_, to.IndexOn(column));
    for (const auto& [value, id] : entries) builder.Add(IndexKeyOf(value), id);
    builder.Finish();
  }
}

void Client::NoteWrite(const Table& table, uint64_t serial, const std::optional<Row>& row) {
  const std::optional<Row> before = Newest(table, serial);
  writes_[{table.heap, serial}] = row;
  if (!row || (before && before->key == row->key)) return;
  for (const auto& [other_serial, other] : world_.model.Visible(table.heap, Csn::kMax, writes_)) {
    if (other_serial != serial && other.key == row->key) {
      throw Mismatch(Describe(row) + " was given the key of " + Describe(other));
    }
  }
}

void Client::CheckDuplicate(const Snapshot& snapshot, const Table& table, uint32_t key) {
  Settle();
  const bool own = std::ranges::any_of(writes_, [&](const auto& write) {
    return write.first.first == table.heap && write.second && write.second->key == key;
  });
  Require(own || world_.model.KeyWasTaken(table.heap, key, snapshot.csn()),
          "the free key {} of heap {} was called a duplicate", key, Raw(table.heap));
}

void Client::FailUnlessReadCommitted() const {
  if (transaction_.options().isolation != Isolation::kReadCommitted) {
    throw Error(sqlstate::kSerializationFailure, "concurrent update");
  }
}

Row Client::RandomRow() {
  Row row{.serial = world_.next_serial++,
          .key = static_cast<uint32_t>(random_.Below(world_.workload.key_count)),
          .tag = static_cast<uint32_t>(random_.Below(world_.workload.tag_count))};
  ChangePayload(row);
  return row;
}

void Client::ChangePayload(Row& row) {
  constexpr std::array<uint32_t, 4> kLongest = {1, 30, 400, 2500};
  constexpr uint32_t kLongestLarge = 50'000;
  row.payload_seed = random_.Below(INT32_MAX);
  row.payload_bytes = random_.Below(random_.OneIn(world_.workload.large_payload_odds)
                                        ? kLongestLarge
                                        : kLongest[random_.Below(kLongest.size())]);
}

Range Client::RandomRange(uint32_t widest) {
  const Column column = random_.OneIn(3) ? kIndexedColumns[1 + random_.Below(2)] : Column::kKey;
  const uint32_t low = random_.Below(
      std::array{world_.workload.key_count, world_.workload.tag_count, kTermCount}[Raw(column)]);
  return {
      .column = column,
      .low = low,
      .high = low + 1 + static_cast<uint32_t>(random_.Below(column == Column::kKey ? widest : 2)),
      .backward = random_.OneIn(3)};
}

void Client::MaybePause(uint64_t odds) {
  if (!random_.OneIn(odds)) return;
  SleepFor(Duration(random_.Below(world_.workload.longest_pause.count() >> random_.Below(4))));
}

void Client::Settle() {
  const uint64_t last = world_.next_ticket;
  while (!world_.commits_under_way.empty() && *world_.commits_under_way.begin() <= last) {
    SleepFor(microseconds(100));
  }
}

std::optional<Row> Client::Newest(const Table& table, uint64_t serial) {
  Settle();
  return world_.model.Visible(table.heap, serial, Csn::kMax, writes_);
}

void Client::PrintTrace(std::string_view text) const {
  fmt::print(stderr, "{:>12} client {} xid {}: {}\n",
             MonotonicNow().time_since_epoch() / microseconds(1), pid_, Raw(transaction_.xid()),
             text);
}

}  // namespace throngdb::simulation
