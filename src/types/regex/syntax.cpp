#include "types/regex/syntax.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/override.h"
#include "runtime/fibers/fiber.h"
#include "types/core/support.h"
#include "types/regex/set_syntax.h"

namespace throngdb::regex {
namespace {

constexpr uint32_t kMaxRepetitions = 255;

struct ConstraintSpelling {
  std::string_view text;
  Constraint constraint;
  std::optional<Flavor> only_in;
};

constexpr ConstraintSpelling kConstraintSpellings[] = {
    {"[[:<:]]", Constraint::kWordStart},
    {"[[:>:]]", Constraint::kWordEnd},
    {"\\<", Constraint::kWordStart, Flavor::kBasic},
    {"\\>", Constraint::kWordEnd, Flavor::kBasic},
    {"\\m", Constraint::kWordStart, Flavor::kAdvanced},
    {"\\M", Constraint::kWordEnd, Flavor::kAdvanced},
    {"\\y", Constraint::kWordEdge, Flavor::kAdvanced},
    {"\\Y", Constraint::kNoWordEdge, Flavor::kAdvanced},
    {"\\A", Constraint::kTextStart, Flavor::kAdvanced},
    {"\\Z", Constraint::kTextEnd, Flavor::kAdvanced},
};

class Parser {
 public:
  Parser(std::string_view expression, Options options) : rest_(expression), options_(options) {}

  Tree Run() {
    ReadPrefixes();
    tree_.options = options_;
    tree_.root = options_.flavor == Flavor::kLiteral ? ReadLiteralText() : ReadBranches();
    return std::move(tree_);
  }

 private:
  static Error BadOperand() { return Invalid("quantifier operand invalid"); }
  static Error BadParentheses() { return Invalid("parentheses () not balanced"); }

  bool advanced() const { return options_.flavor == Flavor::kAdvanced; }
  bool basic() const { return options_.flavor == Flavor::kBasic; }
  std::string_view closing() const { return basic() ? "\\)" : ")"; }
  bool Consume(std::string_view prefix) { return builtin::Consume(rest_, prefix); }

  void ReadPrefixes() {
    if (options_.flavor == Flavor::kLiteral) {
      if (options_.expanded || options_.stop_at_newline || options_.anchor_at_newline) {
        throw Invalid("invalid argument to regex function");
      }
      return;
    }
    if (rest_.size() > 3 && Consume("***")) {
      if (rest_[0] == '?') throw Invalid("invalid regexp (reg version 0.8)");
      if (rest_[0] != '=' && rest_[0] != ':') throw BadOperand();
      options_.flavor = TakeCharacter(rest_) == '=' ? Flavor::kLiteral : Flavor::kAdvanced;
    }
    if (!advanced() || rest_.size() < 3 || !builtin::IsLetter(rest_[2]) || !Consume("(?")) return;
    const std::string_view letters = builtin::ConsumeWhile(rest_, builtin::IsLetter);
    if (!std::ranges::all_of(letters, [&](char letter) { return options_.Set(letter); }) ||
        !Consume(")")) {
      throw Invalid("invalid embedded option");
    }
  }

  // Takes the text up to a delimiter, and that too.
  static void SkipPast(char delimiter, std::string_view& text) {
    text.remove_prefix(std::min(text.find(delimiter), text.size() - 1) + 1);
  }

  // Without what the expanded syntax ignores at its start.
  std::string_view AfterSpace(std::string_view text) const {
    while (options_.expanded && !text.empty()) {
      YieldPoint();
      std::string_view after = text;
      if (text[0] == '#') {
        SkipPast('\n', after);
      } else if (!InClass(TakeCharacter(after), CharacterClass::kSpace, options_.letters)) {
        break;
      }
      text = after;
    }
    return text;
  }

  void SkipIgnored() {
    for (rest_ = AfterSpace(rest_); advanced() && rest_.starts_with("(?#");
         rest_ = AfterSpace(rest_)) {
      YieldPoint();
      SkipPast(')', rest_);
    }
  }

  NodeId ReadLiteralText() {
    std::vector<NodeId> items;
    while (!rest_.empty()) {
      YieldPoint();
      items.push_back(AddLiteral(TakeCharacter(rest_)));
    }
    return tree_.AddSequence(std::move(items));
  }

