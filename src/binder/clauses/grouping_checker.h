#pragma once

#include "binder/names/references.h"
#include "binder/names/scopes.h"
#include "binder/names/text_origin.h"
#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Enforces that a grouped query shows only what is grouped or aggregated.
class GroupingChecker {
 public:
  GroupingChecker(Workspace& work, const TextOrigin& origin, ReferenceList& references,
                  Scopes& scopes)
      : work_(work), origin_(origin), references_(references), scopes_(scopes) {}

  void CheckGrouping(const Query& query);

 private:
  bool IsDeterminedByGroup(const Query& query, const Source& source);
  void CheckGrouped(const Query& query, Expr* expr, bool in_subquery);

  Workspace& work_;
  const TextOrigin& origin_;
  ReferenceList& references_;
  Scopes& scopes_;
};

}  // namespace throngdb::binder
