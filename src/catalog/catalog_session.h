#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/downcast.h"
#include "base/function_ref.h"
#include "catalog/catalog.h"
#include "catalog/catalog_view.h"
#include "table/transaction.h"
#include "transaction/locks/modes.h"

namespace throngdb::inline catalog_layer {

// One session's window on the catalog: the newest committed version that it has looked at, with its
// own transaction's DDL on top.
//
// Use it from the session's fiber. A statement binds against `view()`, locks its relations, calls
// Refresh, and binds again if `view().version()` has changed. Objects that any view returned during
// a transaction stay alive until EndTransaction.
class CatalogSession final : private CommitObserver {
 public:
  CatalogSession(Catalog& catalog, Transaction& transaction, int32_t pid);
  CatalogSession(const CatalogSession&) = delete;
  CatalogSession& operator=(const CatalogSession&) = delete;
  ~CatalogSession();

  // Enters a database, which then cannot be dropped. Call it once, outside a transaction.
  // The server itself may enter one that allows no connections.
  void Connect(std::string_view database_name, bool is_server = false);

  const CatalogView& view() const { return view_; }

  // Catches up with committed DDL. One load of a read-mostly word if there was none.
  const CatalogView& Refresh() {
    if (catalog_.version() != base_version_) Rebase();
    return view_;
  }

  // Locks a relation until the transaction ends. False if it would have to wait and may not.
  bool LockRelation(Oid relation, TableLockMode mode, bool wait = true);

  // The session calls these along with the Transaction's methods. BeforeCommit writes the changes,
  // and may throw. EndTransaction follows both Commit and Rollback.
  size_t TakeSavepoint() const { return changes_.size(); }
  void RollbackTo(size_t savepoint);
  void BeforeCommit() {
    if (!changes_.empty()) WriteChanges();
  }
  void EndTransaction() {
    if (!changes_.empty() || !superseded_.empty()) Forget();
  }

  // The session's pg_temp_N, or 0 while it has none.
  Oid temporary_schema() const;
  Oid EnsureTemporarySchema();

  // Waits for other transactions that create or drop the same name, and returns what has it now.
  const Object* ClaimName(ObjectKind kind, Oid schema, std::string_view name);

  // Locks any object, an index or a constraint by way of what it belongs to, and returns its newest
  // definition, or null if it is gone by then. Whoever drops or renames an object takes
  // kAccessExclusive. Create and Alter take kAccessShare on all that an object comes to need.
  const Object* LockObject(Oid oid, TableLockMode mode);

  // Adds an object, whose name has been claimed. Gives it an oid if it has none, and a database.
  template <typename T>
  const T& Create(T object) {
    return Downcast<T>(Add(std::make_shared<T>(std::move(object))));
  }

  // Waits for other transactions that change this object, then replaces its newest definition with
  // an edited copy.
  template <typename T>
  const T& Alter(Oid oid, FunctionRef<void(T&)> edit) {
    return Downcast<T>(AlterObject(oid, [&](Object& object) { edit(Downcast<T>(object)); }));
  }

  // Removes an object and its file, but not what depends on it.
  void Drop(Oid oid);

  // For CREATE and DROP DATABASE, whose locks keep everyone out of the other database.
  void CreateIn(Oid database, const std::shared_ptr<Object>& object);
  void DropAllIn(Oid database);
  // Runs `work` as if the session were connected to the other database.
  void Within(Oid database, FunctionRef<void()> work);

  // Whether this transaction made the table's file.
  bool HasUncommittedFile(const Table& table) const;

  Catalog& catalog() const { return catalog_; }
  Transaction& transaction() const { return transaction_; }

 private:
  struct Change {
    void ApplyTo(CatalogVersion& version) const;

    Oid database = 0;
    Oid oid = 0;
    ObjectPtr object;  // Null for a drop.
  };

  const Object& Add(const std::shared_ptr<Object>& object);
  const Object& AlterObject(Oid oid, FunctionRef<void(Object&)> edit);
  const Object& LockDefinition(Oid oid);
  void LockWhatIsNeeded(const Object& object, const Object* old);
  void Record(Change change);
  void DateNewFiles(CatalogVersion& version, const CatalogVersion& before, Csn csn) const;
  void Remove(const Object& object);
  void Rebase();
  void Show(std::shared_ptr<const CatalogVersion> contents);
  void WriteChanges();
  void DeleteUnusedCounters(const Snapshot& snapshot);
  void Committed(Csn csn) noexcept override;
  void Forget();

  Catalog& catalog_;
  Transaction& transaction_;
  uint64_t base_version_ = 0;
  CatalogView view_;
  std::vector<Change> changes_;
  std::vector<CatalogView> superseded_;
  std::vector<std::pair<std::pair<Oid, Oid>, RowId>> written_rows_;  // kNone if deleted.
  int32_t pid_;
  Oid database_ = 0;
  Oid temporary_schema_ = 0;
};

}  // namespace throngdb::inline catalog_layer
