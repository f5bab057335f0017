#include "types/time_zone.h"

#include <absl/time/time.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>

#include "types/time/calendar.h"
#include "types/zone_list.h"

namespace throngdb {
namespace {

using builtin::Consume;
using builtin::ConsumeWhile;

constexpr int64_t kUnixSecondsAtEpoch = kUnixMicrosAtEpoch / builtin::kMicrosPerSecond;
constexpr int32_t kMaxOffsetHours = 167;

struct Abbreviation {
  std::string_view name;
  int16_t minutes;
};

// Sorted.
// clang-format off
constexpr Abbreviation kAbbreviations[] = {
    {"acdt", 630}, {"acsst", 630}, {"acst", 570}, {"act", -300}, {"acwst", 525},
    {"adt", -180}, {"aedt", 660}, {"aesst", 660}, {"aest", 600}, {"aft", 270},
    {"akdt", -480}, {"akst", -540}, {"almst", 420}, {"almt", 360}, {"amst", 240},
    {"amt", -240}, {"anast", 720}, {"anat", 720}, {"arst", -180}, {"art", -180},
    {"ast", -240}, {"awsst", 540}, {"awst", 480}, {"azost", 0}, {"azot", -60},
    {"azst", 240}, {"azt", 240}, {"bdst", 120}, {"bdt", 360}, {"bnt", 480}, {"bort", 480},
    {"bot", -240}, {"bra", -180}, {"brst", -120}, {"brt", -180}, {"bst", 60}, {"btt", 360},
    {"cadt", 630}, {"cast", 570}, {"cct", 480}, {"cdt", -300}, {"cest", 120}, {"cet", 60},
    {"cetdst", 120}, {"chadt", 825}, {"chast", 765}, {"chut", 600}, {"ckt", -600},
    {"clst", -180}, {"clt", -180}, {"cot", -300}, {"cst", -360}, {"cxt", 420},
    {"davt", 420}, {"ddut", 600}, {"easst", -300}, {"east", -300}, {"eat", 180},
    {"edt", -240}, {"eest", 180}, {"eet", 120}, {"eetdst", 180}, {"egst", 0}, {"egt", -60},
    {"est", -300}, {"fet", 180}, {"fjst", 780}, {"fjt", 720}, {"fkst", -180},
    {"fkt", -180}, {"fnst", -60}, {"fnt", -120}, {"galt", -360}, {"gamt", -540},
    {"gest", 240}, {"get", 240}, {"gft", -180}, {"gilt", 720}, {"gmt", 0}, {"gyt", -240},
    {"hkt", 480}, {"hst", -600}, {"ict", 420}, {"idt", 180}, {"iot", 360}, {"irkst", 480},
    {"irkt", 480}, {"irt", 210}, {"ist", 120}, {"jayt", 540}, {"jst", 540}, {"kdt", 600},
    {"kgst", 360}, {"kgt", 360}, {"kost", 660}, {"krast", 420}, {"krat", 420},
    {"kst", 540}, {"lhdt", 660}, {"lhst", 630}, {"ligt", 600}, {"lint", 840}, {"lkt", 330},
    {"magst", 660}, {"magt", 660}, {"mart", -570}, {"mawt", 300}, {"mdt", -360},
    {"mest", 120}, {"mesz", 120}, {"met", 60}, {"metdst", 120}, {"mez", 60}, {"mht", 720},
    {"mmt", 390}, {"mpt", 600}, {"msd", 240}, {"msk", 180}, {"mst", -420}, {"must", 300},
    {"mut", 240}, {"mvt", 300}, {"myt", 480}, {"ndt", -150}, {"nft", -210}, {"novst", 420},
    {"novt", 420}, {"npt", 345}, {"nst", -210}, {"nut", -660}, {"nzdt", 780},
    {"nzst", 720}, {"nzt", 720}, {"omsst", 360}, {"omst", 360}, {"pdt", -420},
    {"pet", -300}, {"petst", 720}, {"pett", 720}, {"pgt", 600}, {"pht", 480},
    {"pkst", 360}, {"pkt", 300}, {"pmdt", -120}, {"pmst", -180}, {"pont", 660},
    {"pst", -480}, {"pwt", 540}, {"pyst", -180}, {"pyt", -180}, {"ret", 240},
    {"sadt", 630}, {"sast", 120}, {"sct", 240}, {"sgt", 480}, {"taht", -600}, {"tft", 300},
    {"tjt", 300}, {"tkt", 780}, {"tmt", 300}, {"tot", 780}, {"trut", 600}, {"tvt", 720},
    {"uct", 0}, {"ulast", 540}, {"ulat", 480}, {"ut", 0}, {"utc", 0}, {"uyst", -120},
    {"uyt", -180}, {"uzst", 360}, {"uzt", 300}, {"vet", -240}, {"vlast", 600},
    {"vlat", 600}, {"volt", 180}, {"vut", 660}, {"wadt", 480}, {"wakt", 720},
    {"wast", 420}, {"wat", 60}, {"wdt", 540}, {"wet", 0}, {"wetdst", 60}, {"wft", 720},
    {"wgst", -120}, {"wgt", -180}, {"xjt", 360}, {"yakst", 540}, {"yakt", 540},
    {"yapt", 600}, {"yekst", 360}, {"yekt", 300}, {"z", 0}, {"zulu", 0}};
// clang-format on

// A zone of the system's database. Loaded on first use, and never changed after.
struct NamedZone {
  std::string name;
  mutable std::once_flag loaded;
  mutable std::optional<absl::TimeZone> zone;
};

// By lower-case name. Only what is listed here is ever opened, whatever name a client gives.
std::map<std::string, NamedZone> ListZones() {
  const std::filesystem::path root = "/usr/share/zoneinfo";
  std::map<std::string, NamedZone> zones;
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root, error)) {
    std::string name = entry.path().lexically_relative(root);
    // Lower case marks tables, and copies of the zones that count leap seconds.
    if (name[0] != builtin::ToUpper(name[0]) || entry.is_directory(error)) continue;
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

// [+-]hh[:mm[:ss]], in seconds.
std::optional<int32_t> ParseClockOffset(std::string_view text) {
  const bool negative = Consume(text, "-");
  if (!negative) Consume(text, "+");
  int32_t seconds = 0;
  for (const int32_t unit : {3600, 60, 1}) {
    uint8_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc() || count > (unit == 3600 ? kMaxOffsetHours : 59)) break;
    seconds += count * unit;
    text.remove_prefix(end - text.begin());
    if (text.empty()) return negative ? -seconds : seconds;
    if (!Consume(text, ":")) break;
  }
  return std::nullopt;
}

}  // namespace

