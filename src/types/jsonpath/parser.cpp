// Text to a jsonpath, by recursive descent.

#include <initializer_list>
#include <optional>

#include "runtime/fibers/fiber.h"
#include "types/jsonpath/lexer.h"
#include "types/jsonpath/like_regex.h"
#include "types/jsonpath/path.h"
#include "types/numbers/decimal.h"

namespace throngdb::builtin {
namespace {

class PathParser {
 public:
  PathParser(std::string_view text, Context& context)
      : context_(context), lexer_(text), token_(lexer_.Next()) {}

  bool at_end() const { return token_.kind == Kind::kEnd; }

  std::string Parse() {
    bytes_[0] = static_cast<char>(AcceptWord("strict"));
    if (bytes_[0] == 0) AcceptWord("lax");
    const uint32_t start = Disjunction().head;
    if (!at_end()) throw Unexpected();
    if (!misplaced_.empty()) throw Error(sqlstate::kSyntaxError, "{}", misplaced_);
    Put(bytes_.data() + 1, start);
    return std::move(bytes_);
  }

 private:
  using Kind = PathToken::Kind;

  // A parenthesis may open a predicate or an expression, so the same functions read both.
  struct Chain {
    uint32_t head = 0;
    uint32_t tail = 0;
    bool is_predicate = false;
  };

  Error Unexpected() const { return PathSyntaxError("syntax error", token_.near); }
  std::string Advance() { return std::exchange(token_, lexer_.Next()).text; }
  bool At(std::string_view symbol) const {
    return token_.kind == Kind::kSymbol && token_.text == symbol;
  }
  bool AtWord(std::string_view word) const {
    return token_.kind == Kind::kWord && EqualsIgnoringCase(token_.text, word);
  }
  bool AdvanceIf(bool found) {
    if (found) Advance();
    return found;
  }
  bool Accept(std::string_view symbol) { return AdvanceIf(At(symbol)); }
  bool AcceptWord(std::string_view word) { return AdvanceIf(AtWord(word)); }
  void Require(bool found) const {
    if (!found) throw Unexpected();
  }
  std::string Expect(Kind kind) {
    Require(token_.kind == kind);
    return Advance();
  }

  std::optional<PathOp> AcceptOperator(std::initializer_list<PathOp> ops) {
    for (const PathOp op : ops) {
      if (Accept(SpellingOf(op))) return op;
    }
    return std::nullopt;
  }

  Chain Emit(PathOp op, uint32_t first = 0, uint32_t second = 0) {
    CheckValueSize(bytes_.size());
    const auto offset = static_cast<uint32_t>(bytes_.size());
    bytes_ += static_cast<char>(op);
    for (const uint32_t word : {0U, first, second}) bytes_ += BytesOf(word);
    return {offset, offset, IsPredicate(op)};
  }

  Chain EmitScalar(PathOp op, JsonKind kind, std::string_view scalar) {
    CheckValueSize(scalar.size());
    const Chain step = Emit(op, scalar.size() + 1);
    (bytes_ += static_cast<char>(kind)) += scalar;
    return step;
  }
  Chain EmitString(std::string_view text, PathOp op = PathOp::kLiteral) {
    return EmitScalar(op, JsonKind::kString, text);
  }
  Chain EmitNumber(Value number) {
    return EmitScalar(PathOp::kLiteral, JsonKind::kNumber, number.AsBytes());
  }

  Chain Link(Chain chain, Chain step) {
    if (chain.head == 0) return step;
    Put(bytes_.data() + chain.tail + PathStep::kNextAt, step.head);
    return {chain.head, step.tail};
  }

  Chain Predicate(Chain chain) const {
    Require(chain.is_predicate);
    return chain;
  }

  Chain Connected(PathOp op, Chain (PathParser::*operand)()) {
    Chain left = (this->*operand)();
    while (left.is_predicate && Accept(SpellingOf(op))) {
      left = Emit(op, left.head, Predicate((this->*operand)()).head);
    }
    return left;
  }
  Chain Disjunction() { return Connected(PathOp::kOr, &PathParser::Conjunction); }
  Chain Conjunction() { return Connected(PathOp::kAnd, &PathParser::Test); }

  Chain EnclosedPredicate() {
    Require(Accept("("));
    const Chain inner = Predicate(Disjunction());
    Require(Accept(")"));
    return inner;
  }

  Chain Exists() {
    Require(Accept("("));
    const Chain operand = Sum();
    Require(Accept(")"));
    return Emit(PathOp::kExists, operand.head);
  }

