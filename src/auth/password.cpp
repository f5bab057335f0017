#include "auth/password.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <unicode/unistr.h>
#include <unicode/usprep.h>

#include <vector>

#include "base/error.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline auth_layer {
namespace {

constexpr std::string_view kScramPrefix = "SCRAM-SHA-256$";

void ExpectSuccess(bool succeeded) {
  if (!succeeded) throw Error(sqlstate::kInternalError, "OpenSSL could not compute a digest");
}

const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* Unsigned(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

std::string Digest(const EVP_MD* method, std::string_view bytes) {
  std::string digest(EVP_MD_get_size(method), '\0');
  ExpectSuccess(
      EVP_Digest(bytes.data(), bytes.size(), Unsigned(digest), nullptr, method, nullptr) == 1);
  return digest;
}

// RFC 4013. As clients do, a password that it refuses is taken as it is.
std::string SaslPrepared(std::string_view password) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUStringPrepProfilePointer profile(
      usprep_openByType(USPREP_RFC4013_SASLPREP, &status));
  const auto source =
      icu::UnicodeString::fromUTF8({password.data(), static_cast<int32_t>(password.size())});
  constexpr int kLargestExpansion = 18;
  std::u16string prepared(size_t{kLargestExpansion} * source.length(), u'\0');
  const int32_t length =
      usprep_prepare(profile.getAlias(), source.getBuffer(), source.length(), prepared.data(),
                     static_cast<int32_t>(prepared.size()), USPREP_DEFAULT, nullptr, &status);
  if (U_FAILURE(status) != 0 || length == 0) return std::string(password);
  std::string text;
  return icu::UnicodeString(prepared.data(), length).toUTF8String(text);
}

void DeriveKeys(std::string_view password, ScramSecret& secret) {
  constexpr size_t kLongestPreparedBytes = 1 << 16;
  RunBlocking([&] {
    const std::string prepared =
        password.size() <= kLongestPreparedBytes ? SaslPrepared(password) : std::string(password);
    std::string salted(SHA256_DIGEST_LENGTH, '\0');
    ExpectSuccess(PKCS5_PBKDF2_HMAC(prepared.data(), static_cast<int>(prepared.size()),
                                    Unsigned(secret.salt), static_cast<int>(secret.salt.size()),
                                    secret.iterations, EVP_sha256(),
                                    static_cast<int>(salted.size()), Unsigned(salted)) == 1);
    secret.stored_key = Sha256(HmacSha256(salted, "Client Key"));
    secret.server_key = HmacSha256(salted, "Server Key");
  });
}

}  // namespace

std::optional<ScramSecret> ScramSecret::Parse(std::string_view verifier) {
  constexpr int kMostIterations = 1'000'000;  // Checking a clear-text password repeats them.
  if (!verifier.starts_with(kScramPrefix)) return std::nullopt;
  const std::vector<std::string> parts =
      absl::StrSplit(std::string(verifier.substr(kScramPrefix.size())), absl::ByAnyChar(":$"));
  ScramSecret secret;
  if (parts.size() != 4 || !absl::SimpleAtoi(parts[0], &secret.iterations)) return std::nullopt;
  secret.salt = FromBase64(parts[1]).value_or("");
  secret.stored_key = FromBase64(parts[2]).value_or("");
  secret.server_key = FromBase64(parts[3]).value_or("");
  const bool valid = secret.iterations > 0 && secret.iterations <= kMostIterations &&
                     !secret.salt.empty() && secret.stored_key.size() == SHA256_DIGEST_LENGTH &&
                     secret.server_key.size() == SHA256_DIGEST_LENGTH;
  return valid ? std::optional(secret) : std::nullopt;
}

std::string MakePasswordVerifier(std::string_view password) {
  if (IsMd5Verifier(password) || ScramSecret::Parse(password)) return std::string(password);
  ScramSecret secret{.salt = RandomBytes(ScramSecret::kSaltBytes)};
  DeriveKeys(password, secret);
  return fmt::format("{}{}:{}${}:{}", kScramPrefix, secret.iterations, ToBase64(secret.salt),
                     ToBase64(secret.stored_key), ToBase64(secret.server_key));
}

bool PasswordMatches(std::string_view verifier, std::string_view role, std::string_view password) {
  if (IsMd5Verifier(verifier))
    return SecretsEqual(verifier, Md5Verifier(std::string(password).append(role)));
  // A role without a password takes as long to refuse as any other.
  const ScramSecret stored = ScramSecret::Parse(verifier).value_or(ScramSecret{.salt = "none"});
  ScramSecret given = stored;
  DeriveKeys(password, given);
  return SecretsEqual(given.stored_key, stored.stored_key);
}

bool IsEmptyPassword(std::string_view text, std::string_view role) {
  return text.empty() ||
         ((IsMd5Verifier(text) || ScramSecret::Parse(text)) && PasswordMatches(text, role, ""));
}

bool IsMd5Verifier(std::string_view text) {
  constexpr size_t kVerifierBytes = 35;
  return text.size() == kVerifierBytes && text.starts_with("md5") &&
         text.find_first_not_of("0123456789abcdef", 3) == std::string_view::npos;
}

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  ExpectSuccess(RAND_bytes(Unsigned(bytes), static_cast<int>(count)) == 1);
  return bytes;
}

std::string Sha256(std::string_view bytes) { return Digest(EVP_sha256(), bytes); }

std::string HmacSha256(std::string_view key, std::string_view message) {
  std::string signature(SHA256_DIGEST_LENGTH, '\0');
  ExpectSuccess(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), Unsigned(message),
                     message.size(), Unsigned(signature), nullptr) != nullptr);
  return signature;
}

std::string Md5Verifier(std::string_view bytes) {
  return "md5" + absl::BytesToHexString(Digest(EVP_md5(), bytes));
}

bool SecretsEqual(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string ToBase64(std::string_view bytes) { return absl::Base64Escape(std::string(bytes)); }

std::optional<std::string> FromBase64(std::string_view text) {
  std::string bytes;
  return absl::Base64Unescape(std::string(text), &bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace throngdb::inline auth_layer