  NodeId ReadBranches() {
    CheckStack();
    std::vector<NodeId> branches;
    do {
      branches.push_back(ReadBranch());
    } while (Consume("|"));
    return tree_.AddChoice(std::move(branches));
  }

  bool AtBranchEnd() {
    YieldPoint();
    SkipIgnored();
    if (rest_.empty() || (rest_[0] == '|' && !basic())) return true;
    if (!rest_.starts_with(closing())) return false;
    // In the extended flavor, a parenthesis that closes nothing is a plain character.
    if (depth_ == 0 && options_.flavor != Flavor::kExtended) throw BadParentheses();
    return depth_ > 0;
  }

  NodeId ReadBranch() {
    std::vector<NodeId> items;
    // In the basic flavor, ^ is an anchor only at the start, where * is a plain character.
    if (basic()) {
      SkipIgnored();
      if (Consume("^")) items.push_back(AddAnchor('^'));
      SkipIgnored();
      if (Consume("*")) items.push_back(ReadQuantifier(AddLiteral('*')));
    }
    while (!AtBranchEnd()) {
      const std::optional<NodeId> constraint = ReadConstraint();
      items.push_back(constraint ? *constraint : ReadQuantifier(ReadAtom()));
    }
    DropIdleQuantifier(items);
    return tree_.AddSequence(std::move(items));
  }

  // In PostgreSQL, {1,1} at the end of a branch gives no preference to an atom that has none,
  // unless the branch up to there is plain.
  void DropIdleQuantifier(std::vector<NodeId>& items) const {
    if (items.empty()) return;
    const Node& last = tree_[items.back()];
    if (last.kind != Node::Kind::kRepetition || last.min != 1 || last.max != 1) return;
    const Node& atom = tree_[last.children[0]];
    if (atom.kind == Node::Kind::kBackReference || atom.traits.preference != Preference::kNone) {
      return;
    }
    Traits run;
    for (const NodeId item : items) {
      if (!run.IsPlain()) run = {};
      run.Append(tree_[item].traits);
    }
    if (!run.IsPlain()) items.back() = last.children[0];
  }

  NodeId ReadParenthesized() {
    const Override deeper(depth_, depth_ + 1);
    const NodeId body = ReadBranches();
    if (!Consume(closing())) throw BadParentheses();
    return body;
  }

  NodeId AddAnchor(char sign) {
    const bool lines = options_.anchor_at_newline;
    if (sign == '^')
      return tree_.AddConstraint(lines ? Constraint::kLineStart : Constraint::kTextStart);
    return tree_.AddConstraint(lines ? Constraint::kLineEnd : Constraint::kTextEnd);
  }

  bool AtAnchor() const {
    if (!basic()) return rest_[0] == '^' || rest_[0] == '$';
    if (rest_[0] != '$') return false;
    const std::string_view after = AfterSpace(rest_.substr(1));
    return after.empty() || after.starts_with(closing());
  }

  // A constraint matches no character, and takes no quantifier.
  std::optional<NodeId> ReadConstraint() {
    if (AtAnchor()) return AddAnchor(static_cast<char>(TakeCharacter(rest_)));
    if (rest_[0] == '[' || rest_[0] == '\\') {
      for (const auto& [text, constraint, only_in] : kConstraintSpellings) {
        if (only_in.value_or(options_.flavor) == options_.flavor && Consume(text)) {
          return tree_.AddConstraint(constraint);
        }
      }
    }
    if (!advanced() || rest_[0] != '(') return std::nullopt;
    for (const std::string_view opening : {"(?=", "(?!", "(?<=", "(?<!"}) {
      if (!Consume(opening)) continue;
      const Override inside(looking_around_, true);
      return tree_.AddLookaround({.body = ReadParenthesized(),
                                  .ahead = opening[2] != '<',
                                  .negated = opening.back() == '!'});
    }
    return std::nullopt;
  }

  bool AtBound() const {
    if (basic()) return rest_.starts_with("\\{");
    if (!rest_.starts_with('{')) return false;
    const std::string_view after = AfterSpace(rest_.substr(1));
    return !after.empty() && builtin::IsDigit(after[0]);
  }

