#include "extensions/extensions.h"

#include "extensions/citext/citext.h"
#include "extensions/pg_stat_statements/pg_stat_statements.h"
#include "extensions/pgcrypto/pgcrypto.h"
#include "extensions/plpgsql/plpgsql.h"
#include "extensions/uuid_ossp/uuid_ossp.h"

namespace throngdb::inline extensions_layer {

std::span<const ExtensionDefinition* const> AvailableExtensions() {
  static constexpr const ExtensionDefinition* kExtensions[] = {
      &kCitextExtension,  &kPgStatStatementsExtension, &kPgcryptoExtension,
      &kPlpgsqlExtension, &kUuidOsspExtension,
  };
  return kExtensions;
}

}  // namespace throngdb::inline extensions_layer
