#include "commands/ddl/password.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <span>

#include "base/error.h"
#include "runtime/fiber.h"

namespace throngdb::ddl {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

constexpr int kIterations = 4096;
constexpr size_t kSaltBytes = 16;
constexpr size_t kMd5VerifierBytes = 35;

void Expect(bool succeeded) {
  if (!succeeded) throw Error(sqlstate::kInternalError, "could not hash the password");
}

std::string Base64(std::span<const unsigned char> bytes) {
  std::string text(bytes.size() * 2 + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                              static_cast<int>(bytes.size())));
  return text;
}

Digest Sign(const Digest& key, std::string_view message) {
  Digest signature{};
  Expect(HMAC(EVP_sha256(), key.data(), key.size(),
              reinterpret_cast<const unsigned char*>(message.data()), message.size(),
              signature.data(), nullptr) != nullptr);
  return signature;
}

// RFC 5802, section 3.
std::string Hash(std::string_view password) {
  std::array<unsigned char, kSaltBytes> salt{};
  Expect(RAND_bytes(salt.data(), salt.size()) == 1);
  Digest salted{};
  Expect(PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), salt.data(),
                           salt.size(), kIterations, EVP_sha256(), salted.size(),
                           salted.data()) == 1);
  const Digest client_key = Sign(salted, "Client Key");
  Digest stored_key{};
  Expect(SHA256(client_key.data(), client_key.size(), stored_key.data()) != nullptr);
  return fmt::format("SCRAM-SHA-256${}:{}${}:{}", kIterations, Base64(salt), Base64(stored_key),
                     Base64(Sign(salted, "Server Key")));
}

}  // namespace

std::string MakePasswordVerifier(std::string_view password) {
  const bool is_md5 = password.size() == kMd5VerifierBytes && password.starts_with("md5") &&
                      password.find_first_not_of("0123456789abcdef", 3) == std::string_view::npos;
  if (password.empty() || is_md5 || password.starts_with("SCRAM-SHA-256$")) {
    return std::string(password);
  }
  std::string verifier;
  RunBlocking([&] { verifier = Hash(password); });
  return verifier;
}

}  // namespace throngdb::ddl
