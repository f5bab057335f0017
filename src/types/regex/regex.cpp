#include "types/regex/regex.h"

#include <algorithm>
#include <memory>
#include <string>

#include "runtime/fibers/fiber.h"
#include "types/regex/backtracker.h"
#include "types/regex/syntax.h"

namespace throngdb::inline types_layer {

class RegexCache {
 public:
  regex::Regex& Get(std::string_view expression, regex::Options options) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.options == options && entry.expression == expression;
    });
    if (found == entries_.end()) {
      auto compiled = std::make_unique<regex::Regex>(expression, options);
      MakeRoom();
      entries_.insert(entries_.begin(), {std::string(expression), options, std::move(compiled)});
    } else {
      std::rotate(entries_.begin(), found, found + 1);
    }
    return *entries_.front().compiled;
  }

 private:
  static constexpr size_t kMaxEntries = 32;
  static constexpr size_t kMaxBytes = size_t{16} << 20;

  struct Entry {
    std::string expression;
    regex::Options options;
    std::unique_ptr<regex::Regex> compiled;
  };

  void MakeRoom() {
    size_t kept = 0;
    for (size_t bytes = 0; kept < std::min(entries_.size(), kMaxEntries - 1); ++kept) {
      bytes += entries_[kept].expression.size() + entries_[kept].compiled->bytes();
      if (bytes > kMaxBytes) break;
    }
    entries_.resize(kept);
  }

  std::vector<Entry> entries_;  // The one used last comes first.
};

}  // namespace throngdb::inline types_layer

namespace throngdb::regex {

Regex& Regex::Get(std::string_view expression, Options options, Context& context) {
  if (context.regexes == nullptr) context.regexes = std::make_shared<RegexCache>();
  return context.regexes->Get(expression, options);
}

Regex::Regex(std::string_view expression, Options options)
    : program_(Compile(Parse(expression, options))), dfa_(program_) {}

size_t Regex::bytes() const {
  return program_.automaton.bytes() + program_.parts.size() * sizeof(Part) + dfa_.bytes();
}

bool Regex::OccursIn(std::string_view text) {
  const Part& root = program_.parts[program_.root];
  if (root.traits.refers_back) return Matcher(*this, text).Next();
  Scanner scanner(program_, dfa_, text);
  if (program_.starts_at_text_start) return scanner.First(root.route, 0, text.size()).has_value();
  if (program_.ends_at_text_end)
    return scanner.First(program_.backward, text.size(), 0).has_value();
  return scanner.First(program_.any_end, 0, text.size()).has_value();
}

bool Matcher::Next() {
  YieldPoint();
  const size_t size = scanner_.text().size();
  if (from_ > size || (from_ > 0 && program_.starts_at_text_start)) return false;
  captures_.clear();
  const bool refers_back = program_.parts[program_.root].traits.refers_back;
  const std::optional<Extent> found = refers_back ? SearchWithBackReferences() : Search();
  if (!found) return false;
  match_ = *found;
  from_ = match_.end;
  if (match_.begin == match_.end) from_ = from_ < size ? scanner_.After(from_, 1) : size + 1;
  return true;
}

// A forward scan finds where the match ends. No match with that end starts before it does, so it is
// the longest that a backward scan from there finds.
std::optional<Extent> Matcher::Search() {
  const Part& root = program_.parts[program_.root];
  const size_t size = scanner_.text().size();
  if (program_.starts_at_text_start) {
    const std::optional<size_t> end = root.prefers_shorter() ? scanner_.First(root.route, 0, size)
                                                             : scanner_.Last(root.route, 0, size);
    return end ? std::optional(Extent{0, *end}) : std::nullopt;
  }
  const std::optional<size_t> end =
      program_.ends_at_text_end
          ? size
          : scanner_.Last(program_.first_match_end, from_, size, {}, &dead_ends_);
  if (!end) return std::nullopt;
  const std::optional<size_t> begin = scanner_.Last(program_.backward, *end, from_);
  return begin ? std::optional(Extent{*begin, *end}) : std::nullopt;
}

std::optional<Extent> Matcher::SearchWithBackReferences() {
  const size_t size = scanner_.text().size();
  if (!possible_starts_) possible_starts_ = scanner_.All(program_.any_start, size, from_);
  captures_.resize(program_.groups + 1);
  Backtracker backtracker(program_, scanner_, captures_);
  for (size_t begin = from_; begin <= size; ++begin) {
    YieldPoint();
    if (!possible_starts_->Contains(begin) || (begin == size && !TriesEndOfText())) continue;
    if (const std::optional<size_t> end = backtracker.MatchAt(begin)) return Extent{begin, *end};
  }
  return std::nullopt;
}

// PostgreSQL tries starts in batches, each up to the nearest end that the automaton allows, and
// opens no new batch at the end of the text. This decides whether an empty match there is found.
bool Matcher::TriesEndOfText() {
  const size_t size = scanner_.text().size();
  size_t batch = from_;
  do {
    const std::optional<size_t> end = scanner_.First(program_.any_end, batch, size);
    if (!end || *end == size) return true;
    batch = scanner_.After(*end, 1);
  } while (batch < size);
  return false;
}

std::optional<Extent> Matcher::Group(size_t number) {
  if (number == 0) return match_;
  if (number > program_.groups) return std::nullopt;
  if (captures_.empty()) {
    captures_.resize(program_.groups + 1);
    Dissector(program_, scanner_, captures_).Dissect(program_.parts[program_.root], match_);
  }
  return captures_[number];
}

}  // namespace throngdb::regex
