#pragma once

#include "binder/tree/workspace.h"

namespace throngdb::binder {

// Whether it tells nothing of the columns that it reads but its result: no value of theirs makes it
// fail, or reaches a function that has effects. It may then be tested on any row.
bool IsLeakproof(Expr* expr);

}  // namespace throngdb::binder
