#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "catalog/object.h"
#include "session/settings/setting_definitions.h"

namespace throngdb::inline session_layer {
namespace {

struct Unit {
  std::string_view name;
  int64_t size;
};

// Largest first.
constexpr Unit kMemoryUnits[] = {
    {"TB", int64_t{1} << 40}, {"GB", 1 << 30}, {"MB", 1 << 20}, {"kB", 1 << 10}, {"B", 1}};
constexpr Unit kTimeUnits[] = {{"d", 86'400'000'000}, {"h", 3'600'000'000}, {"min", 60'000'000},
                               {"s", 1'000'000},      {"ms", 1'000},        {"us", 1}};

constexpr std::array<std::string_view, 4> kIsolationNames = {"read uncommitted", "read committed",
                                                             "repeatable read", "serializable"};

std::span<const Unit> UnitsLike(std::string_view unit) {
  if (unit.empty()) return {};
  if (unit.back() == 'B') return kMemoryUnits;
  return kTimeUnits;
}

// Zero if there is no such unit.
int64_t SizeOf(std::span<const Unit> units, std::string_view name) {
  for (const Unit& unit : units) {
    if (unit.name == name) return unit.size;
  }
  return 0;
}

std::string Lowered(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<bool> ParseBool(std::string_view text) {
  const std::string word = Lowered(text);
  const auto begins = [&](std::string_view whole) { return whole.starts_with(word); };
  if (word.empty() || word == "o") return std::nullopt;
  if (begins("true") || begins("yes") || begins("on") || word == "1") return true;
  if (begins("false") || begins("no") || begins("off") || word == "0") return false;
  return std::nullopt;
}

// An integer is hexadecimal after 0x, and octal after 0.
std::from_chars_result ReadLeadingNumber(std::string_view text, SettingType type, double& number) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (type != SettingType::kInteger || !text.starts_with('0') ||
      (!is_hexadecimal && text.find_first_of(".eE") != std::string_view::npos))
    return std::from_chars(text.data(), text.data() + text.size(), number);
  uint64_t whole = 0;
  const std::from_chars_result result =
      std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), text.data() + text.size(), whole,
                      is_hexadecimal ? 16 : 8);
  number = static_cast<double>(whole);
  return result;
}

// In the setting's own unit.
double ParseNumber(const SettingDefinition& definition, std::string_view text) {
  std::string_view rest = Trimmed(text);
  if (rest.starts_with('+')) rest.remove_prefix(1);
  double number = 0;
  const auto [end, failure] = ReadLeadingNumber(rest, definition.type, number);
  if (failure != std::errc() || !std::isfinite(number)) {
    throw InvalidSettingValue(definition.name, text);
  }
  const std::string_view suffix = Trimmed(rest.substr(end - rest.data()));
  if (suffix.empty()) return number;
  const std::span<const Unit> units = UnitsLike(definition.unit);
  if (const int64_t size = SizeOf(units, suffix); size != 0) {
    return number * static_cast<double>(size) / static_cast<double>(UnitSize(definition));
  }
  Error error = InvalidSettingValue(definition.name, text);
  if (units.empty()) throw Error(error);
  throw std::move(error).Hint(
      units.data() == kMemoryUnits
          ? R"(Valid units for this parameter are "B", "kB", "MB", "GB", and "TB".)"
          : R"(Valid units for this parameter are "us", "ms", "s", "min", "h", and "d".)");
}

std::string NormalizeNumber(const SettingDefinition& definition, std::string_view text) {
  double number = ParseNumber(definition, text);
  const bool whole = definition.type == SettingType::kInteger;
  // A size or a time that is finer than the unit need not keep the server from starting.
  if (definition.Has(SettingDefinition::kAtStart) && !definition.unit.empty() && number > 0)
    number = std::max(number, 1.0);
  if (whole) number = std::rint(number) + 0.0;  // The sum turns -0 into 0.
  if (whole && definition.maximum <= INT32_MAX && (number > INT32_MAX || number < INT32_MIN)) {
    throw InvalidSettingValue(definition.name, text).Hint("Value exceeds integer range.");
  }
  std::string value = whole ? fmt::format("{:.0f}", number) : fmt::format("{:g}", number);
  if (number < static_cast<double>(definition.minimum) ||
      number > static_cast<double>(definition.maximum)) {
    throw Error(sqlstate::kInvalidParameterValue,
                "{}{}{} is outside the valid range for parameter \"{}\" ({} .. {})", value,
                definition.unit.empty() ? "" : " ", definition.unit, definition.name,
                definition.minimum, definition.maximum);
  }
  return value;
}

// In bytes or microseconds.
int64_t AmountOf(const SettingDefinition& definition, std::string_view value) {
  if (definition.type == SettingType::kInteger) return SettingNumber(value) * UnitSize(definition);
  return std::llround(ParseNumber(definition, value) * static_cast<double>(UnitSize(definition)));
}

std::string NormalizeChoice(const SettingDefinition& definition, std::string_view text) {
  const std::string choices(definition.choices);
  const std::vector<std::string> words = absl::StrSplit(choices, ',');
  std::string word = Lowered(text);
  if (choices.ends_with("on,off")) {
    if (const std::optional<bool> truth = ParseBool(word)) word = *truth ? "on" : "off";
  }
  if (std::ranges::find(words, word) != words.end()) return word;
  throw InvalidSettingValue(definition.name, text)
      .Hint(fmt::format("Available values: {}.", absl::StrReplaceAll(choices, {{",", ", "}})));
}

// Takes one identifier from the front of `rest`.
std::optional<std::string> TakeIdentifier(std::string_view& rest) {
  if (!rest.starts_with('"')) {
    const std::string_view word = rest.substr(0, rest.find_first_of(", \t\n\r\f"));
    rest.remove_prefix(word.size());
    if (word.empty()) return std::nullopt;
    return Lowered(word);
  }
  std::string name;
  while (true) {
    const size_t quote = rest.find('"', 1);
    if (quote == std::string_view::npos) return std::nullopt;
    name += rest.substr(1, quote - 1);
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) return name;
    name += '"';
  }
}

}  // namespace

