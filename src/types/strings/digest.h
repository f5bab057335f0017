// Cryptographic digests that give way over long input.
#pragma once

#include <openssl/types.h>

#include <initializer_list>
#include <string>
#include <string_view>

namespace throngdb::builtin {

// Of the parts, one after another.
std::string DigestOf(const EVP_MD* algorithm, std::initializer_list<std::string_view> parts);

std::string HmacOf(const EVP_MD* algorithm, std::string_view key, std::string_view bytes);

}  // namespace throngdb::builtin
