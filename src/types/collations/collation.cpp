#include "types/collations/collation.h"

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/ucol.h>
#include <unicode/ulocdata.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "types/collations/icu72_locales.h"
#include "types/core/support.h"

namespace throngdb::inline types_layer {
namespace {

constexpr std::string_view kIcuSuffix = "-x-icu";
constexpr std::string_view kDefaultName = "default";
constexpr size_t kMaxIcuCollations = 2384;  // Their oids end where those of users' objects begin.

// The collations that order by bytes and that SQL cannot name.
std::span<const Collation> UnlistedCollations() {
  static const Collation kUnlisted[] = {
      {oid::kNone, ""},
      {kIndeterminateCollation, "indeterminate"},
      {oid::kDefaultCollation + 1, std::string(kDefaultName)},
      {oid::kDefaultCollation + 2, std::string(kDefaultName), "", LetterRules::kUnicode},
      {oid::kDefaultCollation + 3, std::string(kDefaultName), "", LetterRules::kUnicode, true},
      {oid::kDefaultCollation + 4, std::string(kDefaultName), "", LetterRules::kSimple},
      {oid::kDefaultCollation + 5, std::string(kDefaultName), "", LetterRules::kFull}};
  return kUnlisted;
}

Collation IcuCollationOf(Oid collation, std::string_view locale) {
  const std::string_view language = locale.substr(0, locale.find('-'));
  return {collation, fmt::format("{}{}", locale, kIcuSuffix), std::string(locale),
          LetterRules::kIcu, language == "tr" || language == "az"};
}

std::vector<Collation> ListCollations() {
  constexpr Oid kUcsBasic = 12340;
  std::vector<Collation> all = {{oid::kDefaultCollation, std::string(kDefaultName)},
                                {811, "pg_c_utf8", "", LetterRules::kSimple},
                                {oid::kCCollation, "C"},
                                {oid::kPosixCollation, "POSIX"},
                                {6411, "pg_unicode_fast", "", LetterRules::kFull},
                                {kUcsBasic, "ucs_basic"},
                                {kUcsBasic + 1, "C.utf8", "", LetterRules::kUnicode}};
  std::set<std::string> listed;
  const auto add = [&](std::string_view locale) {
    const Oid next = kFirstIcuCollation + listed.size();
    if (listed.emplace(locale).second) all.push_back(IcuCollationOf(next, locale));
  };
  for (std::string_view rest = kIcu72Locales; !rest.empty(); rest.remove_prefix(rest.find(' ') + 1))
    add(rest.substr(0, rest.find(' ')));
  int32_t count = 0;
  const icu::Locale* locales = icu::Locale::getAvailableLocales(count);
  for (const icu::Locale& locale : std::span(locales, count)) {
    UErrorCode status = U_ZERO_ERROR;
    add(locale.toLanguageTag<std::string>(status));
  }
  all.push_back({all.back().oid + 1, "unicode", "und", LetterRules::kIcu});
  return all;
}

bool HaveSameRules(const Collation& one, const Collation& other) {
  return one.name == other.name && one.icu_locale == other.icu_locale &&
         one.letters == other.letters && one.turkic == other.turkic;
}

// Every collation that orders through ICU: the listed ones, then those that have been asked for.
//
// It is a memo. An entry never changes once it is there, so any thread may read without a lock.
class IcuCollations {
 public:
  struct Entry {
    Collation collation;
    std::once_flag opened;
    icu::LocalUCollatorPointer collator;
  };

  static IcuCollations& Get() {
    static IcuCollations table;
    return table;
  }

  // Null if there is none.
  Entry* Find(Oid collation) const {
    const size_t index = collation - kFirstIcuCollation;
    return index < size_.load() ? entries_[index].get() : nullptr;
  }

  Oid Intern(const Collation& rules) {
    const std::scoped_lock lock(mutex_);
    for (const auto& entry : std::span(entries_).first(size_)) {
      if (HaveSameRules(entry->collation, rules)) return entry->collation.oid;
    }
    return Add(rules);
  }

