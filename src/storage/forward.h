// The names that headers of higher layers use without their definitions.
#pragma once

#include <cstdint>

namespace throngdb::inline storage_layer {

enum class FileKind : uint8_t;

}  // namespace throngdb::inline storage_layer
