#pragma once

#include "base/error.h"

namespace throngdb {

// Whether it only says that the text is no value of the type. Reading one changes nothing, so the
// statement can go on.
bool IsAboutInput(const Error& error);

}  // namespace throngdb
