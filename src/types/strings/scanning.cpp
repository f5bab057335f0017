#include "types/strings/scanning.h"

#include <algorithm>
#include <cstring>

#include "types/core/pace.h"
#include "types/strings/encoding.h"

namespace throngdb::builtin {

// Unlike string_view::find, memmem is linear. A window is at least twice the needle, so the
// overlaps no more than double the work.
size_t FindSubstring(std::string_view text, std::string_view needle) {
  if (needle.empty()) return 0;
  const size_t step = std::max(Pace::kStrideBytes, needle.size());
  Pace pace;
  for (size_t start = 0; start + needle.size() <= text.size(); start += step) {
    const std::string_view window = text.substr(start, step + needle.size() - 1);
    const void* found = memmem(window.data(), window.size(), needle.data(), needle.size());
    if (found != nullptr) return static_cast<const char*>(found) - text.data();
    pace.Step(window.size());
  }
  return std::string_view::npos;
}

size_t LengthInCharacters(std::string_view text) {
  size_t count = 0;
  ForEachPiece(text, [&](std::string_view piece) { count += CountCharacters(piece); });
  return count;
}

std::string_view FirstCharacters(std::string_view text, size_t count) {
  if (count >= text.size()) return text;
  size_t bytes = 0;
  for (Pace pace; count > 0 && bytes < text.size();) {
    const size_t characters = std::min(count, Pace::kStrideBytes);
    bytes += PrefixBytes(text.substr(bytes), characters);
    count -= characters;
    pace.Step(characters);
  }
  return text.substr(0, bytes);
}

Value JoinBytes(std::initializer_list<std::string_view> parts, Arena& arena) {
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  char* const joined = arena.Allocate(size);
  char* end = joined;
  for (const std::string_view part : parts) {
    ForEachPiece(part, [&](std::string_view piece) { end = std::ranges::copy(piece, end).out; });
  }
  return Value::Bytes({joined, size});
}

}  // namespace throngdb::builtin
