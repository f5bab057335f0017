#include "types/time/zone_abbreviations.h"

#include <algorithm>
#include <string>

#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

// Sorted.
// clang-format off
constexpr ZoneAbbreviation kZoneAbbreviations[] = {
    {"acdt", 630, true}, {"acsst", 630, true}, {"acst", 570}, {"act", -300}, {"acwst", 525},
    {"adt", -180, true}, {"aedt", 660, true}, {"aesst", 660, true}, {"aest", 600}, {"aft", 270},
    {"akdt", -480, true}, {"akst", -540}, {"almst", 420, true}, {"almt", 360},
    {"amst", 0, false, "Asia/Yerevan"}, {"amt", -240}, {"anast", 0, false, "Asia/Anadyr"},
    {"anat", 0, false, "Asia/Anadyr"}, {"arst", 0, false, "America/Argentina/Buenos_Aires"},
    {"art", 0, false, "America/Argentina/Buenos_Aires"}, {"ast", -240}, {"awsst", 540, true},
    {"awst", 480}, {"azost", 0, true}, {"azot", -60}, {"azst", 0, false, "Asia/Baku"},
    {"azt", 0, false, "Asia/Baku"}, {"bdst", 120, true}, {"bdt", 360}, {"bnt", 480}, {"bort", 480},
    {"bot", -240}, {"bra", -180}, {"brst", -120, true}, {"brt", -180}, {"bst", 60, true},
    {"btt", 360}, {"cadt", 630, true}, {"cast", 570}, {"cct", 480}, {"cdt", -300, true},
    {"cest", 120, true}, {"cet", 60}, {"cetdst", 120, true}, {"chadt", 825, true}, {"chast", 765},
    {"chut", 600}, {"ckt", 0, false, "Pacific/Rarotonga"}, {"clst", -180, true},
    {"clt", 0, false, "America/Santiago"}, {"cot", -300}, {"cst", -360}, {"cxt", 420},
    {"davt", 0, false, "Antarctica/Davis"}, {"ddut", 600}, {"easst", 0, false, "Pacific/Easter"},
    {"east", 0, false, "Pacific/Easter"}, {"eat", 180}, {"edt", -240, true}, {"eest", 180, true},
    {"eet", 120}, {"eetdst", 180, true}, {"egst", 0, true}, {"egt", -60}, {"est", -300},
    {"fet", 180}, {"fjst", 780, true}, {"fjt", 720}, {"fkst", 0, false, "Atlantic/Stanley"},
    {"fkt", 0, false, "Atlantic/Stanley"}, {"fnst", -60, true}, {"fnt", -120}, {"galt", -360},
    {"gamt", -540}, {"gest", 0, false, "Asia/Tbilisi"}, {"get", 0, false, "Asia/Tbilisi"},
    {"gft", -180}, {"gilt", 720}, {"gmt", 0}, {"gyt", 0, false, "America/Guyana"}, {"hkt", 480},
    {"hst", -600}, {"ict", 420}, {"idt", 180, true}, {"iot", 0, false, "Indian/Chagos"},
    {"irkst", 0, false, "Asia/Irkutsk"}, {"irkt", 0, false, "Asia/Irkutsk"}, {"irt", 210},
    {"ist", 120}, {"jayt", 540}, {"jst", 540}, {"kdt", 600, true}, {"kgst", 360, true},
    {"kgt", 0, false, "Asia/Bishkek"}, {"kost", 0, false, "Pacific/Kosrae"},
    {"krast", 0, false, "Asia/Krasnoyarsk"}, {"krat", 0, false, "Asia/Krasnoyarsk"}, {"kst", 540},
    {"lhdt", 0, false, "Australia/Lord_Howe"}, {"lhst", 630}, {"ligt", 600},
    {"lint", 0, false, "Pacific/Kiritimati"}, {"lkt", 0, false, "Asia/Colombo"},
    {"magst", 0, false, "Asia/Magadan"}, {"magt", 0, false, "Asia/Magadan"}, {"mart", -570},
    {"mawt", 0, false, "Antarctica/Mawson"}, {"mdt", -360, true}, {"mest", 120, true},
    {"mesz", 120, true}, {"met", 60}, {"metdst", 120, true}, {"mez", 60}, {"mht", 720},
    {"mmt", 390}, {"mpt", 600}, {"msd", 240, true}, {"msk", 0, false, "Europe/Moscow"},
    {"mst", -420}, {"must", 300, true}, {"mut", 240}, {"mvt", 300}, {"myt", 480},
    {"ndt", -150, true}, {"nft", -210}, {"novst", 0, false, "Asia/Novosibirsk"},
    {"novt", 0, false, "Asia/Novosibirsk"}, {"npt", 345}, {"nst", -210},
    {"nut", 0, false, "Pacific/Niue"}, {"nzdt", 780, true}, {"nzst", 720}, {"nzt", 720},
    {"omsst", 0, false, "Asia/Omsk"}, {"omst", 0, false, "Asia/Omsk"}, {"pdt", -420, true},
    {"pet", -300}, {"petst", 0, false, "Asia/Kamchatka"}, {"pett", 0, false, "Asia/Kamchatka"},
    {"pgt", 600}, {"pht", 480}, {"pkst", 360, true}, {"pkt", 300}, {"pmdt", -120, true},
    {"pmst", -180}, {"pont", 660}, {"pst", -480}, {"pwt", 540}, {"pyst", -180, true},
    {"pyt", 0, false, "America/Asuncion"}, {"ret", 240}, {"sadt", 630, true}, {"sast", 120},
    {"sct", 240}, {"sgt", 0, false, "Asia/Singapore"}, {"taht", -600}, {"tft", 300}, {"tjt", 300},
    {"tkt", 0, false, "Pacific/Fakaofo"}, {"tmt", 0, false, "Asia/Ashgabat"}, {"tot", 780},
    {"trut", 600}, {"tvt", 720}, {"uct", 0}, {"ulast", 540, true},
    {"ulat", 0, false, "Asia/Ulaanbaatar"}, {"ut", 0}, {"utc", 0}, {"uyst", -120, true},
    {"uyt", -180}, {"uzst", 360, true}, {"uzt", 300}, {"vet", 0, false, "America/Caracas"},
    {"vlast", 0, false, "Asia/Vladivostok"}, {"vlat", 0, false, "Asia/Vladivostok"},
    {"volt", 0, false, "Europe/Volgograd"}, {"vut", 660}, {"wadt", 480, true}, {"wakt", 720},
    {"wast", 420}, {"wat", 60}, {"wdt", 540, true}, {"wet", 0}, {"wetdst", 60, true}, {"wft", 720},
    {"wgst", -120, true}, {"wgt", -180}, {"xjt", 360}, {"yakst", 0, false, "Asia/Yakutsk"},
    {"yakt", 0, false, "Asia/Yakutsk"}, {"yapt", 600}, {"yekst", 360, true},
    {"yekt", 0, false, "Asia/Yekaterinburg"}, {"z", 0}, {"zulu", 0},
};
// clang-format on

}  // namespace

