// Notes the privileges that a statement needs. They are tested when it runs.
#include <algorithm>

#include "binder/clauses/binder.h"
#include "catalog/access.h"

namespace throngdb::planning {

void Binder::Demands(const Demand& demand) {
  if (!options_.internal && demanded_.insert(demand).second) work_.plan().demands.push_back(demand);
}

void Binder::DemandOn(const Source& source, uint32_t privileges, int column) {
  if (source.asker) Demands({source.row.table, *source.asker, privileges, column});
}

// Looking the name up has tested this role, but other roles share the plan.
void Binder::DemandUsage(const Object& object, const ast::QualifiedName& name) {
  if (stored_ || name.schema.empty() || object.schema == search_path().temporary) return;
  Demands({work_.catalog().FindObject(object.schema), 0, privilege::kUsage});
}

// `table_column` is a position in the table under all views, or one of Demand's constants.
void Binder::DemandWrite(const WriteTarget& target, uint32_t privileges, int table_column) {
  const auto demand = [&](const Source& source, const std::vector<int>& columns) {
    DemandOn(source, privileges,
             table_column < 0
                 ? table_column
                 : static_cast<int>(std::ranges::find(columns, table_column) - columns.begin()));
  };
  demand(*target.named, target.table_columns);
  for (const auto& [source, columns] : target.below) demand(*source, columns);
}

Oid Binder::AskerWithin(const Table& view) {
  return view.HasFlag("security_invoker") ? 0 : view.owner;
}

}  // namespace throngdb::planning
