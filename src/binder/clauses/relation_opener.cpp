#include "binder/clauses/relation_opener.h"

#include <algorithm>

#include "base/override.h"
#include "catalog/access.h"

namespace throngdb::binder {

Source* RelationOpener::NewRelationSource(const Table& table) {
  demands_.AddDemand({&table, demands_.asker(), privilege::kSelect, Demand::kAnyColumn});
  Source* source = table.is_view() ? BindView(table) : sources_.NewTableSource(table);
  source->asker = demands_.asker();
  if (!table.is_view()) tables_.NoteScan(*source);
  return source;
}

Source* RelationOpener::BindView(const Table& table) {
  const Override asker = demands_.Within(table);
  if (std::ranges::find(open_views_, table.oid) != open_views_.end()) {
    throw Error(sqlstate::kInvalidObjectDefinition,
                R"(infinite recursion detected in rules for relation "{}")", table.name);
  }
  open_views_.push_back(table.oid);
  Source* view = sources_.NewSubquerySource(definitions_.BindStoredQuery(table.query), table.name);
  open_views_.pop_back();
  view->row.table = &table;
  view->query->is_barrier = table.HasFlag("security_barrier");
  for (size_t i = 0; i < table.columns.size(); ++i) view->columns[i].name = table.columns[i].name;
  return view;
}

}  // namespace throngdb::binder