const ZoneAbbreviation* FindZoneAbbreviation(std::string_view name) {
  const std::string key = Lowercase(name);
  const ZoneAbbreviation* found = std::ranges::lower_bound(
      kZoneAbbreviations, std::string_view(key), {}, &ZoneAbbreviation::name);
  return found == std::end(kZoneAbbreviations) || found->name != key ? nullptr : found;
}

TimeZone ZoneNamed(std::string_view name) {
  const ZoneAbbreviation* abbreviation = FindZoneAbbreviation(name);
  if (abbreviation != nullptr && abbreviation->zone.empty())
    return abbreviation->minutes == 0 ? TimeZone() : TimeZone::Fixed(abbreviation->offset());
  std::optional<TimeZone> zone = abbreviation != nullptr
                                     ? TimeZone::FromAbbreviation(name, abbreviation->zone)
                                     : TimeZone::FromName(name);
  if (!zone) throw UnknownZone(name);
  return std::move(*zone);
}

TimeZone WholeZoneNamed(std::string_view name) {
  const ZoneAbbreviation* abbreviation = FindZoneAbbreviation(name);
  const bool has_zone = abbreviation != nullptr && !abbreviation->zone.empty();
  return ZoneNamed(has_zone ? abbreviation->zone : name);
}

Error UnknownZone(std::string_view name) {
  return Error(sqlstate::kInvalidParameterValue, "time zone \"{}\" not recognized", name);
}

}  // namespace throngdb::builtin
