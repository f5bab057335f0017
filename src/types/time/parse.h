// Reads the many ways to write a date or a time.
#pragma once

#include <optional>

#include "types/time/calendar.h"

namespace throngdb::builtin {

struct ParsedDateTime {
  int infinity = 0;  // -1 or 1 for an infinity, and then nothing else is set.
  std::optional<int64_t> date;
  int64_t time = 0;               // At most 24:00:00 for time and timetz.
  std::optional<int32_t> offset;  // Seconds east of Greenwich, if one was written.
  std::optional<TimeZone> zone;   // If one was named.
};

// Throws unless the text has what `type` needs: a time for time and timetz, else a date.
ParsedDateTime ParseDateTime(std::string_view text, Oid type, const Context& context);

Error InvalidDateTime(std::string_view type_name, std::string_view text);

}  // namespace throngdb::builtin
