#include "extensions/pgcrypto/pgcrypto.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <string>

#include "base/bytes.h"
#include "types/core/support.h"
#include "types/strings/digest.h"

namespace throngdb::inline extensions_layer {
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

Value PlainDigest(const Call& call) {
  return call.Copy(builtin::DigestOf(DigestNamed(call.Bytes(1)), {call.Bytes(0)}));
}

Value KeyedDigest(const Call& call) {
  return call.Copy(builtin::HmacOf(DigestNamed(call.Bytes(2)), call.Bytes(1), call.Bytes(0)));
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

constexpr ExtensionFunction kCryptoFunctions[] = {
    {"digest", {"digest(text|bytea, text) bytea", PlainDigest}},
    {"hmac_text", {"hmac(text, text, text) bytea", KeyedDigest}},
    {"hmac_bytea", {"hmac(bytea, bytea, text) bytea", KeyedDigest}},
    {"random_bytes", {"gen_random_bytes(int4) bytea volatile", GenerateRandomBytes}},
    {"random_uuid", {"gen_random_uuid() uuid volatile", builtin::RandomUuid}},
};

}  // namespace

constinit const ExtensionDefinition kPgcryptoExtension = {
    .name = "pgcrypto",
    .version = "1.3",
    .comment = "cryptographic functions",
    .functions = kCryptoFunctions,
    .unsupported_functions = "crypt gen_salt pgp_* encrypt* decrypt* armor dearmor ",
};

}  // namespace throngdb::inline extensions_layer
