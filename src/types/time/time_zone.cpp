#include "types/time/time_zone.h"

#include <absl/time/time.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "types/time/calendar.h"
#include "types/time/interval.h"
#include "types/time/posix_zone.h"
#include "types/time/zone_list.h"

namespace throngdb::inline types_layer {
namespace {

using builtin::Consume;

constexpr int64_t kUnixSecondsAtEpoch = kUnixMicrosAtEpoch / builtin::kMicrosPerSecond;
constexpr int64_t kOffsetLimitSeconds = 168 * 3600;
constexpr int64_t kBeforeAnyZoneChange = -10'000'000'000;  // In 1683.
constexpr size_t kMaxZoneNameBytes = 255;

absl::Time ToAbslTime(int64_t utc_seconds) {
  return absl::FromUnixSeconds(utc_seconds + kUnixSecondsAtEpoch);
}

// A zone of the system's database. Loaded on first use, and never changed after.
struct NamedZone {
  // From this instant on, the zone's abbreviation and offset were these.
  struct Period {
    absl::Time start;
    std::string_view abbreviation;
    int32_t offset;
  };

  std::string name;
  mutable std::once_flag loaded;
  mutable std::optional<absl::TimeZone> zone;
  mutable std::once_flag history_listed;
  mutable std::vector<Period> history;
};

// By lower-case name. Only what is listed here is ever opened, whatever name a client gives.
std::map<std::string, NamedZone> ListZones() {
  const std::filesystem::path root = "/usr/share/zoneinfo";
  std::map<std::string, NamedZone> zones;
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root, error)) {
    std::string name = entry.path().lexically_relative(root);
    // Lower case marks tables, and copies of the zones, of which some count leap seconds.
    const bool is_zone = name[0] == builtin::ToUpper(name[0]) || name == "posixrules";
    if (!is_zone || entry.is_directory(error)) continue;
    NamedZone& zone = zones[builtin::Lowercase(name)];
    zone.name = std::move(name);
  }
  return zones;
}

const std::map<std::string, NamedZone>& NamedZones() {
  static const std::map<std::string, NamedZone> zones = ListZones();
  return zones;
}

const NamedZone* FindNamedZone(std::string_view name) {
  const std::map<std::string, NamedZone>& zones = NamedZones();
  const auto found = zones.find(builtin::Lowercase(name));
  if (found == zones.end()) return nullptr;
  const NamedZone& entry = found->second;
  std::call_once(entry.loaded, [&] {
    if (absl::TimeZone zone; absl::LoadTimeZone(entry.name, &zone)) entry.zone = zone;
  });
  return entry.zone ? &entry : nullptr;
}

// The periods after the zone's first change, up to a year by which its rules only repeat.
const std::vector<NamedZone::Period>& HistoryOf(const NamedZone& named) {
  std::call_once(named.history_listed, [&] {
    constexpr int kLastYear = 2100;
    absl::TimeZone::CivilTransition change;
    absl::Time at = absl::InfinitePast();
    while (named.zone->NextTransition(at, &change) && change.to.year() <= kLastYear) {
      at = named.zone->At(change.to).trans;
      const absl::TimeZone::CivilInfo after = named.zone->At(at);
      named.history.push_back({at, after.zone_abbr, after.offset});
    }
  });
  return named.history;
}

// INTERVAL '+02:00', less the keyword.
std::optional<int64_t> ParseIntervalOffset(std::string_view text) {
  text = builtin::TrimSpace(text);
  if (!Consume(text, "'") || text.find('\'') + 1 != text.size() || text.empty())
    return std::nullopt;
  const builtin::Interval interval =
      builtin::ReadInterval(text.substr(0, text.size() - 1), kNoTypmod, IntervalStyle::kPostgres);
  if (interval.months != 0 || interval.days != 0) return std::nullopt;
  return interval.micros / builtin::kMicrosPerSecond;
}

}  // namespace

// Exactly one of `named` and `posix` is set.
struct TimeZone::Rules {
  std::string name;
  const NamedZone* named = nullptr;
  std::optional<builtin::PosixZone> posix;
  // The name is an abbreviation that `named` has used, and only those periods of it count.
  bool is_abbreviation = false;

  // What it last meant, or else what it first came to mean.
  std::optional<int32_t> AbbreviationAt(absl::Time instant) const {
    std::optional<int32_t> offset;
    for (const NamedZone::Period& period : HistoryOf(*named)) {
      if (offset && period.start > instant) break;
      if (period.abbreviation == name) offset = period.offset;
    }
    return offset;
  }
};

