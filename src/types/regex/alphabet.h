#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "types/regex/program.h"

namespace throngdb::regex {

// Stands for all the characters that an expression does not tell apart.
using Symbol = uint32_t;

// What constraints see to one side of a position.
enum class Side : uint8_t { kOther, kWord, kNewline, kEdge };
inline constexpr size_t kSides = 4;

// The symbols of one program. Those for characters beyond ASCII are made as texts bring them.
class Alphabet {
 public:
  static constexpr Symbol kWideByte = 0;  // No character: the byte is part of a longer one.
  static constexpr Symbol kEdge = 1;      // What lies beyond each end of the text.

  explicit Alphabet(const Program& program);

  const uint8_t* byte_symbols() const { return byte_symbols_.data(); }
  Symbol SymbolOf(char32_t character) {
    if (character < kAsciiLimit) return byte_symbols_[character];
    const Symbol known = KnownWideSymbolOf(character);
    return known != kWideByte ? known : LearnWideSymbol(character);
  }
  // `kWideByte` until `SymbolOf` has met the character.
  Symbol KnownWideSymbolOf(char32_t character) const {
    const size_t page = character / kPageCharacters;
    if (page >= pages_.size() || pages_[page] == nullptr) return sole_wide_symbol_;
    return (*pages_[page])[character % kPageCharacters];
  }

  size_t size() const { return symbols_.size(); }
  char32_t ExampleOf(Symbol symbol) const { return symbols_[symbol].example; }
  Side SideOf(Symbol symbol) const { return symbols_[symbol].side; }

 private:
  static constexpr size_t kPageCharacters = 256;
  using Page = std::array<Symbol, kPageCharacters>;

  struct Description {
    char32_t example = 0;
    Side side = Side::kOther;
  };

  Symbol LearnWideSymbol(char32_t character);
  Side SideOfCharacter(char32_t character) const;
  Symbol AddSymbol(char32_t example);

  const Program& program_;
  std::array<uint8_t, 256> byte_symbols_ = {};
  std::vector<Description> symbols_;

  Symbol sole_wide_symbol_ = kWideByte;  // Set if the program tells none of them apart.
  std::vector<SetId> dividing_sets_;
  std::map<std::vector<uint32_t>, Symbol> by_membership_;  // The side, then the sets that hold it.
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace throngdb::regex