  Chain Test() {
    if (Accept("!")) {
      return Emit(PathOp::kNot, (AcceptWord("exists") ? Exists() : EnclosedPredicate()).head);
    }
    if (AcceptWord("exists")) return Exists();
    const Chain left = Sum(true);
    if (left.is_predicate) {
      if (!AcceptWord("is")) return left;
      Require(AcceptWord("unknown"));
      return Emit(PathOp::kIsUnknown, left.head);
    }
    if (const auto op =
            AcceptOperator({PathOp::kEqual, PathOp::kNotEqual, PathOp::kLess, PathOp::kLessOrEqual,
                            PathOp::kGreater, PathOp::kGreaterOrEqual})) {
      return Emit(*op, left.head, Sum().head);
    }
    if (AcceptWord("starts")) {
      Require(AcceptWord("with"));
      Require(token_.kind == Kind::kString || token_.kind == Kind::kVariable);
      return Emit(PathOp::kStartsWith, left.head, Primary().head);
    }
    return AcceptWord("like_regex") ? LikeRegex(left) : left;
  }

  Chain LikeRegex(Chain operand) {
    constexpr std::string_view kFlags = "ismxq";
    const std::string pattern = Expect(Kind::kString);
    const std::string written = AcceptWord("flag") ? Expect(Kind::kString) : "";
    if (const size_t at = written.find_first_not_of(kFlags); at != std::string::npos) {
      throw Error(sqlstate::kSyntaxError, "invalid input syntax for type jsonpath")
          .Detail(fmt::format("Unrecognized flag character \"{}\" in LIKE_REGEX predicate.",
                              written.substr(at, CharacterBytes(written[at]))));
    }
    std::string flags;
    for (const char flag : kFlags) {
      if (written.find(flag) != std::string::npos) flags += flag;
    }
    PathRegex(pattern, flags, context_);
    const Chain first = EmitString(pattern);
    return Emit(PathOp::kLikeRegex, operand.head, Link(first, EmitString(flags)).head);
  }

  Chain Sum(bool or_predicate = false) {
    Chain left = Product(or_predicate);
    while (!left.is_predicate) {
      const auto op = AcceptOperator({PathOp::kAdd, PathOp::kSubtract});
      if (!op) break;
      left = Emit(*op, left.head, Product(false).head);
    }
    return left;
  }

  Chain Product(bool or_predicate) {
    Chain left = Signed(or_predicate);
    while (!left.is_predicate) {
      const auto op = AcceptOperator({PathOp::kMultiply, PathOp::kDivide, PathOp::kModulo});
      if (!op) break;
      left = Emit(*op, left.head, Signed(false).head);
    }
    return left;
  }

  Chain Signed(bool or_predicate) {
    CheckStack();
    if (const auto sign = AcceptOperator({PathOp::kPlus, PathOp::kMinus})) {
      return ApplySign(*sign, Signed(false));
    }
    Chain chain;
    if (Accept("(")) {
      chain = Disjunction();
      Require(Accept(")"));
    } else {
      chain = Primary();
    }
    while (const std::optional<Chain> step = Accessor()) chain = Link(chain, *step);
    Require(or_predicate || !chain.is_predicate);
    return chain;
  }

  // A number takes its sign in. It is then the last thing that was written.
  Chain ApplySign(PathOp sign, Chain operand) {
    const PathStep step(bytes_.data(), operand.head);
    if (step.op() != PathOp::kLiteral || step.next() ||
        step.literal().kind() != JsonKind::kNumber) {
      return Emit(sign, operand.head);
    }
    if (sign == PathOp::kPlus) return operand;
    Arena arena;
    const Value negated = arena.Copy(NegateNumeric(Value::Bytes(step.text()), arena));
    bytes_.resize(operand.head);
    return EmitNumber(negated);
  }

  Value Number() {
    const std::string text = Advance();
    const size_t prefix = std::string_view("box").find(text.size() > 2 ? ToLower(text[1]) : ' ');
    if (prefix == std::string_view::npos) return ParseNumeric(text, *context_.arena);
    if (text.size() > size_t{4} * kMaxIntegerDigits) throw NumericOverflow();
    return Pack({mpz_class(text.substr(2), prefix == 0 ? 2 : 8 * static_cast<int>(prefix))},
                *context_.arena);
  }

  Value Integer() {
    Require(token_.kind == Kind::kInteger);
    return Number();
  }

  // Syntax errors come first, so these wait for the end.
  Chain EmitIfInside(PathOp op, int depth, std::string_view otherwise) {
    if (depth == 0 && misplaced_.empty()) misplaced_ = otherwise;
    return Emit(op);
  }

