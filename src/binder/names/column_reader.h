#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "binder/names/demands.h"
#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Makes the expressions that read a column, a whole row or a field, and notes what that takes.
class ColumnReader {
 public:
  ColumnReader(Workspace& work, ReferenceList& references, DemandList& demands, Scopes& scopes)
      : work_(work), references_(references), demands_(demands), scopes_(scopes) {}

  Expr* ReadColumn(Source& source, size_t column, int offset);
  Expr* FindSystemColumn(Source& source, std::string_view name, int offset);
  Expr* FindColumn(Source& source, std::string_view name, int offset);
  Expr* FindUnqualified(std::string_view name, int offset, bool local_only);
  Expr* WholeRow(Source& source, int offset);
  // True unless an outer join has put nulls in place of its row.
  Expr* IsPresent(Source& source);
  std::optional<std::vector<Field>> FieldsOf(Expr* composite);
  Expr* MakeField(Expr* composite, const Field& field, int index);

 private:
  Expr* NullUnlessPresent(Source& source, Expr* value);

  Workspace& work_;
  ReferenceList& references_;
  DemandList& demands_;
  Scopes& scopes_;
};

}  // namespace throngdb::binder
