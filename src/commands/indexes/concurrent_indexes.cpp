#include "commands/indexes/concurrent_indexes.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "commands/indexes/index_build.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/tables/table_data.h"
#include "executor/row_evaluator.h"
#include "table/cursor.h"
#include "table/table_store.h"
#include "transaction/locks/locker.h"

namespace throngdb::ddl {
namespace {

constexpr std::chrono::milliseconds kFirstPause{10};
constexpr std::chrono::milliseconds kLongestPause{500};

// Keeps other DDL off a table through several transactions.
class SchemaFreeze {
 public:
  SchemaFreeze(CommandContext& session, Oid table)
      : session_(session),
        locker_(session.transaction().locker()),
        tag_{LockKind::kRelation, session.catalog().database(), table} {
    locker_.Lock(tag_, TableLockMode::kShareUpdateExclusive, LockScope::kSession);
  }
  SchemaFreeze(const SchemaFreeze&) = delete;
  SchemaFreeze& operator=(const SchemaFreeze&) = delete;
  ~SchemaFreeze() { locker_.UnlockSession(tag_, TableLockMode::kShareUpdateExclusive); }

  void WaitForHolders(TableLockMode mode) const { locker_.WaitForHolders(tag_, mode); }

  // All writers must start, or stop, maintaining an index at the same moment: one that did not know
  // of it would leave another's entry stale. So they are locked out until the commit, but never
  // kept queueing for long behind a slow transaction.
  void PauseWriters() const {
    for (Duration patience = kFirstPause;;
         patience = std::min<Duration>(patience * 2, kLongestPause)) {
      WaitForHolders(TableLockMode::kShare);
      if (TryToLockWithin(patience)) break;
    }
    session_.catalog_session().Refresh();
  }

 private:
  bool TryToLockWithin(Duration patience) const {
    const Duration usual = std::exchange(locker_.lock_timeout, patience);
    try {
      locker_.Lock(tag_, TableLockMode::kShare);
    } catch (const Error& error) {
      locker_.lock_timeout = usual;
      if (error.Is(sqlstate::kLockNotAvailable)) return false;
      throw;
    }
    locker_.lock_timeout = usual;
    return true;
  }

  CommandContext& session_;
  Locker& locker_;
  LockTag tag_;
};

class BackfillWitness final : public KeyWitness {
 public:
  BackfillWitness(CommandContext& session, const Table& table, const Index& index)
      : transaction_(session.transaction()), table_(table), keys_(session, table, index) {}

  bool Confirms(RowId row, const IndexKey& key) override {
    Arena arena;
    const std::span<Value> values = arena.NewArray<Value>(table_.columns.size());
    return FetchRow(transaction_, transaction_.BeginCommandAtLatest(), TableRefOf(table_, arena),
                    row, {values, keys_.wanted_columns()}, arena) &&
           keys_.Compute(values) && keys_.HasKey(key.key);
  }

