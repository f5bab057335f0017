// Runs the routes of a program over one text. Positions are byte offsets between characters.
#pragma once

#include <unicode/utf8.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "types/regex/dfa.h"
#include "types/regex/program.h"

namespace throngdb::regex {

class PositionSet {
 public:
  // It can hold the positions from `first` to `last`.
  PositionSet(size_t first, size_t last) : first_(first), more_words_((last - first) / kWordBits) {}

  void Add(size_t position) {
    const size_t bit = position - first_;
    (bit < kWordBits ? first_word_ : more_words_[bit / kWordBits - 1]) |= Mask(bit);
  }
  bool Contains(size_t position) const {
    const size_t bit = position - first_;
    return ((bit < kWordBits ? first_word_ : more_words_[bit / kWordBits - 1]) & Mask(bit)) != 0;
  }

 private:
  static constexpr size_t kWordBits = 64;
  static uint64_t Mask(size_t bit) { return uint64_t{1} << bit % kWordBits; }

  size_t first_;
  uint64_t first_word_ = 0;  // A short text needs no allocation.
  std::vector<uint64_t> more_words_;
};

// What one search for a longest match hands on to the next, which starts where that match ends.
// To be sure of the longest, a scan runs on past it until all its threads have died. If the next
// scan followed those same threads again, a*b|a would take quadratic time over "aaaa".
struct DeadEnds {
  size_t position = 0;
  std::vector<StateId> states;
};

// Which ends of a match will do.
struct EndFilter {
  size_t least = 0;
  const PositionSet* among = nullptr;

  bool Allows(size_t position) const {
    return position >= least && (among == nullptr || among->Contains(position));
  }
};

// Each scan goes from `from` as far as `limit` at most, and takes time linear in that distance.
// Constraints see the whole text.
class Scanner {
 public:
  // Scans the text once for each lookaround.
  Scanner(const Program& program, Dfa& dfa, std::string_view text);

  std::string_view text() const { return text_; }

  // These two give the end of the match that the route reports first, or last.
  std::optional<size_t> First(RouteId route, size_t from, size_t limit, EndFilter filter = {});
  std::optional<size_t> Last(RouteId route, size_t from, size_t limit, EndFilter filter = {},
                             DeadEnds* dead_ends = nullptr);

  PositionSet All(RouteId route, size_t from, size_t limit);

  struct Reach {
    size_t position = 0;
    bool more = false;  // There may be ends beyond the limit.
  };
  // Appends the ends in order.
  Reach List(RouteId route, size_t from, size_t limit, EndFilter filter, std::vector<size_t>& ends);

  // These move the position over a character, which must be there, and return that.
  char32_t ReadForward(size_t& position) const {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(text_.data(), position, text_.size(), character);
    return character;
  }
  char32_t ReadBackward(size_t& position) const {
    auto offset = static_cast<int32_t>(position);
    UChar32 character = 0;
    U8_PREV_OR_FFFD(text_.data(), 0, offset, character);
    position = offset;
    return character;
  }

  // The position so many characters on, or the end of the text.
  size_t After(size_t position, size_t characters) const;
  size_t Before(size_t position, size_t characters) const;

 private:
  struct Cursor {
    RouteId route = 0;
    size_t position = 0;
    Dfa::Rows rows;
    bool over = false;
  };

  Cursor Start(RouteId route, size_t position);
  Symbol ReadSymbol(Direction direction, size_t& position);
  Dfa::Move Advance(Cursor& cursor, Symbol symbol);
  void SkipToPrefix(Cursor& cursor, size_t limit);

  // Reports the matches that end before the limit, each with the row that follows it, until
  // `report` returns false.
  template <Direction Way, typename Report>
  void RunUpTo(Cursor& cursor, size_t limit, Report& report);
  // Also reports a match that ends at the limit.
  template <typename Report>
  void Run(Cursor& cursor, size_t limit, Report& report);

  const Program& program_;
  Dfa& dfa_;
  std::string_view text_;
  std::vector<PositionSet> lookarounds_;  // Where the body of each matches.
};

}  // namespace throngdb::regex
