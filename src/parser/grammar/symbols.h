// The grammar's alphabet: a number for each keyword, each piece of punctuation and each other class
// of token. Spellings become numbers at compile time, so a misspelled keyword does not compile.
#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <span>
#include <string_view>

#include "parser/keyword_lists.h"
#include "parser/lexer.h"

namespace throngdb::grammar {

enum class Symbol : uint16_t {
  kEnd,
  kInvalid,     // Matches nothing.
  kIdentifier,  // Quoted, or no keyword.
  kInteger,     // Fits int4.
  kNumber,      // Any other.
  kString,
  kBits,
  kParameter,
  kOperator,  // One without a precedence or a use of its own.

  // Keywords that the next word gives another meaning.
  kNotBeforePredicate,  // NOT before BETWEEN, IN, LIKE, ILIKE or SIMILAR.
  kNullsBeforeOrder,    // NULLS before FIRST or LAST.
  kWithBeforeTime,      // WITH before TIME or ORDINALITY.
  kWithoutBeforeTime,

  kFirstSpelled,
};

// What a symbol may name, as bits.
enum NameUse : uint8_t {
  kAsColumn = 1,      // Also a table, a schema and most else.
  kAsFunction = 2,    // Also a type or a parameter.
  kAsLabel = 4,       // After AS or a dot.
  kAsBareLabel = 8,   // An output column, without AS.
  kAsPlainWord = 16,  // Where no keyword of PostgreSQL 15 may stand.
};

class SymbolTable {
 public:
  static constexpr size_t kMostSymbols = 640;

  consteval SymbolTable() {
    constexpr std::string_view kPunctuation[] = {"(", ")",  "[",  "]",  ",",  ";",  ".", ":",
                                                 "+", "-",  "*",  "/",  "%",  "^",  "<", ">",
                                                 "=", "<=", ">=", "<>", "::", ":=", "=>"};
    constexpr uint8_t kLabels = kAsLabel | kAsBareLabel;
    constexpr uint8_t kAnyName = kAsColumn | kAsFunction | kLabels;
    uses_[static_cast<size_t>(Symbol::kIdentifier)] = kAnyName | kAsPlainWord;
    Add(kPunctuation, 0);
    Add(keyword_lists::kUnreserved, kAnyName);
    Add(keyword_lists::kColumnNames, kAsColumn | kLabels);
    Add(keyword_lists::kTypeOrFunctionNames, kAsFunction | kLabels);
    Add(keyword_lists::kReserved, kLabels);
    Add(keyword_lists::kLater, kAnyName | kAsPlainWord);
    for (const std::string_view word : keyword_lists::kNeedAs)
      uses_[static_cast<size_t>(Find(word))] &= ~kAsBareLabel;
  }

  // In any case. kIdentifier if the text has no symbol of its own.
  constexpr Symbol Find(std::string_view text) const {
    for (size_t slot = Hash(text); slots_[slot] != 0; slot = (slot + 1) % kSlots) {
      if (Spells(text, spellings_[slots_[slot]])) return static_cast<Symbol>(slots_[slot]);
    }
    return Symbol::kIdentifier;
  }
  constexpr std::string_view SpellingOf(Symbol symbol) const {
    return spellings_[static_cast<size_t>(symbol)];
  }
  constexpr uint8_t UsesOf(Symbol symbol) const { return uses_[static_cast<size_t>(symbol)]; }

 private:
  static constexpr size_t kSlots = 4096;

  // Looks at few characters, so that a long name costs no more than a short one.
  static constexpr size_t Hash(std::string_view text) {
    uint32_t hash = text.size();
    for (const char c : {text.front(), text[text.size() / 2], text.back()})
      hash = hash * 41 + (c | 0x20);
    return hash % kSlots;
  }
  static constexpr bool Spells(std::string_view text, std::string_view spelling) {
    if (text.size() != spelling.size()) return false;
    for (size_t i = 0; i < text.size(); ++i) {
      if (FoldedChar(text[i]) != spelling[i]) return false;
    }
    return true;
  }

  consteval void Add(std::span<const std::string_view> spellings, uint8_t uses) {
    for (const std::string_view spelling : spellings) {
      size_t slot = Hash(spelling);
      while (slots_[slot] != 0) slot = (slot + 1) % kSlots;
      spellings_[count_] = spelling;
      uses_[count_] = uses;
      slots_[slot] = count_++;
    }
  }

  std::array<std::string_view, kMostSymbols> spellings_{};
  std::array<uint8_t, kMostSymbols> uses_{};
  std::array<uint16_t, kSlots> slots_{};
  uint16_t count_ = static_cast<uint16_t>(Symbol::kFirstSpelled);
};

inline constexpr SymbolTable kSymbols;

void NoSuchKeyword();  // Never defined: to reach it stops the compiler.

consteval Symbol SymbolOf(std::string_view spelling) {
  const Symbol symbol = kSymbols.Find(spelling);
  if (symbol == Symbol::kIdentifier) NoSuchKeyword();
  return symbol;
}

// A symbol that a rule asks for, written as "select", "(" or Symbol::kString.
struct Wanted {
  // NOLINTBEGIN(google-explicit-constructor)
  consteval Wanted(const char* spelling) : symbol(SymbolOf(spelling)) {}
  constexpr Wanted(Symbol wanted) : symbol(wanted) {}
  // NOLINTEND(google-explicit-constructor)

  Symbol symbol;
};

}  // namespace throngdb::grammar