 private:
  IcuCollations() : entries_(kMaxIcuCollations) {
    for (const Collation& collation : BuiltinCollations()) {
      if (IsIcuCollation(collation.oid)) Add(collation);
    }
  }

  Oid Add(Collation rules) {
    if (size_ == entries_.size())
      throw Error(sqlstate::kProgramLimitExceeded, "too many different locales are in use");
    const Oid added = rules.oid = kFirstIcuCollation + size_;
    entries_[size_] = std::make_unique<Entry>();
    entries_[size_]->collation = std::move(rules);
    ++size_;
    return added;
  }

  std::vector<std::unique_ptr<Entry>> entries_;
  std::atomic<size_t> size_ = 0;
  std::mutex mutex_;  // Held to add an entry.
};

const Collation* FindCollationByOid(Oid collation) {
  if (IsIcuCollation(collation)) {
    const IcuCollations::Entry* entry = IcuCollations::Get().Find(collation);
    return entry != nullptr ? &entry->collation : nullptr;
  }
  for (const Collation& each : UnlistedCollations()) {
    if (each.oid == collation) return &each;
  }
  for (const Collation& each : BuiltinCollations()) {
    if (each.oid >= collation) return each.oid == collation ? &each : nullptr;
  }
  return nullptr;
}

[[noreturn]] void ThrowNoSuchCollation(Oid collation) {
  throw Error(sqlstate::kUndefinedObject, "collation with OID {} does not exist", collation);
}

icu::LocalUCollatorPointer OpenCollator(const std::string& tag) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale locale = icu::Locale::forLanguageTag(tag, status);
  return icu::LocalUCollatorPointer(ucol_open(locale.getName(), &status));
}

[[noreturn]] void ThrowCannotOpen(std::string_view tag) {
  throw Error(sqlstate::kInvalidParameterValue, "could not open collator for locale \"{}\"", tag);
}

const UCollator* CollatorOf(Oid collation) {
  IcuCollations::Entry* entry = IcuCollations::Get().Find(collation);
  if (entry == nullptr) ThrowNoSuchCollation(collation);
  std::call_once(entry->opened,
                 [&] { entry->collator = OpenCollator(entry->collation.icu_locale); });
  if (entry->collator.isNull()) ThrowCannotOpen(entry->collation.icu_locale);
  return entry->collator.getAlias();
}

// A collator that normalizes sorts each run of combining marks, in quadratic time and without a way
// to stop it. No language needs more than a few.
void RequireShortRunsOfMarks(const UCollator* collator, std::string_view text) {
  constexpr size_t kMostMarks = 256;
  if (text.size() <= 2 * kMostMarks) return;
  UErrorCode status = U_ZERO_ERROR;
  if (ucol_getAttribute(collator, UCOL_NORMALIZATION_MODE, &status) != UCOL_ON) return;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0, marks = 0; at < text.size();) {
    UChar32 letter = 0;
    U8_NEXT_OR_FFFD(bytes, at, text.size(), letter);
    const bool is_mark =
        letter >= 0x300 && u_getIntPropertyValue(letter, UCHAR_LEAD_CANONICAL_COMBINING_CLASS) != 0;
    marks = is_mark ? marks + 1 : 0;
    if (marks > kMostMarks) {
      throw Error(sqlstate::kProgramLimitExceeded,
                  "this collation cannot order more than {} combining marks in a row", kMostMarks);
    }
  }
}

std::string VersionText(const UVersionInfo version) {
  char text[U_MAX_VERSION_STRING_LENGTH];
  u_versionToString(version, text);
  return text;
}

}  // namespace

std::span<const Collation> BuiltinCollations() {
  static const std::vector<Collation> all = ListCollations();
  return all;
}

const Collation* FindCollation(std::string_view name) {
  for (const Collation& collation : BuiltinCollations()) {
    if (collation.name == name) return &collation;
  }
  return nullptr;
}

const Collation& GetCollation(Oid collation) {
  const Collation* found = FindCollationByOid(collation);
  if (found == nullptr) ThrowNoSuchCollation(collation);
  return *found;
}

