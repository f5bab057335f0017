#pragma once

#include "session/instance.h"

namespace throngdb::inline session_layer {

// Binds what a folder of format 1 has as SQL text, before any client is served. Each database is
// one transaction, and is told by its texts, so after a crash it is simply done again.
void UpgradeStoredSql(Instance& instance);

// Rebuilds the indexes whose keys another version of ICU made, before any client is served. Each
// database is one transaction, which also records the new version. In a database of format 1, it
// also gives stored regproc values their fixed oids.
void AdoptTextRules(Instance& instance);

}  // namespace throngdb::inline session_layer