std::string NormalizeSetting(const SettingDefinition& definition, std::string_view text) {
  switch (definition.type) {
    case SettingType::kBool:
      if (const std::optional<bool> truth = ParseBool(text)) return *truth ? "on" : "off";
      throw Error(sqlstate::kInvalidParameterValue, "parameter \"{}\" requires a Boolean value",
                  definition.name);
    case SettingType::kInteger:
    case SettingType::kReal:
      return NormalizeNumber(definition, text);
    case SettingType::kEnum:
      return NormalizeChoice(definition, text);
    case SettingType::kString:
      break;
  }
  return std::string(text);
}

std::string DisplaySetting(const SettingDefinition& definition, std::string_view value) {
  const std::span<const Unit> units = UnitsLike(definition.unit);
  const int64_t amount = units.empty() ? 0 : AmountOf(definition, value);
  for (const Unit& unit : units) {
    if (amount > 0 && amount % unit.size == 0) {
      return fmt::format("{}{}", amount / unit.size, unit.name);
    }
  }
  return std::string(value);
}

int64_t UnitSize(const SettingDefinition& definition) {
  constexpr int64_t kPageBytes = 8192;
  return definition.unit == "8kB" ? kPageBytes
                                  : SizeOf(UnitsLike(definition.unit), definition.unit);
}

int64_t SettingNumber(std::string_view value) {
  int64_t number = 0;
  std::from_chars(value.data(), value.data() + value.size(), number);
  return number;
}

std::optional<std::vector<std::string>> SplitIdentifiers(std::string_view list) {
  std::vector<std::string> names;
  list = Trimmed(list);
  if (list.empty()) return names;
  while (true) {
    const std::optional<std::string> name = TakeIdentifier(list);
    if (!name) return std::nullopt;
    names.emplace_back(ClipToBytes(*name, kMaxNameBytes));
    list = Trimmed(list);
    if (list.empty()) return names;
    if (list.front() != ',') return std::nullopt;
    list = Trimmed(list.substr(1));
  }
}

std::string_view IsolationName(ast::Isolation isolation) { return kIsolationNames[Raw(isolation)]; }

ast::Isolation IsolationNamed(std::string_view name) {
  return static_cast<ast::Isolation>(std::ranges::find(kIsolationNames, name) -
                                     kIsolationNames.begin());
}

Error InvalidSettingValue(std::string_view name, std::string_view value) {
  return Error(sqlstate::kInvalidParameterValue, "invalid value for parameter \"{}\": \"{}\"", name,
               value);
}

}  // namespace throngdb::inline session_layer
