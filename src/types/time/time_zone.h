#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace throngdb::inline types_layer {

// Immutable and cheap to copy. The default is UTC.
// Seconds count from 2000-01-01, and offsets are in seconds east of Greenwich.
class TimeZone {
 public:
  struct Offset {
    int32_t seconds = 0;
    const char* abbreviation = "UTC";  // Valid as long as the zone is.
  };

  // Takes what SET TimeZone takes: a zone's name in any case, a POSIX zone such as "UTC+3",
  // a number of hours, or "INTERVAL '+02:00'". Throws if that interval is malformed.
  static std::optional<TimeZone> FromSetting(std::string_view text);

  // Takes a zone's name in any case, or a POSIX zone.
  static std::optional<TimeZone> FromName(std::string_view name);

  // What an abbreviation such as "MSK" meant at each time in a zone's history. If the zone has
  // never used it, the zone itself.
  static std::optional<TimeZone> FromAbbreviation(std::string_view abbreviation,
                                                  std::string_view zone);

  static TimeZone Fixed(int32_t offset);

  // As SHOW TimeZone gives it.
  std::string_view name() const;

  // Whether it has had one offset at all times.
  bool is_fixed() const;

  Offset AtInstant(int64_t utc_seconds) const;

  // A skipped time takes the offset from before the change; a repeated one, that from after it.
  int32_t AtLocalTime(int64_t local_seconds) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace throngdb::inline types_layer
