#include "types/extensions.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <vector>

#include "base/bytes.h"
#include "types/support.h"

namespace throngdb {
namespace {

const EVP_MD* DigestNamed(std::string_view written) {
  constexpr std::string_view kNames[] = {"md5", "sha1", "sha224", "sha256", "sha384", "sha512"};
  const std::string name = builtin::Lowercase(written);
  const EVP_MD* digest =
      std::ranges::count(kNames, name) > 0 ? EVP_get_digestbyname(name.c_str()) : nullptr;
  if (digest != nullptr) return digest;
  throw Error(sqlstate::kInvalidParameterValue, "Cannot use \"{}\": No such hash algorithm",
              written);
}

Value Digested(const Call& call, FunctionRef<bool(unsigned char*, unsigned*)> compute) {
  unsigned char bytes[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  if (!compute(bytes, &size)) throw Error(sqlstate::kSystemError, "could not compute a digest");
  return call.Copy(BytesOf(bytes).substr(0, size));
}

Value PlainDigest(const Call& call) {
  return Digested(call, [&](unsigned char* out, unsigned* size) {
    return EVP_Digest(call.Bytes(0).data(), call.Bytes(0).size(), out, size,
                      DigestNamed(call.Bytes(1)), nullptr) == 1;
  });
}

Value KeyedDigest(const Call& call) {
  const std::string key(call.Bytes(1));
  return Digested(call, [&](unsigned char* out, unsigned* size) {
    return HMAC(DigestNamed(call.Bytes(2)), key.data(), static_cast<int>(key.size()),
                reinterpret_cast<const unsigned char*>(call.Bytes(0).data()), call.Bytes(0).size(),
                out, size) != nullptr;
  });
}

Value GenerateRandomBytes(const Call& call) {
  constexpr int64_t kMostBytes = 1024;
  const int64_t count = call.Int(0);
  if (count < 1 || count > kMostBytes) throw Error(SqlState{"39000"}, "Length not in range");
  unsigned char bytes[kMostBytes];
  if (RAND_bytes(bytes, static_cast<int>(count)) != 1)
    throw Error(sqlstate::kSystemError, "could not generate random values");
  return call.Copy(BytesOf(bytes).substr(0, count));
}

constexpr ExtensionDefinition kExtensions[] = {
    {"citext", "1.6", "data type for case-insensitive character strings"},
    {"pg_stat_statements", "1.10",
     "track planning and execution statistics of all SQL statements executed", false},
    {"pgcrypto", "1.3", "cryptographic functions"},
    {"plpgsql", "1.0", "PL/pgSQL procedural language"},
    {"uuid-ossp", "1.1", "generate universally unique identifiers (UUIDs)"},
};

constexpr ExtensionFunction kCryptoMembers[] = {
    {"pgcrypto", "digest", {"digest(text|bytea, text) bytea", PlainDigest}},
    {"pgcrypto", "hmac_text", {"hmac(text, text, text) bytea", KeyedDigest}},
    {"pgcrypto", "hmac_bytea", {"hmac(bytea, bytea, text) bytea", KeyedDigest}},
    {"pgcrypto", "random_bytes", {"gen_random_bytes(int4) bytea volatile", GenerateRandomBytes}},
    {"pgcrypto", "random_uuid", {"gen_random_uuid() uuid volatile", builtin::RandomUuid}},

};

}  // namespace

std::span<const ExtensionDefinition> AvailableExtensions() { return kExtensions; }

std::span<const ExtensionFunction> ExtensionFunctions() {
  static const std::vector<ExtensionFunction> all = [] {
    std::vector<ExtensionFunction> members(std::begin(kCryptoMembers), std::end(kCryptoMembers));
    members.insert(members.end(), UuidMembers().begin(), UuidMembers().end());
    return members;
  }();
  return all;
}

}  // namespace throngdb
