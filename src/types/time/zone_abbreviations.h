// What "EST" or "MSK" stands for in the text of a time, and after AT TIME ZONE.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "types/time/time_zone.h"

namespace throngdb::builtin {

struct ZoneAbbreviation {
  std::string_view name;  // In lower case.
  int16_t minutes = 0;    // East of Greenwich.
  bool is_daylight_time = false;
  std::string_view zone;  // If its offset has changed over time: the zone whose history says how.

  int32_t offset() const { return minutes * 60; }
};

// In any case. Null if there is none.
const ZoneAbbreviation* FindZoneAbbreviation(std::string_view name);

// An abbreviation or a zone's name. Throws 22023 if it is neither.
TimeZone ZoneNamed(std::string_view name);
// The same, but an abbreviation whose offset has changed stands for its whole zone.
TimeZone WholeZoneNamed(std::string_view name);
Error UnknownZone(std::string_view name);

}  // namespace throngdb::builtin
