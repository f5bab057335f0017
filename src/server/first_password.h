#pragma once

#include "session/instance.h"

namespace throngdb::inline server_layer {

// Closes the data folder to other users, and sees to it that `postgres` has a password: the one in
// password_file, or if it has none and needs one, a random one, which is written to the folder.
void SecureFolder(Instance& instance);

std::string FirstPasswordPath(const Settings& settings);

}  // namespace throngdb::inline server_layer
