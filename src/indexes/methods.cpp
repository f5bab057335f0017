#include "indexes/methods.h"

#include <algorithm>

#include "base/error.h"
#include "indexes/gin/gin.h"

namespace throngdb::inline indexes_layer {
namespace {

constexpr const IndexMethod* kIndexMethods[] = {&kBtreeMethod, &kHashMethod, &kGinMethod};

constexpr std::string_view kUnsupportedMethods[] = {"brin", "gist", "spgist"};
constexpr std::string_view kUnsupportedClassPrefixes[] = {"gin_", "tsvector_"};

}  // namespace

std::span<const IndexMethod* const> IndexMethods() { return kIndexMethods; }

const IndexMethod* FindIndexMethod(std::string_view name) {
  const auto found = std::ranges::find(kIndexMethods, name, &IndexMethod::name);
  return found != std::end(kIndexMethods) ? *found : nullptr;
}

void RefuseUnsupportedIndexMethod(std::string_view name) {
  if (std::ranges::count(kUnsupportedMethods, name) > 0)
    throw Unsupported(fmt::format("index access method \"{}\"", name));
}

void RefuseUnsupportedOperatorClass(std::string_view name) {
  for (const std::string_view prefix : kUnsupportedClassPrefixes) {
    if (name.starts_with(prefix)) throw Unsupported(fmt::format("operator class \"{}\"", name));
  }
}

}  // namespace throngdb::inline indexes_layer
