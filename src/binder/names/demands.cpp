#include "binder/names/demands.h"

#include "catalog/access.h"

namespace throngdb::binder {

void DemandList::AddDemand(const Demand& demand) {
  if (!options_.internal && demanded_.insert(demand).second)
    work_.statement().demands.push_back(demand);
}

void DemandList::DemandOn(const Source& source, uint32_t privileges, int column) {
  if (source.asker) AddDemand({source.row.table, *source.asker, privileges, column});
}

// Looking the name up has tested this role, but other roles share the plan.
void DemandList::DemandUsage(const Object& object, const ast::QualifiedName& name) {
  if (origin_.is_stored() || name.schema.empty() ||
      object.schema == origin_.search_path().temporary)
    return;
  AddDemand({work_.catalog().FindObject(object.schema), 0, privilege::kUsage});
}

}  // namespace throngdb::binder
