#include "server/password_screen.h"

#include "auth/password.h"
#include "catalog/object.h"

namespace throngdb::inline server_layer {

bool PasswordScreen::HasEmptyPassword(const Role& role) {
  constexpr size_t kMostRemembered = 100'000;  // Dropped roles would otherwise stay for ever.
  {
    const std::lock_guard lock(mutex_);
    const auto known = good_verifiers_.find(role.oid);
    if (known != good_verifiers_.end() && known->second == role.password_verifier) return false;
  }
  if (PasswordMatches(role.password_verifier, role.name, "")) return true;
  const std::lock_guard lock(mutex_);
  if (good_verifiers_.size() >= kMostRemembered) good_verifiers_.clear();
  good_verifiers_[role.oid] = role.password_verifier;
  return false;
}

}  // namespace throngdb::inline server_layer
