#include "executor/spill/packed_row.h"

#include "base/error.h"

namespace throngdb::packed {

void Grow(std::string& buffer, size_t bytes) {
  if (bytes > kMaxValueBytes) throw Error(sqlstate::kProgramLimitExceeded, "row is too big");
  buffer.resize(bytes);
}

std::string_view WriteRow(std::span<const Value> row, std::string& buffer) {
  size_t bytes = 0;
  for (const Value value : row) bytes += MaxSize(value);
  if (bytes > buffer.size()) Grow(buffer, bytes);
  char* end = buffer.data();
  for (const Value value : row) end = Write(end, value);
  return {buffer.data(), end};
}

}  // namespace throngdb::packed