  bool AtQuantifierSign() const {
    return !rest_.empty() &&
           (rest_[0] == '*' || (!basic() && (rest_[0] == '+' || rest_[0] == '?')));
  }

  NodeId ReadAtom() {
    if (advanced() && Consume("(?:")) return ReadParenthesized();
    if (Consume(basic() ? "\\(" : "(")) {
      if (looking_around_) return ReadParenthesized();
      tree_.groups.emplace_back();
      const uint32_t number = tree_.groups.size();
      return tree_.AddGroup(number, ReadParenthesized());
    }
    if (AtQuantifierSign() || AtBound()) throw BadOperand();
    if (Consume("[")) return tree_.AddSet(ReadBrackets(rest_, options_, tree_.groups.size()));
    if (Consume("\\")) return ReadEscape();
    if (!Consume(".")) return AddLiteral(TakeCharacter(rest_));
    CharacterSet any(options_.letters);
    if (options_.stop_at_newline) any.Add('\n', '\n');
    any.Finish(/*negate=*/true);
    return tree_.AddSet(any);
  }

  NodeId ReadEscape() {
    if (rest_.empty()) throw BadEscape();
    if (basic() && rest_[0] >= '1' && rest_[0] <= '9') {
      return AddBackReference(TakeCharacter(rest_) - '0');
    }
    if (!advanced()) return AddLiteral(TakeCharacter(rest_));
    if (const std::optional<uint32_t> group = ReadGroupNumber(rest_, tree_.groups.size())) {
      return AddBackReference(*group);
    }
    CharacterSet set(options_.letters);
    if (!ReadClassEscape(rest_, set)) return AddLiteral(ReadCharacterEscape(rest_));
    set.Finish();
    return tree_.AddSet(set);
  }

  NodeId AddBackReference(uint32_t group) {
    if (looking_around_ || group > tree_.groups.size() || !tree_.groups[group - 1]) {
      throw Invalid("invalid backreference number");
    }
    return tree_.AddBackReference(group);
  }

  NodeId AddLiteral(char32_t character) {
    CharacterSet set(options_.letters);
    set.Add(character, character, options_.ignore_case);
    set.Finish();
    return tree_.AddSet(set);
  }

  // Nothing if there are no digits. The expanded syntax allows space between them.
  std::optional<uint32_t> ReadCount() {
    std::optional<uint32_t> count;
    for (rest_ = AfterSpace(rest_); !rest_.empty() && builtin::IsDigit(rest_[0]);
         rest_ = AfterSpace(rest_)) {
      YieldPoint();
      count = std::min(count.value_or(0) * 10 + (TakeCharacter(rest_) - '0'), kMaxRepetitions + 1);
    }
    if (rest_.empty()) throw Invalid("braces {} not balanced");
    if (count > kMaxRepetitions) throw Invalid("invalid repetition count(s)");
    return count;
  }

  NodeId ReadQuantifier(NodeId atom) {
    SkipIgnored();
    uint32_t min = 0;
    uint32_t max = kUnbounded;
    bool is_count = false;  // As {2}, which leaves the atom its own preference.
    if (AtBound()) {
      rest_.remove_prefix(basic() ? 2 : 1);
      min = ReadCount().value_or(0);
      is_count = !Consume(",");
      max = is_count ? min : ReadCount().value_or(kUnbounded);
      if (!Consume(basic() ? "\\}" : "}") || min > max)
        throw Invalid("invalid repetition count(s)");
    } else if (AtQuantifierSign()) {
      const char32_t sign = TakeCharacter(rest_);
      if (sign == '+') min = 1;
      if (sign == '?') max = 1;
    } else {
      return atom;
    }
    const bool lazy = advanced() && Consume("?");
    return tree_.AddRepetition(atom, min, max,
                               is_count ? Preference::kNone
                               : lazy   ? Preference::kShorter
                                        : Preference::kLonger);
  }

  std::string_view rest_;
  Options options_;
  Tree tree_;
  size_t depth_ = 0;
  bool looking_around_ = false;
};

}  // namespace

Tree Parse(std::string_view expression, Options options) {
  return Parser(expression, options).Run();
}

}  // namespace throngdb::regex
