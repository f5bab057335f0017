#pragma once

#include <string>
#include <string_view>

namespace throngdb::ddl {

// A salted SCRAM-SHA-256 verifier in pg_authid's form. Text that already is a verifier, as in a
// dump, stays as it is. Parks the fiber while it hashes.
std::string MakePasswordVerifier(std::string_view password);

}  // namespace throngdb::ddl
