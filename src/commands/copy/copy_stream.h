#pragma once

#include <cstddef>
#include <string_view>

namespace throngdb::inline commands_layer {

// The client's end of COPY FROM STDIN and COPY TO STDOUT. Every method may park the fiber.
class CopyStream {
 public:
  virtual void BeginCopyIn(bool binary, size_t columns) = 0;
  // The next piece, valid until the next call; empty at the end. Throws if the client gives up.
  virtual std::string_view ReadCopyData() = 0;

  virtual void BeginCopyOut(bool binary, size_t columns) = 0;
  // One message: a row, a header or a trailer.
  virtual void WriteCopyData(std::string_view bytes) = 0;
  virtual void EndCopyOut() = 0;

 protected:
  ~CopyStream() = default;
};

}  // namespace throngdb::inline commands_layer
