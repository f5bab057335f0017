// What is stored that a new version of ICU or of Unicode, or a mended function, can make wrong.
#pragma once

#include "catalog/table.h"

namespace throngdb::inline commands_layer {
class CommandContext;
}  // namespace throngdb::inline commands_layer

namespace throngdb::ddl {

// Whether the database's `text_rules` are not the current ones, and a row's keys or its place among
// the partitions can depend on them. True if in doubt.
bool HasStaleKeys(CommandContext& session, const Index& index);
bool HasStaleBounds(CommandContext& session, const Table& partitioned);

}  // namespace throngdb::ddl
