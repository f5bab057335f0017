// Its view and its function read the sessions' counters, and are in every database with the other
// statistics. Creating it only tells monitoring tools that they are there.
#include "extensions/pg_stat_statements/pg_stat_statements.h"

namespace throngdb::inline extensions_layer {

constinit const ExtensionDefinition kPgStatStatementsExtension = {
    .name = "pg_stat_statements",
    .version = "1.10",
    .comment = "track planning and execution statistics of all SQL statements executed",
    .trusted = false,
};

}  // namespace throngdb::inline extensions_layer
