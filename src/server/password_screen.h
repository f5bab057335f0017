#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "base/ids.h"
#include "catalog/forward.h"

namespace throngdb::inline server_layer {

// Finds stored hashes of the empty password, which a folder of format 1 may hold. That takes as
// long as hashing a password, so a role's good verifier is remembered. Any worker may call.
class PasswordScreen {
 public:
  // It may park the fiber.
  bool HasEmptyPassword(const Role& role);

 private:
  std::mutex mutex_;
  std::unordered_map<Oid, std::string> good_verifiers_;
};

}  // namespace throngdb::inline server_layer
