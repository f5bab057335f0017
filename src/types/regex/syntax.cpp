#include "types/regex/syntax.h"

#include <algorithm>

#include "runtime/fiber.h"
#include "types/support.h"

namespace throngdb::builtin {
namespace {

constexpr int kMaxRepetitions = 255;
constexpr char32_t kMaxCodePoint = 0x10FFFF;

// Follows each greedy quantifier until the translation is finished.
constexpr char kGreedyMark = '\1';

struct CharacterClass {
  std::string_view name;
  char escape;
  std::string_view ranges;  // Pairs of first and last, in order.
  std::string_view unicode;
};

constexpr CharacterClass kCharacterClasses[] = {
    {"alnum", 0, "09AZaz", R"(\p{L}\p{Nd})"},
    {"alpha", 0, "AZaz", R"(\p{L})"},
    {"ascii", 0, "\x01\x7F", ""},
    {"blank", 0, "\t\t  ", ""},
    {"cntrl", 0, "\x01\x1F\x7F\x7F", R"(\p{Cc})"},
    {"digit", 'd', "09", R"(\p{Nd})"},
    {"graph", 0, "!~", R"(\p{L}\p{M}\p{N}\p{P}\p{S})"},
    {"lower", 0, "az", R"(\p{Ll})"},
    {"print", 0, " ~", R"(\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs})"},
    {"punct", 0, "!/:@[`{~", R"(\p{P})"},
    {"space", 's', "\t\r  ", R"(\p{Z})"},
    {"upper", 0, "AZ", R"(\p{Lu})"},
    {"word", 'w', "09AZ__az", R"(\p{L}\p{Nd})"},
    {"xdigit", 0, "09AFaf", ""},
};

const CharacterClass* ClassOfEscape(char letter) {
  for (const CharacterClass& entry : kCharacterClasses) {
    if (entry.escape == ToLower(letter)) return &entry;
  }
  return nullptr;
}

// Whether a part of an expression wants to match as much or as little as it can.
enum class Preference : uint8_t { kNone, kLonger, kShorter };

class RegexTranslator {
 public:
  RegexTranslator(std::string_view expression, RegexOptions options)
      : rest_(expression), options_(options) {}

  TranslatedRegex Run() {
    ReadPrefixes();
    if (options_.ignore_case && options_.unicode) out_ += "(?i)";
    while (options_.flavor == RegexOptions::Flavor::kLiteral && !rest_.empty()) {
      AppendLiteral(TakeCharacter());
    }
    const Preference preference = ReadBranches();
    if (preference == Preference::kShorter) {
      result_.shortest = out_;
      std::ranges::replace(result_.shortest, kGreedyMark, '?');
    }
    std::erase(out_, kGreedyMark);
    result_.pattern = std::move(out_);
    return std::move(result_);
  }

 private:
  static Error BadEscape() { return InvalidRegex("invalid escape \\ sequence"); }
  bool advanced() const { return options_.flavor == RegexOptions::Flavor::kAdvanced; }

  void ReadPrefixes() {
    if (options_.flavor == RegexOptions::Flavor::kLiteral) return;
    if (Consume(rest_, "***=")) {
      options_.flavor = RegexOptions::Flavor::kLiteral;
      return;
    }
    if (Consume(rest_, "***:")) options_.flavor = RegexOptions::Flavor::kAdvanced;
    if (!advanced() || rest_.size() < 3 || !IsLetter(rest_[2]) || !Consume(rest_, "(?")) return;
    const std::string_view letters = ConsumeWhile(rest_, IsLetter);
    if (!std::ranges::all_of(letters, [&](char letter) { return options_.Set(letter); }) ||
        !Consume(rest_, ")")) {
      throw InvalidRegex("invalid embedded option");
    }
  }

  char32_t TakeCharacter() {
    const char32_t character = FirstCodePoint(rest_);
    rest_.remove_prefix(CharacterBytes(rest_[0]));
    return character;
  }

  void SkipIgnored() {
    while (true) {
      if (options_.expanded) ConsumeWhile(rest_, IsSpace);
      if (options_.expanded && Consume(rest_, "#")) {
        ConsumeWhile(rest_, [](char c) { return c != '\n'; });
      } else if (advanced() && Consume(rest_, "(?#")) {
        ConsumeWhile(rest_, [](char c) { return c != ')'; });
        Consume(rest_, ")");
      } else {
        return;
      }
    }
  }