std::optional<TimeZone> TimeZone::FromSetting(std::string_view text) {
  constexpr std::string_view kKeyword = "interval";
  const auto fixed = [](double seconds) -> std::optional<TimeZone> {
    if (!(std::abs(seconds) < kOffsetLimitSeconds)) return std::nullopt;
    return Fixed(static_cast<int32_t>(seconds));
  };
  if (builtin::StartsWithIgnoringCase(text, kKeyword)) {
    const std::optional<int64_t> offset = ParseIntervalOffset(text.substr(kKeyword.size()));
    return offset ? fixed(static_cast<double>(*offset)) : std::nullopt;
  }
  std::string_view number = text;
  builtin::ConsumeWhile(number, builtin::IsSpace);
  Consume(number, "+");
  double hours = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), hours);
  if (error == std::errc() && end == number.end()) return fixed(hours * 3600);
  // PostgreSQL takes an offset with seconds in 2000 for a sign of leap seconds.
  std::optional<TimeZone> zone = FromName(text);
  return zone && zone->AtInstant(0).seconds % 60 == 0 ? zone : std::nullopt;
}

std::optional<TimeZone> TimeZone::FromName(std::string_view name) {
  constexpr std::string_view kCopies = "posix/";
  TimeZone result;
  if (builtin::EqualsIgnoringCase(name, "UTC")) return result;
  if (name.size() > kMaxZoneNameBytes) return std::nullopt;
  const bool names_file = Consume(name, ":");
  const std::string_view folder = builtin::StartsWithIgnoringCase(name, kCopies) ? kCopies : "";
  if (const NamedZone* named = FindNamedZone(name.substr(folder.size()))) {
    result.rules_ = std::make_shared<Rules>(Rules{std::string(folder) + named->name, named});
    return result;
  }
  std::string upper = builtin::Uppercase(name);
  std::optional<builtin::PosixZone> posix = builtin::PosixZone::Parse(upper);
  if (!posix || names_file) return std::nullopt;
  result.rules_ = std::make_shared<Rules>(Rules{std::move(upper), nullptr, std::move(posix)});
  return result;
}

std::optional<TimeZone> TimeZone::FromAbbreviation(std::string_view abbreviation,
                                                   std::string_view zone) {
  Rules rules{builtin::Uppercase(abbreviation), FindNamedZone(zone)};
  if (rules.named == nullptr) return std::nullopt;
  rules.is_abbreviation = rules.AbbreviationAt(absl::InfinitePast()).has_value();
  TimeZone result;
  result.rules_ = std::make_shared<Rules>(std::move(rules));
  return result;
}

TimeZone TimeZone::Fixed(int32_t offset) {
  std::string east;
  builtin::AppendOffset(offset, false, east);
  TimeZone result;
  result.rules_ = std::make_shared<Rules>(
      Rules{fmt::format("<{}>{}{}", east, offset < 0 ? '+' : '-', east.substr(1)), nullptr,
            builtin::PosixZone(east, offset)});
  return result;
}

std::string_view TimeZone::name() const {
  return rules_ == nullptr ? std::string_view("UTC") : rules_->name;
}

bool TimeZone::is_fixed() const {
  if (rules_ == nullptr) return true;
  if (rules_->posix) return rules_->posix->is_fixed();
  const int32_t first = rules_->named->zone->At(ToAbslTime(kBeforeAnyZoneChange)).offset;
  return std::ranges::all_of(HistoryOf(*rules_->named), [&](const NamedZone::Period& period) {
    return period.offset == first;
  });
}

TimeZone::Offset TimeZone::AtInstant(int64_t utc_seconds) const {
  if (rules_ == nullptr) return {};
  if (rules_->posix) return rules_->posix->AtInstant(utc_seconds);
  const absl::Time instant = ToAbslTime(utc_seconds);
  if (rules_->is_abbreviation) return {*rules_->AbbreviationAt(instant), rules_->name.c_str()};
  const auto civil = rules_->named->zone->At(instant);
  return {civil.offset, civil.zone_abbr};
}

int32_t TimeZone::AtLocalTime(int64_t local_seconds) const {
  if (rules_ == nullptr) return 0;
  if (rules_->posix) return rules_->posix->AtLocalTime(local_seconds);
  const auto found = rules_->named->zone->At(absl::CivilSecond(2000) + local_seconds);
  const absl::Time instant = found.kind == found.REPEATED ? found.post : found.pre;
  if (rules_->is_abbreviation) return *rules_->AbbreviationAt(instant);
  return static_cast<int32_t>(local_seconds + kUnixSecondsAtEpoch - absl::ToUnixSeconds(instant));
}

std::vector<ZoneState> ListTimeZones(int64_t utc_seconds) {
  std::vector<ZoneState> states;
  for (const auto& [key, unloaded] : NamedZones()) {
    const NamedZone* named = FindNamedZone(key);
    if (named == nullptr || !named->zone) continue;
    const auto civil = named->zone->At(ToAbslTime(utc_seconds));
    states.push_back({named->name, civil.zone_abbr, civil.offset, civil.is_dst});
  }
  return states;
}

}  // namespace throngdb::inline types_layer