struct TimeZone::Rules {
  std::string name;
  std::optional<absl::TimeZone> zone;
  // If there is no zone.
  int32_t offset = 0;
  std::string abbreviation;
};

std::optional<TimeZone> TimeZone::FromSetting(std::string_view text) {
  if (builtin::StartsWithIgnoringCase(text, "interval")) {
    text = builtin::TrimSpace(text.substr(8));
    if (!Consume(text, "'") || !text.ends_with('\'')) return std::nullopt;
    const std::optional<int32_t> offset = ParseClockOffset(text.substr(0, text.size() - 1));
    return offset ? std::optional(Fixed(*offset)) : std::nullopt;
  }
  const std::string_view number = text.substr(text.starts_with('+') ? 1 : 0);
  double hours = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), hours);
  if (error != std::errc() || end != number.end()) return FromName(text);
  if (!(std::abs(hours) <= kMaxOffsetHours)) return std::nullopt;
  return Fixed(static_cast<int32_t>(hours * 3600));
}

std::optional<TimeZone> TimeZone::FromName(std::string_view name) {
  TimeZone result;
  if (builtin::EqualsIgnoringCase(name, "UTC")) return result;
  if (const NamedZone* named = FindNamedZone(name)) {
    result.rules_ = std::make_shared<Rules>(Rules{named->name, named->zone});
    return result;
  }
  // POSIX: an abbreviation, which may be in angle brackets, and the offset west of Greenwich.
  std::string_view rest = name;
  const bool bracketed = Consume(rest, "<");
  const std::string_view abbreviation = bracketed
                                            ? ConsumeWhile(rest, [](char c) { return c != '>'; })
                                            : ConsumeWhile(rest, builtin::IsLetter);
  const std::optional<int32_t> west = ParseClockOffset(rest.substr(rest.starts_with('>') ? 1 : 0));
  if (!west) return std::nullopt;
  result.rules_ = std::make_shared<Rules>(
      Rules{builtin::Uppercase(name), std::nullopt, -*west, builtin::Uppercase(abbreviation)});
  return result;
}

TimeZone TimeZone::Fixed(int32_t offset) {
  std::string east;
  builtin::AppendOffset(offset, false, east);
  TimeZone result;
  result.rules_ = std::make_shared<Rules>(
      Rules{fmt::format("<{}>{}{}", east, offset < 0 ? '+' : '-', east.substr(1)), std::nullopt,
            offset, east});
  return result;
}

std::string_view TimeZone::name() const {
  return rules_ == nullptr ? std::string_view("UTC") : rules_->name;
}

TimeZone::Offset TimeZone::AtInstant(int64_t utc_seconds) const {
  if (rules_ == nullptr) return {};
  if (!rules_->zone) return {rules_->offset, rules_->abbreviation.c_str()};
  const auto civil = rules_->zone->At(absl::FromUnixSeconds(utc_seconds + kUnixSecondsAtEpoch));
  return {civil.offset, civil.zone_abbr};
}

int32_t TimeZone::AtLocalTime(int64_t local_seconds) const {
  if (rules_ == nullptr) return 0;
  if (!rules_->zone) return rules_->offset;
  const auto found = rules_->zone->At(absl::CivilSecond(2000) + local_seconds);
  const absl::Time instant = found.kind == found.REPEATED ? found.post : found.pre;
  return static_cast<int32_t>(local_seconds + kUnixSecondsAtEpoch - absl::ToUnixSeconds(instant));
}

std::vector<ZoneState> ListTimeZones(int64_t utc_seconds) {
  std::vector<ZoneState> states;
  for (const auto& [key, unloaded] : NamedZones()) {
    const NamedZone* named = FindNamedZone(key);
    if (named == nullptr || !named->zone) continue;
    const auto civil = named->zone->At(absl::FromUnixSeconds(utc_seconds + kUnixSecondsAtEpoch));
    states.push_back({named->name, civil.zone_abbr, civil.offset, civil.is_dst});
  }
  return states;
}

std::optional<int32_t> builtin::FindZoneAbbreviation(std::string_view name) {
  const std::string key = Lowercase(name);
  const Abbreviation* found =
      std::ranges::lower_bound(kAbbreviations, std::string_view(key), {}, &Abbreviation::name);
  if (found == std::end(kAbbreviations) || found->name != key) return std::nullopt;
  return found->minutes * 60;
}

TimeZone builtin::ZoneNamed(std::string_view name) {
  if (const std::optional<int32_t> offset = FindZoneAbbreviation(name)) {
    return *offset == 0 ? TimeZone() : TimeZone::Fixed(*offset);
  }
  if (std::optional<TimeZone> zone = TimeZone::FromName(name)) return std::move(*zone);
  throw Error(sqlstate::kInvalidParameterValue, "time zone \"{}\" not recognized", name);
}

}  // namespace throngdb