  Preference ReadBranches() {
    CheckStack();
    Preference preference = Preference::kNone;
    for (SkipIgnored(); !rest_.empty(); SkipIgnored()) {
      // In the extended flavor, a parenthesis that closes nothing is a plain character.
      if (rest_[0] == ')' && depth_ > 0) break;
      if (rest_[0] == ')' && advanced()) throw InvalidRegex("parentheses () not balanced");
      if (Consume(rest_, "|")) {
        out_ += '|';
        preference = Preference::kLonger;
      } else if (!ReadConstraint()) {
        const size_t start = out_.size();
        const Preference next = ReadQuantifier(ReadAtom(), start);
        if (preference == Preference::kNone) preference = next;
      }
    }
    return preference;
  }

  Preference ReadGroup(std::string_view opening) {
    out_ += opening;
    ++depth_;
    const Preference preference = ReadBranches();
    --depth_;
    if (!Consume(rest_, ")")) throw InvalidRegex("parentheses () not balanced");
    out_ += ')';
    return preference;
  }

  // A constraint matches no character, and takes no quantifier.
  bool ReadConstraint() {
    if (Consume(rest_, "^")) {
      out_ += options_.anchor_at_newline ? "(?m:^)" : "\\A";
    } else if (Consume(rest_, "$")) {
      out_ += options_.anchor_at_newline ? "(?m:$)" : "\\z";
    } else if (Consume(rest_, "[[:<:]]") || (advanced() && Consume(rest_, "\\m"))) {
      AppendWordEdge("(?<!{0})(?={0})");
    } else if (Consume(rest_, "[[:>:]]") || (advanced() && Consume(rest_, "\\M"))) {
      AppendWordEdge("(?<={0})(?!{0})");
    } else if (!advanced()) {
      return false;
    } else if (Consume(rest_, "\\A")) {
      out_ += "\\A";
    } else if (Consume(rest_, "\\Z")) {
      out_ += "\\z";
    } else if (Consume(rest_, "\\y")) {
      out_ += "\\b";
    } else if (Consume(rest_, "\\Y")) {
      out_ += "\\B";
    } else {
      return ReadLookaround();
    }
    return true;
  }

  bool ReadLookaround() {
    for (const std::string_view opening : {"(?=", "(?!", "(?<=", "(?<!"}) {
      if (!Consume(rest_, opening)) continue;
      result_.needs_backtracking = true;
      const bool nested = std::exchange(looking_around_, true);
      ReadGroup(opening);
      looking_around_ = nested;
      return true;
    }
    return false;
  }

  void AppendWordEdge(std::string_view form) {
    result_.needs_backtracking = true;
    out_ += fmt::format(fmt::runtime(form), options_.unicode ? "\\w" : "[0-9A-Z_a-z]");
  }

  bool AtBound() const { return rest_.size() > 1 && rest_[0] == '{' && IsDigit(rest_[1]); }

  Preference ReadAtom() {
    if (advanced() && Consume(rest_, "(?:")) return ReadGroup("(?:");
    if (Consume(rest_, "(")) {
      if (looking_around_) return ReadGroup("(?:");
      const size_t number = ++result_.groups;
      const Preference preference = ReadGroup("(");
      closed_groups_.push_back(number);
      return preference;
    }
    if (rest_[0] == '*' || rest_[0] == '+' || rest_[0] == '?' || AtBound()) {
      throw InvalidRegex("quantifier operand invalid");
    }
    if (Consume(rest_, ".")) {
      out_ += options_.stop_at_newline ? "[^\\n]" : "(?s:.)";
    } else if (Consume(rest_, "[")) {
      ReadSet();
    } else if (!Consume(rest_, "\\")) {
      AppendLiteral(TakeCharacter());
    } else if (rest_.empty()) {
      throw BadEscape();
    } else if (!advanced()) {
      AppendLiteral(TakeCharacter());
    } else if (const CharacterClass* named = ClassOfEscape(rest_[0])) {
      out_ += TakeCharacter() == static_cast<char32_t>(named->escape) ? "[" : "[^";
      AppendClass(*named);
      out_ += ']';
    } else if (!ReadBackReference()) {
      AppendLiteral(ReadEscapedCharacter());
    }
    return Preference::kNone;
  }

  // Nothing if there are no digits. The result is capped far above any valid number.
  std::optional<uint32_t> ReadNumber(int base, size_t max_digits) {
    std::optional<uint32_t> number;
    for (; max_digits > 0 && !rest_.empty(); --max_digits, rest_.remove_prefix(1)) {
      const int digit = HexValue(rest_[0]);
      if (digit < 0 || digit >= base) break;
      number = std::min<uint32_t>(number.value_or(0) * base + digit, 1 << 24);
    }
    return number;
  }

