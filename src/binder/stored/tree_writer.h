// Turns what the binder gave into the form that the catalog keeps.
//
// What has a definition of its own is only named, and is filled in again by the reader: a view, the
// constraints of a domain, a routine's defaults, and the columns of a whole row.
#pragma once

#include "binder/tree/workspace.h"
#include "catalog/object.h"

namespace throngdb::binder {

// These leave `references` to the caller.
StoredSql StoreQuery(const Workspace& work, Query& query);
// `domain_value` is the slot that VALUE reads, if any.
StoredSql StoreExpression(const Workspace& work, Expr& expression, Slot domain_value);

}  // namespace throngdb::binder
