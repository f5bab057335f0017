#pragma once

#include <cstdint>
#include <string_view>

namespace throngdb::inline base_layer {

// CRC-32C. Passing one piece's result as `so_far` for the next gives the checksum of both.
uint32_t Crc32c(std::string_view bytes, uint32_t so_far = 0);

}  // namespace throngdb::inline base_layer