  Chain Primary() {
    if (token_.kind == Kind::kString) return EmitString(Advance());
    if (token_.kind == Kind::kVariable) return EmitString(Advance(), PathOp::kVariable);
    if (token_.kind == Kind::kInteger || token_.kind == Kind::kDecimal) return EmitNumber(Number());
    if (Accept("$")) return Emit(PathOp::kRoot);
    if (Accept("@")) {
      return EmitIfInside(PathOp::kCurrent, filters_, "@ is not allowed in root expressions");
    }
    if (AcceptWord("last")) {
      return EmitIfInside(PathOp::kLast, subscripts_, "LAST is allowed only in array subscripts");
    }
    Require(token_.text == "null" || token_.text == "true" || token_.text == "false");
    const std::string word = Advance();
    if (word == "null") return EmitScalar(PathOp::kLiteral, JsonKind::kNull, "");
    return EmitScalar(PathOp::kLiteral, JsonKind::kBoolean, BytesOf(word == "true"));
  }

  std::optional<Chain> Accessor() {
    if (Accept("[")) return Subscripts();
    if (Accept(".")) return AfterDot();
    if (!Accept("?")) return std::nullopt;
    ++filters_;
    const Chain predicate = EnclosedPredicate();
    --filters_;
    return Emit(PathOp::kFilter, predicate.head);
  }

  Chain Subscripts() {
    if (Accept("*")) {
      Require(Accept("]"));
      return Emit(PathOp::kAnyElement);
    }
    ++subscripts_;
    Chain ranges;
    do {
      const uint32_t from = Sum().head;
      ranges = Link(ranges, Emit(PathOp::kRange, from, AcceptWord("to") ? Sum().head : 0));
    } while (Accept(","));
    --subscripts_;
    Require(Accept("]"));
    return Emit(PathOp::kSubscripts, ranges.head);
  }

  Chain AfterDot() {
    if (Accept("*")) return Emit(PathOp::kAnyKey);
    if (Accept("**")) return Descendants();
    if (token_.kind == Kind::kString) return EmitString(Advance(), PathOp::kKey);
    const std::string name = Expect(Kind::kWord);
    for (int op = Raw(PathOp::kType); At("(") && op <= Raw(PathOp::kTimestampTz); ++op) {
      const auto method = static_cast<PathOp>(op);
      if (EqualsIgnoringCase(name, SpellingOf(method))) return Method(method);
    }
    return EmitString(name, PathOp::kKey);
  }

  uint32_t Level() {
    if (AcceptWord("last")) return PathStep::kLastLevel;
    std::string digits;
    AppendNumeric(Integer(), digits);
    return BuiltinType(oid::kInt4).Parse(digits, context_).AsInt();
  }

  Chain Descendants() {
    if (!Accept("{")) return Emit(PathOp::kDescendants, 0, PathStep::kLastLevel);
    const uint32_t first = Level();
    const uint32_t last = AcceptWord("to") ? Level() : first;
    Require(Accept("}"));
    return Emit(PathOp::kDescendants, first, last);
  }

  Chain Method(PathOp op) {
    Advance();
    std::vector<uint32_t> arguments;
    if (op == PathOp::kDecimal && !At(")")) {
      do {
        const auto sign = AcceptOperator({PathOp::kPlus, PathOp::kMinus});
        arguments.push_back(ApplySign(sign.value_or(PathOp::kPlus), EmitNumber(Integer())).head);
      } while (Accept(","));
    } else if (op == PathOp::kDatetime && token_.kind == Kind::kString) {
      arguments.push_back(EmitString(Advance()).head);
    } else if (op >= PathOp::kTime && token_.kind == Kind::kInteger) {
      arguments.push_back(EmitNumber(Integer()).head);
    }
    Require(Accept(")"));
    if (arguments.size() > 2) {
      throw Error(sqlstate::kSyntaxError, "invalid input syntax for type jsonpath")
          .Detail(".decimal() can only have an optional precision[,scale].");
    }
    arguments.resize(2);
    return Emit(op, arguments[0], arguments[1]);
  }

  Context& context_;
  PathLexer lexer_;
  PathToken token_;
  std::string bytes_ = std::string(1 + sizeof(uint32_t), '\0');
  int filters_ = 0;  // That are open.
  int subscripts_ = 0;
  std::string_view misplaced_;
};

}  // namespace

JsonPath JsonPath::Parse(std::string_view text, Context& context) {
  PathParser parser(text, context);
  if (parser.at_end()) throw InvalidInput("jsonpath", text);
  return JsonPath(Value::Bytes(context.arena->Copy(parser.Parse())));
}

}  // namespace throngdb::builtin
