#pragma once

#include <string_view>

#include "binder/names/demands.h"
#include "binder/names/references.h"
#include "binder/names/table_locks.h"
#include "binder/names/text_origin.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Looks the names of tables, types, collations and operators up in the catalog.
class ObjectFinder {
 public:
  ObjectFinder(Workspace& work, const TextOrigin& origin, ReferenceList& references,
               DemandList& demands, TableLocks& locks)
      : work_(work), origin_(origin), references_(references), demands_(demands), locks_(locks) {}

  void CheckDatabase(const ast::QualifiedName& name);
  const Type* FindType(const ast::QualifiedName& name);
  SlotType ResolveType(const ast::TypeName& name);
  Oid ResolveCollationName(const ast::QualifiedName& name);
  // Likewise, but the type must be one that has collations.
  Oid CollationForType(Oid type, const ast::QualifiedName& name);
  std::string_view OperatorSymbol(const ast::QualifiedName& name);
  const Table& OpenTable(const ast::QualifiedName& name, PlanLockMode mode);

 private:
  Workspace& work_;
  const TextOrigin& origin_;
  ReferenceList& references_;
  DemandList& demands_;
  TableLocks& locks_;
};

}  // namespace throngdb::binder
