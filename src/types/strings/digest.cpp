#include "types/strings/digest.h"

#include <openssl/evp.h>

#include <memory>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "types/core/pace.h"

namespace throngdb::builtin {
namespace {

using DigestContext = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

void CheckDigestStep(bool succeeded, const EVP_MD* algorithm) {
  if (succeeded) return;
  throw Error(sqlstate::kSystemError, "could not compute {} hash", EVP_MD_get0_name(algorithm));
}

}  // namespace

std::string DigestOf(const EVP_MD* algorithm, std::initializer_list<std::string_view> parts) {
  const DigestContext state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  CheckDigestStep(state != nullptr && EVP_DigestInit(state.get(), algorithm) == 1, algorithm);
  for (const std::string_view part : parts) {
    ForEachPiece(part, [&](std::string_view piece) {
      CheckDigestStep(EVP_DigestUpdate(state.get(), piece.data(), piece.size()) == 1, algorithm);
    });
  }
  unsigned char digest[EVP_MAX_MD_SIZE] = {};
  unsigned size = 0;
  CheckDigestStep(EVP_DigestFinal(state.get(), digest, &size) == 1, algorithm);
  return std::string(BytesOf(digest).substr(0, size));
}

std::string HmacOf(const EVP_MD* algorithm, std::string_view key, std::string_view bytes) {
  // HMAC itself would digest a long key, but in one go.
  const std::string short_key = std::cmp_greater(key.size(), EVP_MD_get_block_size(algorithm))
                                    ? DigestOf(algorithm, {key})
                                    : std::string(key);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> secret(
      EVP_PKEY_new_raw_private_key(EVP_PKEY_HMAC, nullptr,
                                   reinterpret_cast<const unsigned char*>(short_key.data()),
                                   short_key.size()),
      EVP_PKEY_free);
  const DigestContext state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  CheckDigestStep(
      secret != nullptr && state != nullptr &&
          EVP_DigestSignInit(state.get(), nullptr, algorithm, nullptr, secret.get()) == 1,
      algorithm);
  ForEachPiece(bytes, [&](std::string_view piece) {
    CheckDigestStep(EVP_DigestSignUpdate(state.get(), piece.data(), piece.size()) == 1, algorithm);
  });
  unsigned char digest[EVP_MAX_MD_SIZE] = {};
  size_t size = sizeof digest;
  CheckDigestStep(EVP_DigestSignFinal(state.get(), digest, &size) == 1, algorithm);
  return std::string(BytesOf(digest).substr(0, size));
}

}  // namespace throngdb::builtin
