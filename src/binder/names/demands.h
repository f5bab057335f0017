#pragma once

#include <set>

#include "base/override.h"
#include "binder/names/text_origin.h"
#include "binder/options.h"
#include "binder/tree/workspace.h"
#include "parser/ast_query.h"

namespace throngdb::binder {

// Notes the privileges that a statement needs. They are tested when it runs.
class DemandList {
 public:
  DemandList(Workspace& work, const BindOptions& options, const TextOrigin& origin)
      : work_(work), options_(options), origin_(origin) {}

  void AddDemand(const Demand& demand);
  void DemandOn(const Source& source, uint32_t privileges, int column = Demand::kWholeObject);
  void DemandUsage(const Object& object, const ast::QualifiedName& name);

  // Whose privileges apply, as in Demand::role.
  Oid asker() const { return asker_; }
  [[nodiscard]] Override<Oid> Within(const Table& view) {
    return {asker_, view.HasFlag("security_invoker") ? 0 : view.owner};
  }

 private:
  Workspace& work_;
  const BindOptions& options_;
  const TextOrigin& origin_;
  Oid asker_ = 0;
  std::set<Demand> demanded_;
};

}  // namespace throngdb::binder
