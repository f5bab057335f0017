// Binds the SQL that format 1 stored as text.
#pragma once

#include <vector>

#include "catalog/catalog_view.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// The objects of the view's database that have any.
std::vector<Oid> ObjectsWithStoredText(const CatalogView& catalog);

// Whether a call in the index's text has been going to another overload than the one it was made
// with, or may have. Its entries are then a mix of both.
bool MayHaveMixedEntries(const CatalogView& catalog, const Index& index);

// Gives the object trees in place of its texts. Throws if one no longer binds.
void BindStoredText(CommandContext& session, Oid object);

}  // namespace throngdb::ddl