 private:
  Transaction& transaction_;
  const Table& table_;
  IndexKeyMaker keys_;
};

// Adds the entries of rows that are older than the index. Each row is locked for that moment, so
// that its entry is for its newest version and the row's next writer knows to retire it.
void Backfill(CommandContext& session, const Table& table, const Index& index) {
  Transaction& transaction = session.transaction();
  const Snapshot snapshot = transaction.BeginCommandAtLatest();
  const Maintenance maintenance(session, table.owner);
  IndexKeyMaker keys(session, table, index);
  BackfillWitness witness(session, table, index);
  Arena arena;
  Arena row_arena;
  const TableRef heap = TableRefOf(table, arena);
  std::vector<Value> values(table.columns.size());
  const RowTarget target{values, keys.wanted_columns()};
  HeapScan scan(transaction, snapshot, heap, target, arena);
  const Savepoint unlocked = transaction.TakeSavepoint();
  while (scan.Next()) {
    const WriteStatus status = LockRow(transaction, snapshot, heap, scan.row(), RowLockMode::kShare,
                                       /*wait=*/true, target, row_arena);
    if (status != WriteStatus::kDeleted && keys.Compute(values)) {
      keys.ForEachKey([&](std::string_view bytes) {
        const IndexKey key{
            .index = index.file,
            .key = bytes,
            .uniqueness = keys.must_be_unique() ? Uniqueness::kEnforce : Uniqueness::kNone,
            .witness = &witness};
        if (AddIndexEntry(transaction, heap, scan.row(), key).status == WriteStatus::kDuplicateKey)
          throw DuplicateInBuild(session, table, index, keys);
      });
    }
    transaction.RollbackTo(unlocked);
    row_arena.Reset();
  }
}

// The same keys under another name, with no part in a constraint.
Index Detached(Index index, std::string name) {
  index.name = std::move(name);
  index.constraint = 0;
  index.parent = 0;
  index.primary = false;
  index.clustered = false;
  index.replica_identity = false;
  return index;
}

// `fresh` takes the name and the constraints of `old`.
void HandOver(CommandContext& session, const Index& old, Oid fresh) {
  CatalogSession& catalog = session.catalog_session();
  std::vector<const Object*> users = catalog.view().Dependents(old.oid);
  if (old.constraint != 0) users.push_back(catalog.view().FindObject(old.constraint));
  for (const Object* user : users) {
    if (user->kind != ObjectKind::kConstraint) {
      throw Unsupported("REINDEX CONCURRENTLY of an index that an expression names");
    }
    catalog.Alter<Constraint>(user->oid, [&](Constraint& edited) { edited.index = fresh; });
  }
  const std::string aside = ChooseRelationName(session, old.schema, old.name, {}, "ccold");
  catalog.Alter<Index>(old.oid, [&](Index& edited) { edited = Detached(edited, aside); });
  catalog.Alter<Index>(fresh, [&](Index& edited) {
    Index heir = old;
    heir.oid = fresh;
    heir.file = edited.file;
    heir.usable_from = edited.usable_from;
    heir.ready = true;
    heir.valid = true;
    edited = std::move(heir);
  });
}

}  // namespace

Oid BuildIndexConcurrently(CommandContext& session, Index index) {
  const SchemaFreeze freeze(session, index.table);
  CatalogSession& catalog = session.catalog_session();
  Transaction& transaction = session.transaction();
  freeze.PauseWriters();
  index.ready = true;
  index.valid = false;
  index.usable_from = Csn::kNone;
  index.file = NewFile(session, FileKind::kIndex,
                       catalog.view().Get<Table>(index.table).persistence, index.tablespace);
  transaction.store().SetIndexIncomplete(index.file, true);
  const Oid oid = catalog.Create(std::move(index)).oid;
  session.block().CommitAndBegin();

  transaction.SetOptions({.isolation = Isolation::kReadCommitted});
  const auto& empty = catalog.Refresh().Get<Index>(oid);
  const Savepoint start = transaction.TakeSavepoint();
  try {
    Backfill(session, catalog.view().Get<Table>(empty.table), empty);
  } catch (const Error& error) {
    if (!IsFaultOfRow(error)) throw;
    // Otherwise the failed index would go on refusing rows like those that the table has.
    transaction.RollbackTo(start);
    freeze.PauseWriters();
    catalog.Alter<Index>(oid, [](Index& edited) { edited.ready = false; });
    session.block().CommitAndBegin();
    throw;
  }
  transaction.store().SetIndexIncomplete(empty.file, false);
  catalog.Alter<Index>(oid, [&](Index& edited) {
    edited.valid = true;
    edited.usable_from = transaction.BeginCommandAtLatest().csn();
  });
  session.block().CommitAndBegin();
  return oid;
}

void DropIndexConcurrently(CommandContext& session, const Index& index) {
  const Oid oid = index.oid;
  const SchemaFreeze freeze(session, index.table);
  session.catalog_session().Alter<Index>(oid, [](Index& edited) { edited.valid = false; });
  session.block().CommitAndBegin();

  freeze.WaitForHolders(TableLockMode::kAccessExclusive);  // Their plans may still read it.
  freeze.PauseWriters();
  session.catalog_session().Drop(oid);
  session.block().CommitAndBegin();
}

void ReindexConcurrently(CommandContext& session, Oid table, Oid index) {
  const SchemaFreeze freeze(session, table);
  CatalogSession& catalog = session.catalog_session();
  const auto indexes = catalog.view().Get<Table>(table).indexes;
  for (const auto& old : indexes) {
    if (index != 0 ? old->oid != index : !old->valid) continue;
    if (old->deferrable) throw Unsupported("REINDEX CONCURRENTLY of a deferrable constraint");
    Index twin = Detached(*old, ChooseRelationName(session, old->schema, old->name, {}, "ccnew"));
    twin.oid = 0;
    const Oid fresh = BuildIndexConcurrently(session, std::move(twin));
    HandOver(session, catalog.Refresh().Get<Index>(old->oid), fresh);
    DropIndexConcurrently(session, catalog.view().Get<Index>(old->oid));
  }
}

}  // namespace throngdb::ddl
