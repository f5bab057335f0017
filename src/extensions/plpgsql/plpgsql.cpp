// The language is part of the server. This is the row in pg_extension that tools expect of it.
#include "extensions/plpgsql/plpgsql.h"

namespace throngdb::inline extensions_layer {

constinit const ExtensionDefinition kPlpgsqlExtension = {
    .name = "plpgsql",
    .version = "1.0",
    .comment = "PL/pgSQL procedural language",
    .preinstalled_as = 13500,
};

}  // namespace throngdb::inline extensions_layer
