// Preloaded into the server, this makes the installed ICU look like a later one: it has another
// version and one more locale, English sorts as Swedish does, and the lower case of Ж is x.
// With DIE_AFTER_KEYS set, the process is killed as it makes that many sort keys.
#include <dlfcn.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/ucol.h>

#include <csignal>
#include <cstdlib>
#include <string_view>
#include <vector>

#define QUOTED(name) #name
#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, QUOTED(name)))

UCollator* ucol_open(const char* locale, UErrorCode* status) {
  return REAL(ucol_open)(std::string_view(locale).starts_with("en") ? "sv" : locale, status);
}

void ucol_getVersion(const UCollator* collator, UVersionInfo version) {
  REAL(ucol_getVersion)(collator, version);
  ++version[1];
}

int32_t ucol_getSortKey(const UCollator* collator, const UChar* text, int32_t length, uint8_t* key,
                        int32_t room) {
  static const char* const limit = std::getenv("DIE_AFTER_KEYS");
  static int64_t made = 0;
  if (limit != nullptr && ++made == std::strtol(limit, nullptr, 10)) std::raise(SIGKILL);
  return REAL(ucol_getSortKey)(collator, text, length, key, room);
}

UChar32 u_tolower(UChar32 letter) { return letter == U'Ж' ? 'x' : REAL(u_tolower)(letter); }

const icu::Locale* icu::Locale::getAvailableLocales(int32_t& count) {
  static const std::vector<Locale> all = [] {
    std::vector<Locale> locales = {Locale("aa")};
    for (int32_t i = 0; i < uloc_countAvailable(); ++i) locales.emplace_back(uloc_getAvailable(i));
    return locales;
  }();
  count = static_cast<int32_t>(all.size());
  return all.data();
}
