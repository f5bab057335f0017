#pragma once

#include <cstdint>

namespace throngdb {

class CommandContext;

namespace ast {
struct Copy;
}

// Runs COPY in the session's open transaction, and returns the number of rows. It makes its own
// check for a read-only transaction.
uint64_t ExecuteCopy(CommandContext& session, const ast::Copy& copy);

}  // namespace throngdb
