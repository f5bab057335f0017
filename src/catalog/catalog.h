#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/ids.h"
#include "catalog/catalog_view.h"
#include "catalog/object.h"
#include "runtime/sync/latch.h"
#include "table/forward.h"

namespace throngdb::inline catalog_layer {

class CatalogSession;

// The definitions of everything in one data folder, as a chain of immutable versions.
//
// Any worker may call, on a fiber. Sessions go through a CatalogSession, which touches nothing here
// but `version` while no DDL commits.
class Catalog {
 public:
  // Loads the catalog, or creates it in a fresh store. `system_objects` are the computed relations
  // of pg_catalog and information_schema: they are never stored, and have `database` 0. The
  // first databases of a fresh store get `first_locale`. `extensions` must outlive every view.
  Catalog(TableStore& store, const ExtensionSet& extensions,
          std::span<const ObjectPtr> system_objects, const Locale& first_locale);
  ~Catalog();

  // Records the exact positions of sequences, so that a clean restart skips no values. Call it
  // after the last session has ended and before the store closes.
  void Close();

  // Of the newest committed version.
  uint64_t version() const { return version_.load(std::memory_order_seq_cst); }

  // With `database` 0, the view has only roles, databases, tablespaces and system objects.
  CatalogView Newest(Oid database) const;

  Oid AllocateOid();

  // Makes a change on the server's own behalf, and waits until it is durable.
  void Change(FunctionRef<void(CatalogSession&)> change);

  // The process ids of the sessions that are connected to a database.
  std::vector<int32_t> SessionsIn(Oid database) const;

  TableStore& store() const { return store_; }

 private:
  friend class CatalogSession;

  void Bootstrap(Transaction& transaction, const Locale& locale, const ExtensionSet& extensions);
  std::vector<ObjectPtr> Load(Transaction& transaction);
  RowId RowOf(Oid database, Oid oid) const;
  std::shared_ptr<const CatalogVersion> newest() const;
  uint64_t NextVersionNumber() { return ++last_version_number_; }

  // On a cache line of its own, since every statement reads it.
  alignas(64) std::atomic<uint64_t> version_ = 0;
  alignas(64) std::atomic<uint64_t> last_version_number_ = 0;
  std::atomic<Oid> next_oid_ = kFirstUserOid;
  TableStore& store_;
  mutable Latch latch_;  // Guards what follows.
  std::shared_ptr<const CatalogVersion> newest_;
  std::map<std::pair<Oid, Oid>, RowId> rows_;  // Where each object is stored, by database and oid.
  std::unordered_map<int32_t, Oid> database_of_session_;
};

}  // namespace throngdb::inline catalog_layer
