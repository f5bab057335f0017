#pragma once

#include <string_view>

namespace throngdb::inline base_layer {

// How many bytes must be added, removed or replaced to turn one text into the other.
size_t EditDistance(std::string_view left, std::string_view right);

}  // namespace throngdb::inline base_layer
