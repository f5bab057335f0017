#include "types/regex/alphabet.h"

#include <bit>
#include <utility>

#include "runtime/fibers/fiber.h"

namespace throngdb::regex {
namespace {

char32_t LowestMember(AsciiSet set) {
  const auto low = static_cast<uint64_t>(set);
  return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(static_cast<uint64_t>(set >> 64));
}

// Splits each block that has members both in the set and out of it.
void SplitBlocks(AsciiSet set, std::vector<AsciiSet>& blocks) {
  for (size_t i = blocks.size(); i-- > 0;) {
    const AsciiSet inside = blocks[i] & set;
    if (inside == 0 || inside == blocks[i]) continue;
    blocks[i] &= ~set;
    blocks.push_back(inside);
  }
}

}  // namespace

Alphabet::Alphabet(const Program& program) : program_(program), symbols_(2) {
  symbols_[kEdge].side = Side::kEdge;
  std::vector<AsciiSet> blocks = {~AsciiSet{0}};
  for (SetId set = 0; set < program.sets.size(); ++set) {
    YieldPoint();
    SplitBlocks(program.sets[set].ascii(), blocks);
    if (program.sets[set].DividesWideCharacters()) dividing_sets_.push_back(set);
  }
  if (program.minds_lines) SplitBlocks(AsciiSet{1} << '\n', blocks);
  if (program.minds_words) {
    CharacterSet words(program.options.letters);
    words.AddClass(CharacterClass::kWord);
    words.Finish();
    SplitBlocks(words.ascii(), blocks);
  }
  for (AsciiSet block : blocks) {
    const Symbol symbol = AddSymbol(LowestMember(block));
    for (; block != 0; block &= block - 1) byte_symbols_[LowestMember(block)] = symbol;
  }
  const bool wide_words = program.minds_words && program.options.letters != LetterRules::kAscii;
  if (dividing_sets_.empty() && !wide_words) sole_wide_symbol_ = AddSymbol(kAsciiLimit);
}

Symbol Alphabet::LearnWideSymbol(char32_t character) {
  std::vector<uint32_t> membership = {static_cast<uint32_t>(SideOfCharacter(character))};
  for (const SetId set : dividing_sets_) {
    YieldPoint();
    if (program_.sets[set].Contains(character)) membership.push_back(set);
  }
  auto known = by_membership_.find(membership);
  if (known == by_membership_.end()) {
    known = by_membership_.emplace(std::move(membership), AddSymbol(character)).first;
  }
  const size_t page = character / kPageCharacters;
  if (page >= pages_.size()) pages_.resize(page + 1);
  if (pages_[page] == nullptr) pages_[page] = std::make_unique<Page>();
  return (*pages_[page])[character % kPageCharacters] = known->second;
}

Side Alphabet::SideOfCharacter(char32_t character) const {
  if (program_.minds_lines && character == '\n') return Side::kNewline;
  const bool word =
      program_.minds_words && InClass(character, CharacterClass::kWord, program_.options.letters);
  return word ? Side::kWord : Side::kOther;
}

Symbol Alphabet::AddSymbol(char32_t example) {
  symbols_.push_back({example, SideOfCharacter(example)});
  return symbols_.size() - 1;
}

}  // namespace throngdb::regex
