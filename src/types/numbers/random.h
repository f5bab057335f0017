// The session's stream of random numbers, which setseed makes repeatable. It is not for secrets.
#pragma once

#include <cstdint>

#include "types/core/context.h"

namespace throngdb::builtin {

// From 0 to `most`, each as likely as the others.
uint64_t RandomUpTo(uint64_t most, Context& context);

}  // namespace throngdb::builtin
