// What is kept or logged of a statement's text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throngdb::inline session_layer {

struct NormalStatement {
  uint64_t id = 0;   // Equal for texts that differ only in literals, space, comments and case.
  std::string text;  // With $1 and so on for the literals. A long one is cut.
};

NormalStatement NormalizeStatement(std::string_view sql);

// Whether a password could be in it. It may be any text: a syntax error has a password too.
bool MayHoldPassword(std::string_view sql);
// The text, cut before any password could be.
std::string WithoutPasswords(std::string_view sql);

}  // namespace throngdb::inline session_layer
