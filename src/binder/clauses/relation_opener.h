#pragma once

#include <vector>

#include "binder/names/demands.h"
#include "binder/names/source_maker.h"
#include "binder/nesting.h"
#include "binder/stored/table_definitions.h"

namespace throngdb::binder {

// Makes a FROM item of a table, or of a view with its query.
class RelationOpener {
 public:
  RelationOpener(NestedDefinitions& definitions, DemandList& demands, SourceMaker& sources,
                 TableDefinitions& tables)
      : definitions_(definitions), demands_(demands), sources_(sources), tables_(tables) {}

  Source* NewRelationSource(const Table& table);
  Source* BindView(const Table& table);

 private:
  NestedDefinitions& definitions_;
  DemandList& demands_;
  SourceMaker& sources_;
  TableDefinitions& tables_;
  std::vector<Oid> open_views_;
};

}  // namespace throngdb::binder
