#include "cli/configuration_file.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <set>

#include "base/error.h"

namespace throngdb::inline cli_layer {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestInclusion = 10;
constexpr std::string_view kSpace = " \t\r";

std::string_view TakeWord(std::string_view& rest, std::string_view delimiters) {
  const std::string_view word = rest.substr(0, rest.find_first_of(delimiters));
  rest.remove_prefix(word.size());
  return word;
}

void SkipBlanks(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(kSpace), rest.size()));
  if (rest.starts_with('#')) rest = {};
}

char TakeEscape(std::string_view& rest) {
  int code = 0;
  const auto [end, failure] =
      std::from_chars(rest.data(), rest.data() + std::min<size_t>(rest.size(), 3), code, 8);
  if (failure == std::errc() && rest[0] != '-') {
    rest.remove_prefix(end - rest.data());
    return static_cast<char>(code);
  }
  const char letter = std::exchange(rest, rest.substr(1))[0];
  const size_t known = std::string_view("bfnrt").find(letter);
  return known == std::string_view::npos ? letter : "\b\f\n\r\t"[known];
}

// Nothing if the quote is not closed.
std::optional<std::string> TakeQuoted(std::string_view& rest) {
  std::string value;
  for (rest.remove_prefix(1); !rest.empty();) {
    const char c = std::exchange(rest, rest.substr(1))[0];
    if (c == '\'' && !rest.starts_with('\'')) return value;
    if (c == '\'') rest.remove_prefix(1);
    value += c == '\\' && !rest.empty() ? TakeEscape(rest) : c;
  }
  return std::nullopt;
}

// False if the line is malformed. The name stays empty if it is blank.
bool ParseLine(std::string_view rest, SettingAssignment& into) {
  SkipBlanks(rest);
  if (rest.empty()) return true;
  into.name = absl::AsciiStrToLower(std::string(TakeWord(rest, " \t\r=#'")));
  SkipBlanks(rest);
  if (rest.starts_with('=')) rest.remove_prefix(1);
  SkipBlanks(rest);
  if (into.name.empty() || rest.empty()) return false;
  const std::optional<std::string> value =
      rest.starts_with('\'') ? TakeQuoted(rest) : std::string(TakeWord(rest, " \t\r#'"));
  into.value = value.value_or("");
  SkipBlanks(rest);
  return value.has_value() && rest.empty();
}

void ReadInto(std::vector<SettingAssignment>& all, const fs::path& path, int depth) {
  if (depth > kDeepestInclusion)
    throw Error(sqlstate::kConfigFileError, "\"{}\" is included too deeply", path.string());
  std::ifstream file(path);
  if (!file || fs::is_directory(path))
    throw Error(sqlstate::kConfigFileError, "could not read configuration file \"{}\"",
                path.string());
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    SettingAssignment assignment{.place = fmt::format("{}, line {}", path.string(), ++number),
                                 .base = path.parent_path()};
    if (!ParseLine(line, assignment))
      throw Error(sqlstate::kSyntaxError, "{}: expected name = value", assignment.place);
    const fs::path named = assignment.base / assignment.value;
    if (assignment.name == "include" || assignment.name == "include_if_exists") {
      if (assignment.name == "include" || fs::exists(named)) ReadInto(all, named, depth + 1);
    } else if (assignment.name == "include_dir") {
      for (const fs::path& entry :
           std::set<fs::path>(fs::directory_iterator(named), fs::directory_iterator())) {
        if (entry.extension() == ".conf" && !entry.filename().string().starts_with('.'))
          ReadInto(all, entry, depth + 1);
      }
    } else if (!assignment.name.empty()) {
      all.push_back(std::move(assignment));
    }
  }
}

}  // namespace

std::vector<SettingAssignment> ReadConfigurationFile(const std::filesystem::path& path) {
  std::vector<SettingAssignment> all;
  ReadInto(all, path, 0);
  return all;
}

}  // namespace throngdb::inline cli_layer
