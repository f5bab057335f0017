#pragma once

#include "binder/names/demands.h"
#include "binder/names/scopes.h"
#include "binder/names/table_locks.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Binds FOR UPDATE and its kin.
class RowLocker {
 public:
  RowLocker(Workspace& work, DemandList& demands, TableLocks& locks, Scopes& scopes)
      : work_(work), demands_(demands), locks_(locks), scopes_(scopes) {}

  void LockSource(Source& source, RowLocking locking);
  void BindLocking(const ast::Locking& syntax);

 private:
  Workspace& work_;
  DemandList& demands_;
  TableLocks& locks_;
  Scopes& scopes_;
};

}  // namespace throngdb::binder