  // Several digits are an octal character unless there are that many groups.
  bool ReadBackReference() {
    if (rest_[0] < '1' || rest_[0] > '9') return false;
    const std::string_view start = rest_;
    const uint32_t number = ReadNumber(10, rest_.size()).value_or(0);
    if (number > 9 && number > result_.groups) {
      rest_ = start;
      return false;
    }
    if (looking_around_ || std::ranges::count(closed_groups_, number) == 0) {
      throw InvalidRegex("invalid backreference number");
    }
    result_.needs_backtracking = true;
    out_ += fmt::format("(?{}:\\{})", options_.ignore_case ? "i" : "", number);
    return true;
  }

  char32_t ReadEscapedCharacter() {
    constexpr std::string_view kLetters = "abBefnrtv";
    constexpr std::string_view kMeanings = "\a\b\\\x1B\f\n\r\t\v";
    if (rest_.empty()) throw BadEscape();
    const char letter = rest_[0];
    if (!IsLetter(letter) && !IsDigit(letter)) return TakeCharacter();
    if (!IsDigit(letter)) rest_.remove_prefix(1);
    if (const size_t at = kLetters.find(letter); at != std::string_view::npos) return kMeanings[at];
    if (letter == 'c' && !rest_.empty()) return TakeCharacter() & 0x1F;

    std::optional<uint32_t> code;
    const size_t before = rest_.size();
    if (IsDigit(letter)) code = ReadNumber(8, letter < '4' ? 3 : 2);
    if (letter == 'x') code = ReadNumber(16, rest_.size());
    if (letter == 'u' || letter == 'U') {
      const size_t digits = letter == 'u' ? 4 : 8;
      code = ReadNumber(16, digits);
      if (before - rest_.size() != digits) throw BadEscape();
    }
    if (!code || *code > kMaxCodePoint) throw BadEscape();
    return *code;
  }

  Preference ReadQuantifier(Preference of_atom, size_t atom_start) {
    SkipIgnored();
    bool is_fixed = false;
    bool is_once = false;
    if (AtBound()) {
      rest_.remove_prefix(1);
      const uint32_t least = ReadNumber(10, rest_.size()).value_or(0);
      is_fixed = !Consume(rest_, ",");
      const std::optional<uint32_t> most = is_fixed ? least : ReadNumber(10, rest_.size());
      if (rest_.empty()) throw InvalidRegex("braces {} not balanced");
      if (!Consume(rest_, "}") || least > most.value_or(kMaxRepetitions) ||
          most > kMaxRepetitions) {
        throw InvalidRegex("invalid repetition count(s)");
      }
      is_once = least == 1 && most == 1;
      out_ += most ? fmt::format("{{{},{}}}", least, *most) : fmt::format("{{{},}}", least);
    } else if (rest_.starts_with('*') || rest_.starts_with('+') || rest_.starts_with('?')) {
      out_ += static_cast<char>(TakeCharacter());
    } else {
      return of_atom;
    }
    const bool lazy = advanced() && Consume(rest_, "?");
    out_ += lazy ? '?' : kGreedyMark;
    if (is_fixed) return of_atom;
    // {1,1}? is there to make its whole atom lazy.
    if (is_once && lazy) std::replace(&out_[atom_start], &out_.back(), kGreedyMark, '?');
    return lazy ? Preference::kShorter : Preference::kLonger;
  }

  // What stands between "[x" and "x]" in a set.
  std::optional<std::string_view> ReadSetName(char delimiter) {
    if (rest_.size() < 2 || rest_[0] != '[' || rest_[1] != delimiter) return std::nullopt;
    const size_t end = rest_.find(std::string{delimiter, ']'}, 2);
    if (end == std::string_view::npos) throw InvalidRegex("brackets [] not balanced");
    const std::string_view name = rest_.substr(2, end - 2);
    rest_.remove_prefix(end + 2);
    return name;
  }

  char32_t ReadSetCharacter() {
    for (const char delimiter : {'.', '='}) {
      const std::optional<std::string_view> name = ReadSetName(delimiter);
      if (!name) continue;
      if (name->empty()) throw InvalidRegex("invalid collating element");
      if (CountCharacters(*name) > 1) throw Unsupported("a named collating element");
      return FirstCodePoint(*name);
    }
    return advanced() && Consume(rest_, "\\") ? ReadEscapedCharacter() : TakeCharacter();
  }

