// What the binder is given by whoever calls it.
#pragma once

#include "binder/tree/statement.h"
#include "catalog/catalog_view.h"
#include "types/forward.h"

namespace throngdb::inline binder_layer {

// These are methods, not data, since each answer may change while a lock is waited for.
class BindHost {
 public:
  virtual ~BindHost() = default;

  virtual const CatalogView& catalog() = 0;
  virtual const SearchPath& search_path() = 0;
  // Its types must be those of catalog(). The binder lends it an arena of its own.
  virtual Context& context() = 0;
  // Locks a stored table or a view until the transaction ends. It may wait, and may move catalog()
  // to a newer version, in which case binding starts again.
  virtual void LockTable(const Table& table, PlanLockMode mode) = 0;
};

}  // namespace throngdb::inline binder_layer
