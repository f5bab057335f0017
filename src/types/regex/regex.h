#pragma once

#include <span>
#include <string_view>

#include "types/context.h"
#include "types/regex/syntax.h"

namespace throngdb::builtin {

// A compiled expression. For one fiber at a time.
class Regex {
 public:
  // From the session's cache. The result is valid until the next call.
  static Regex& Compile(std::string_view expression, RegexOptions options, Context& context);

  virtual ~Regex() = default;

  size_t groups() const { return groups_; }

  // Looks for the first match from a byte offset on. `found` is empty, or gets the match and then
  // each group. A group that took no part gets a null data().
  virtual bool Search(std::string_view text, size_t from, std::span<std::string_view> found) = 0;

 protected:
  explicit Regex(size_t groups) : groups_(groups) {}

 private:
  size_t groups_;
};

}  // namespace throngdb::builtin