  bool ReadSetClass() {
    if (const std::optional<std::string_view> name = ReadSetName(':')) {
      const auto* named = std::ranges::find(kCharacterClasses, *name, &CharacterClass::name);
      if (named == std::end(kCharacterClasses)) throw InvalidRegex("invalid character class");
      AppendClass(*named);
      return true;
    }
    if (!advanced() || rest_.size() < 2 || rest_[0] != '\\') return false;
    const CharacterClass* named = ClassOfEscape(rest_[1]);
    if (named == nullptr) return false;
    if (rest_[1] == named->escape) {
      AppendClass(*named);
    } else {
      char32_t next = 1;
      for (size_t i = 0; i < named->ranges.size(); i += 2) {
        AppendExactRange(next, named->ranges[i] - 1);
        next = named->ranges[i + 1] + 1;
      }
      AppendExactRange(next, kMaxCodePoint);
    }
    rest_.remove_prefix(2);
    return true;
  }

  bool AtRangeDash() const { return rest_.size() > 1 && rest_[0] == '-' && rest_[1] != ']'; }

  void ReadSet() {
    out_ += !Consume(rest_, "^") ? "[" : options_.stop_at_newline ? "[^\\n" : "[^";
    do {
      if (rest_.empty()) throw InvalidRegex("brackets [] not balanced");
      if (!ReadSetClass()) {
        const char32_t first = ReadSetCharacter();
        char32_t last = first;
        if (AtRangeDash()) {
          rest_.remove_prefix(1);
          last = ReadSetClass() ? 0 : ReadSetCharacter();
        }
        if (last < first) throw InvalidRegex("invalid character range");
        AppendRange(first, last);
      }
      if (AtRangeDash()) throw InvalidRegex("invalid character range");
    } while (!Consume(rest_, "]"));
    out_ += ']';
  }

  void AppendExactRange(uint32_t first, uint32_t last) {
    out_ += fmt::format(R"(\x{{{:X}}}-\x{{{:X}}})", first, last);
  }

  // The libraries would fold case beyond ASCII, so it is done here.
  void AppendRange(char32_t first, char32_t last) {
    AppendExactRange(first, last);
    if (!options_.ignore_case) return;
    for (const char32_t a : {U'a', U'A'}) {
      const char32_t from = std::max(first, a);
      const char32_t to = std::min<char32_t>(last, a + 25);
      if (from <= to) AppendExactRange(from ^ 0x20, to ^ 0x20);
    }
  }

  void AppendClass(const CharacterClass& named) {
    for (size_t i = 0; i < named.ranges.size(); i += 2) {
      AppendRange(named.ranges[i], named.ranges[i + 1]);
    }
    if (options_.unicode) out_ += named.unicode;
  }

  void AppendLiteral(char32_t character) {
    out_ += '[';
    AppendRange(character, character);
    out_ += ']';
  }

  std::string_view rest_;
  RegexOptions options_;
  std::string out_;
  TranslatedRegex result_;
  std::vector<size_t> closed_groups_;
  size_t depth_ = 0;
  bool looking_around_ = false;
};

}  // namespace

bool RegexOptions::Set(char letter) {
  if (letter == 'b') throw Unsupported("the basic flavor of regular expressions");
  if (letter == 'c' || letter == 'i') {
    ignore_case = letter == 'i';
  } else if (letter == 't' || letter == 'x') {
    expanded = letter == 'x';
  } else if (letter == 'e' || letter == 'q') {
    flavor = letter == 'e' ? Flavor::kExtended : Flavor::kLiteral;
  } else if (std::string_view("mnpsw").find(letter) != std::string_view::npos) {
    stop_at_newline = letter != 's' && letter != 'w';
    anchor_at_newline = letter != 's' && letter != 'p';
  } else {
    return false;
  }
  return true;
}

TranslatedRegex TranslateRegex(std::string_view expression, RegexOptions options) {
  constexpr size_t kMaxExpressionBytes = 100'000;
  if (expression.size() > kMaxExpressionBytes) {
    throw InvalidRegex("regular expression is too complex");
  }
  return RegexTranslator(expression, options).Run();
}

Error InvalidRegex(std::string_view reason) {
  return Error(sqlstate::kInvalidRegularExpression, "invalid regular expression: {}", reason);
}

}  // namespace throngdb::builtin
