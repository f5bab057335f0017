#include "base/crc32c.h"

#include <isa-l/crc.h>

namespace throngdb::inline base_layer {

uint32_t Crc32c(std::string_view bytes, uint32_t so_far) {
  // ISA-L only reads the buffer, and leaves both inversions to its caller.
  auto* data = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
  return ~crc32_iscsi(data, static_cast<int>(bytes.size()), ~so_far);
}

}  // namespace throngdb::inline base_layer
