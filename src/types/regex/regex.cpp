// RE2 runs the expressions that it can, in linear time. ICU, which backtracks, runs the others.

#include "types/regex/regex.h"

#include <re2/re2.h>
#include <unicode/uregex.h>
#include <unicode/utext.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <vector>

#include "runtime/fiber.h"

namespace throngdb {

class RegexCache {
 public:
  static constexpr size_t kCapacity = 32;

  struct Entry {
    std::string expression;
    builtin::RegexOptions options;
    std::unique_ptr<builtin::Regex> regex;
  };

  std::vector<Entry> entries;  // The one used last comes first.
};

namespace builtin {
namespace {

Error RegexTooComplex() { return InvalidRegex("regular expression is too complex"); }

class AutomatonRegex final : public Regex {
 public:
  explicit AutomatonRegex(const TranslatedRegex& translated)
      : Regex(translated.groups),
        longest_(Build(translated.pattern, true)),
        shortest_(translated.shortest.empty() ? nullptr : Build(translated.shortest, false)),
        pieces_(translated.groups + 1) {}

  bool Search(std::string_view text, size_t from, std::span<std::string_view> found) override {
    const re2::StringPiece whole(text.empty() ? "" : text.data(), text.size());
    size_t to = text.size();
    RE2::Anchor anchor = RE2::UNANCHORED;
    // A lazy expression sets the extent of the match. Within it, each group has its own preference.
    if (shortest_ != nullptr && !found.empty()) {
      if (!shortest_->Match(whole, from, to, anchor, pieces_.data(), 1)) return false;
      from = pieces_[0].data() - whole.data();
      to = from + pieces_[0].size();
      anchor = RE2::ANCHOR_BOTH;
    }
    if (!longest_->Match(whole, from, to, anchor, pieces_.data(), static_cast<int>(found.size()))) {
      return false;
    }
    for (size_t i = 0; i < found.size(); ++i) found[i] = {pieces_[i].data(), pieces_[i].size()};
    return true;
  }

 private:
  static std::unique_ptr<RE2> Build(const std::string& pattern, bool longest) {
    RE2::Options options(RE2::Quiet);
    options.set_longest_match(longest);
    auto automaton = std::make_unique<RE2>(pattern, options);
    if (!automaton->ok()) throw RegexTooComplex();
    return automaton;
  }

  std::unique_ptr<RE2> longest_;
  std::unique_ptr<RE2> shortest_;
  std::vector<re2::StringPiece> pieces_;
};

class BacktrackingRegex final : public Regex {
 public:
  explicit BacktrackingRegex(const TranslatedRegex& translated) : Regex(translated.groups) {
    UErrorCode status = U_ZERO_ERROR;
    matcher_.adoptInstead(
        uregex_openC(translated.pattern.c_str(), UREGEX_UNIX_LINES, nullptr, &status));
    uregex_setMatchCallback(matcher_.getAlias(), KeepGoing, &interruption_, &status);
    if (status == U_REGEX_LOOK_BEHIND_LIMIT) throw Unsupported("a lookbehind of unbounded length");
    if (U_FAILURE(status) != 0) throw RegexTooComplex();
  }

  bool Search(std::string_view text, size_t from, std::span<std::string_view> found) override {
    if (text.empty()) text = "";
    URegularExpression* matcher = matcher_.getAlias();
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer input(
        utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
    uregex_setUText(matcher, input.getAlias(), &status);
    const bool matched = uregex_find64(matcher, static_cast<int64_t>(from), &status) != 0;
    if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
    if (U_FAILURE(status) != 0) throw RegexTooComplex();
    for (int32_t i = 0; matched && i < std::ssize(found); ++i) {
      const int64_t start = uregex_start64(matcher, i, &status);
      found[i] = start < 0 ? std::string_view()
                           : text.substr(start, uregex_end64(matcher, i, &status) - start);
    }
    return matched;
  }

 private:
  // A search may take exponential time, so it yields and can be cancelled. No exception may pass
  // through ICU.
  static UBool KeepGoing(const void* interruption, int32_t /*steps*/) {
    try {
      Yield();
      CheckInterrupts();
      return 1;
    } catch (...) {
      *static_cast<std::exception_ptr*>(const_cast<void*>(interruption)) = std::current_exception();
      return 0;
    }
  }

  icu::LocalURegularExpressionPointer matcher_;
  std::exception_ptr interruption_;
};

std::unique_ptr<Regex> NewRegex(const TranslatedRegex& translated) {
  if (translated.needs_backtracking) return std::make_unique<BacktrackingRegex>(translated);
  return std::make_unique<AutomatonRegex>(translated);
}

}  // namespace

Regex& Regex::Compile(std::string_view expression, RegexOptions options, Context& context) {
  if (context.regexes == nullptr) context.regexes = std::make_shared<RegexCache>();
  std::vector<RegexCache::Entry>& entries = context.regexes->entries;
  size_t index = 0;
  while (index < entries.size() &&
         (entries[index].options != options || entries[index].expression != expression)) {
    ++index;
  }
  if (index == entries.size()) {
    entries.push_back(
        {std::string(expression), options, NewRegex(TranslateRegex(expression, options))});
  }
  for (; index > 0; --index) std::swap(entries[index], entries[index - 1]);
  if (entries.size() > RegexCache::kCapacity) entries.pop_back();
  return *entries.front().regex;
}

}  // namespace builtin
}  // namespace throngdb
