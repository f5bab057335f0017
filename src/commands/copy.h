#pragma once

#include <cstdint>

namespace throngdb::inline commands_layer {

class CommandContext;

}  // namespace throngdb::inline commands_layer

namespace throngdb::ast {
struct Copy;
}  // namespace throngdb::ast

namespace throngdb::inline commands_layer {

// Runs COPY in the session's open transaction, and returns the number of rows. It makes its own
// check for a read-only transaction.
uint64_t ExecuteCopy(CommandContext& session, const ast::Copy& copy);

}  // namespace throngdb::inline commands_layer
