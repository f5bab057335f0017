#pragma once

#include <vector>

#include "catalog/object.h"

namespace throngdb::inline catalog_layer {

class ExtensionSet;

// What a fresh data folder stores: the superuser, the built-in tablespaces and three databases.
std::vector<ObjectPtr> InitialObjects(const Locale& locale, const ExtensionSet& extensions);

// pg_catalog and information_schema, which every database shares and which are never stored.
std::vector<ObjectPtr> SystemSchemas();

// The predefined roles that older data folders lack. They are stored only once they are altered.
void AddLaterRoles(std::vector<ObjectPtr>& stored);

}  // namespace throngdb::inline catalog_layer
