// Password verifiers, and the cryptography that logging in needs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace throngdb::inline auth_layer {

// What RFC 5802 has a server keep in place of a password. The fields are raw bytes.
struct ScramSecret {
  static constexpr int kIterations = 4096;
  static constexpr size_t kSaltBytes = 16;

  // From pg_authid's form. Nothing if the text is not of it.
  static std::optional<ScramSecret> Parse(std::string_view verifier);

  int iterations = kIterations;
  std::string salt;
  std::string stored_key;
  std::string server_key;
};

// A salted SCRAM-SHA-256 verifier in pg_authid's form. Text that already is a verifier, as in a
// dump, stays as it is. These two park the fiber while they hash.
std::string MakePasswordVerifier(std::string_view password);
bool PasswordMatches(std::string_view verifier, std::string_view role, std::string_view password);
// Whether the text is empty, or a verifier of the empty password. It may park the fiber too.
bool IsEmptyPassword(std::string_view text, std::string_view role);
bool IsMd5Verifier(std::string_view text);

std::string RandomBytes(size_t count);
std::string Sha256(std::string_view bytes);
std::string HmacSha256(std::string_view key, std::string_view message);
// "md5" and the digest in hex.
std::string Md5Verifier(std::string_view bytes);
// Takes no longer or shorter for where they differ.
bool SecretsEqual(std::string_view left, std::string_view right);
std::string ToBase64(std::string_view bytes);
std::optional<std::string> FromBase64(std::string_view text);

}  // namespace throngdb::inline auth_layer