std::string_view CollationName(Oid collation) {
  const Collation* found = FindCollationByOid(collation);
  return found != nullptr ? found->name : std::string_view();
}

Oid StoredCollation(std::string_view name) {
  for (const Oid special : {oid::kNone, kIndeterminateCollation}) {
    if (name == CollationName(special)) return special;
  }
  if (const Collation* found = FindCollation(name)) return found->oid;
  if (!name.ends_with(kIcuSuffix))
    throw Error(sqlstate::kDataCorrupted, "stored collation \"{}\" is not known", name);
  name.remove_suffix(kIcuSuffix.size());
  return IcuCollations::Get().Intern(IcuCollationOf(oid::kNone, name));
}

Oid DatabaseCollation(const Collation& rules) {
  Collation wanted = rules;
  wanted.name = kDefaultName;
  for (const Collation& each : UnlistedCollations()) {
    if (HaveSameRules(each, wanted)) return each.oid;
  }
  if (OpenCollator(wanted.icu_locale).isNull()) ThrowCannotOpen(wanted.icu_locale);
  return IcuCollations::Get().Intern(wanted);
}

Oid DeclaredCollation(Oid actual) {
  return CollationName(actual) == kDefaultName ? oid::kDefaultCollation : actual;
}

void ThrowIndeterminateCollation(std::string_view purpose) {
  throw Error(sqlstate::kIndeterminateCollation,
              "could not determine which collation to use for {}", purpose)
      .Hint("Use the COLLATE clause to set the collation explicitly.");
}

LetterRules LetterRulesOf(Oid collation) {
  RequireCollation(collation, "regular expression");
  return GetCollation(collation).letters;
}

int CompareWithIcu(std::string_view left, std::string_view right, Oid collation) {
  const UCollator* collator = CollatorOf(collation);
  RequireShortRunsOfMarks(collator, left);
  RequireShortRunsOfMarks(collator, right);
  UErrorCode status = U_ZERO_ERROR;
  const int order =
      ucol_strcollUTF8(collator, left.data(), left.size(), right.data(), right.size(), &status);
  if (U_FAILURE(status))
    throw Error(sqlstate::kSystemError, "collation failed: {}", u_errorName(status));
  return order != 0 ? order : left.compare(right);
}

// ICU's key ends with its only zero. The text follows, to break ties.
void AppendCollationKey(std::string_view text, Oid collation, std::string& out) {
  const UCollator* collator = CollatorOf(collation);
  RequireShortRunsOfMarks(collator, text);
  const auto wide = icu::UnicodeString::fromUTF8(text);
  const size_t start = out.size();
  const auto fill = [&](size_t room) -> size_t {
    builtin::CheckValueSize(room);
    out.resize(start + room);
    return ucol_getSortKey(collator, wide.getBuffer(), wide.length(),
                           reinterpret_cast<uint8_t*>(out.data() + start), room);
  };
  const size_t size = fill(text.size() + text.size() / 2 + 16);
  if (size == 0) throw Error(sqlstate::kOutOfMemory, "could not make a sort key");
  if (start + size > out.size()) fill(size);
  out.resize(start + size);
  out.append(text) += '\0';
}

std::string CollationVersion(Oid collation) {
  if (!IsIcuCollation(collation)) return {};
  UVersionInfo version{};
  ucol_getVersion(CollatorOf(collation), version);
  return VersionText(version);
}

// Every collation is the root one, tailored by CLDR's rules for its locale.
std::string TextRulesVersion() {
  UVersionInfo unicode{};
  u_getUnicodeVersion(unicode);
  UVersionInfo tailorings{};
  UErrorCode status = U_ZERO_ERROR;
  ulocdata_getCLDRVersion(tailorings, &status);
  return fmt::format("collator {}, CLDR {}, Unicode {}", CollationVersion(kFirstIcuCollation),
                     VersionText(tailorings), VersionText(unicode));
}

}  // namespace throngdb::inline types_layer
