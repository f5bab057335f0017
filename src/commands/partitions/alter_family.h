// What ALTER TABLE must keep alike in a partitioned table and its partitions.
#pragma once

#include "catalog/catalog_view.h"
#include "catalog/table.h"
#include "parser/ast_ddl.h"

namespace throngdb::ddl {

// Throws if the action would make a partition differ from its parent. `only` is the keyword.
void CheckAgainstFamily(const CatalogView& catalog, const Table& table,
                        const ast::AlterAction& action, bool only);

// Whether the action on a partitioned table is repeated on this partition.
bool IsRepeatedOn(const ast::AlterAction& action, bool only);

}  // namespace throngdb::ddl
