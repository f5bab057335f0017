#include "types/numbers/digits.h"

#include "types/core/pace.h"
#include "types/core/support.h"

namespace throngdb::builtin {

int ConsumeBasePrefix(std::string_view& text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  const char letter = ToLower(text[1]);
  const int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  if (base != 10) text.remove_prefix(2);
  return base;
}

std::string_view ConsumeDigitGroups(std::string_view& text, int base, std::string& joined) {
  const auto is_digit = [&](size_t at) {
    return at < text.size() && HexValue(text[at]) >= 0 && HexValue(text[at]) < base;
  };
  size_t end = 0;
  bool has_groups = false;
  for (Pace pace; end < text.size(); ++end, pace.Step()) {
    if (is_digit(end)) continue;
    if (text[end] != '_' || !is_digit(end + 1) || (end == 0 && base == 10)) break;
    has_groups = true;
  }
  const std::string_view written = text.substr(0, end);
  text.remove_prefix(end);
  if (!has_groups) return written;
  joined = written;
  std::erase(joined, '_');
  return joined;
}

}  // namespace throngdb::builtin
