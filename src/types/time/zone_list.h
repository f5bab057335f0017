#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace throngdb::inline types_layer {

struct ZoneState {
  std::string_view name;
  std::string_view abbreviation;
  int32_t offset_seconds = 0;
  bool is_daylight_time = false;
};

// Every named zone at an instant, in seconds from 2000-01-01. The first call reads all their files.
std::vector<ZoneState> ListTimeZones(int64_t utc_seconds);

}  // namespace throngdb::inline types_layer
