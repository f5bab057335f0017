#include "server/wire.h"

#include "base/error.h"
#include "base/value.h"

namespace throngdb::inline server_layer {

void MessageReader::Fail(const char* reason) {
  throw Error(sqlstate::kProtocolViolation, "{}", reason);
}

void MessageWriter::FailTooLong() {
  throw Error(sqlstate::kProgramLimitExceeded, "row is too big to send");
}

size_t MaxBodyBytes(char type) {
  constexpr size_t kSmallBodyBytes = 10'000;
  switch (type) {
    case 'B':  // Bind
    case 'F':  // FunctionCall
    case 'P':  // Parse
    case 'Q':  // Query
    case 'd':  // CopyData
      return kMaxValueBytes;
    case 'C':  // Close
    case 'D':  // Describe
    case 'E':  // Execute
    case 'H':  // Flush
    case 'S':  // Sync
    case 'X':  // Terminate
    case 'c':  // CopyDone
    case 'f':  // CopyFail
      return kSmallBodyBytes;
    default:
      return 0;
  }
}

}  // namespace throngdb::inline server_layer
