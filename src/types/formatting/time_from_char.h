// Reads a date or a time as the SQL standard has it, where the text must fit its template exactly.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "types/core/oids.h"
#include "types/formatting/time_template.h"

namespace throngdb::builtin {

// A date, time, timetz, timestamp or timestamptz.
struct Moment {
  int64_t word = 0;  // As the type holds it. For timetz, the clock time.
  Oid type = oid::kNone;
  int32_t offset = 0;  // Of a type with a zone, in seconds east of Greenwich.
};

// Whether the template has a field for a time zone.
bool IsZonedTemplate(std::span<const TimeTemplateItem> items);

// The template's fields choose the type.
Moment ScanMoment(std::string_view text, std::span<const TimeTemplateItem> items);

}  // namespace throngdb::builtin
