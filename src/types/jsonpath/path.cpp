// The text and binary forms of jsonpath, but for the parser.

#include "types/jsonpath/path.h"

#include <array>
#include <utility>

#include "runtime/fibers/fiber.h"
#include "types/core/builtin.h"

namespace throngdb::builtin {
namespace {

constexpr char kJsonPathWireVersion = 1;

constexpr int kTightestBinding = 6;

int BindingOf(PathOp op) {
  if (op == PathOp::kOr) return 0;
  if (op == PathOp::kAnd) return 1;
  if (IsComparison(op) || op == PathOp::kStartsWith) return 2;
  if (op == PathOp::kAdd || op == PathOp::kSubtract) return 3;
  if (op == PathOp::kPlus || op == PathOp::kMinus) return 5;
  return IsArithmetic(op) ? 4 : kTightestBinding;
}

class PathPrinter {
 public:
  explicit PathPrinter(std::string& out) : out_(out) {}

  // With `enclose`, an operator at the start is put in parentheses. So is whatever would otherwise
  // read differently with an accessor after it.
  void PrintChain(PathStep step, bool enclose = false) {
    CheckStack();
    const PathOp op = step.op();
    if (step.next()) {
      enclose = IsArithmetic(op) || IsPredicate(op) ||
                (op == PathOp::kLiteral && step.literal().kind() == JsonKind::kNumber);
    } else {
      enclose &= BindingOf(op) < kTightestBinding || op == PathOp::kLikeRegex;
    }
    if (enclose) out_ += '(';
    PrintStep(step);
    if (enclose) out_ += ')';
    while ((step = step.next())) PrintStep(step);
  }

 private:
  void PrintOperand(PathStep operand, PathOp op) {
    PrintChain(operand, BindingOf(operand.op()) <= BindingOf(op));
  }

  void PrintBetween(std::string_view before, PathStep operand, std::string_view after) {
    out_ += before;
    PrintChain(operand);
    out_ += after;
  }

  void PrintSubscripts(PathStep range) {
    for (char before = '['; range; range = range.next(), before = ',') {
      out_ += before;
      PrintChain(range.first());
      if (range.second()) PrintBetween(" to ", range.second(), "");
    }
    out_ += ']';
  }

  void PrintLevels(uint32_t first, uint32_t last) {
    const auto spell = [](uint32_t level) {
      return level == PathStep::kLastLevel ? "last" : std::to_string(level);
    };
    out_ += ".**";
    if (first == 0 && last == PathStep::kLastLevel) return;
    out_ += '{' + spell(first) + (first == last ? "" : " to " + spell(last)) + '}';
  }

  void PrintLikeRegex(PathStep step) {
    PrintOperand(step.first(), step.op());
    step.second().literal().Print(out_ += " like_regex ");
    const PathStep flags = step.second().next();
    if (!flags.text().empty()) flags.literal().Print(out_ += " flag ");
  }

  void PrintOperation(PathStep step) {
    const PathOp op = step.op();
    if (IsMethod(op)) {
      out_.append(".").append(SpellingOf(op)) += '(';
      if (step.first()) PrintChain(step.first());
      if (step.second()) PrintBetween(",", step.second(), "");
      out_ += ')';
    } else if (step.second()) {
      PrintOperand(step.first(), op);
      out_.append(" ").append(SpellingOf(op)) += ' ';
      PrintOperand(step.second(), op);
    } else {
      out_ += SpellingOf(op);
      PrintOperand(step.first(), op);
    }
  }

  void PrintStep(PathStep step) {
    pace_.Step(PathStep::kBytes);
    CheckValueSize(out_.size());
    switch (step.op()) {
      case PathOp::kLiteral:
        return step.literal().Print(out_);
      case PathOp::kVariable:
        return step.literal().Print(out_ += '$');
      case PathOp::kKey:
        return step.literal().Print(out_ += '.');
      case PathOp::kRoot:
      case PathOp::kCurrent:
      case PathOp::kLast:
      case PathOp::kAnyKey:
      case PathOp::kAnyElement:
        out_ += SpellingOf(step.op());
        return;
      case PathOp::kSubscripts:
        return PrintSubscripts(step.first());
      case PathOp::kDescendants:
        return PrintLevels(step.first_level(), step.last_level());
      case PathOp::kFilter:
        return PrintBetween("?(", step.first(), ")");
      case PathOp::kNot:
        return PrintBetween("!(", step.first(), ")");
      case PathOp::kIsUnknown:
        return PrintBetween("(", step.first(), ") is unknown");
      case PathOp::kExists:
        return PrintBetween("exists (", step.first(), ")");
      case PathOp::kLikeRegex:
        return PrintLikeRegex(step);
      default:
        return PrintOperation(step);
    }
  }

  std::string& out_;
  Pace pace_;
};

Value ParseJsonPath(std::string_view text, const Type& /*type*/, Context& context) {
  return JsonPath::Parse(text, context).value();
}

void PrintJsonPath(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  JsonPath(value).Print(out);
}

Value ReceiveJsonPath(std::string_view bytes, const Type& type, Context& context) {
  if (const auto version = BinaryReader(bytes).Read<uint8_t>(); version != kJsonPathWireVersion) {
    throw Error(sqlstate::kInvalidBinaryRepresentation, "unsupported jsonpath version number: {}",
                version);
  }
  return ParseJsonPath(ReceiveText(bytes.substr(1), type, context).AsBytes(), type, context);
}

void SendJsonPath(Value value, const Type& type, Context& context, std::string& out) {
  SendText(Value::Bytes(ToText(value, type, context)), type, context, out += kJsonPathWireVersion);
}

// clang-format off
constexpr std::pair<PathOp, std::string_view> kPathSpellings[] = {
    {PathOp::kRoot, "$"},              {PathOp::kCurrent, "@"},
    {PathOp::kLast, "last"},           {PathOp::kAnyKey, ".*"},
    {PathOp::kAnyElement, "[*]"},      {PathOp::kPlus, "+"},
    {PathOp::kMinus, "-"},             {PathOp::kAdd, "+"},
    {PathOp::kSubtract, "-"},          {PathOp::kMultiply, "*"},
    {PathOp::kDivide, "/"},            {PathOp::kModulo, "%"},
    {PathOp::kAnd, "&&"},              {PathOp::kOr, "||"},
    {PathOp::kStartsWith, "starts with"},
    {PathOp::kEqual, "=="},            {PathOp::kNotEqual, "!="},
    {PathOp::kLess, "<"},              {PathOp::kLessOrEqual, "<="},
    {PathOp::kGreater, ">"},           {PathOp::kGreaterOrEqual, ">="},
    {PathOp::kType, "type"},           {PathOp::kSize, "size"},
    {PathOp::kKeyValue, "keyvalue"},   {PathOp::kAbs, "abs"},
    {PathOp::kFloor, "floor"},         {PathOp::kCeiling, "ceiling"},
    {PathOp::kDouble, "double"},       {PathOp::kNumber, "number"},
    {PathOp::kDecimal, "decimal"},     {PathOp::kInteger, "integer"},
    {PathOp::kBigint, "bigint"},       {PathOp::kBoolean, "boolean"},
    {PathOp::kString, "string"},       {PathOp::kDatetime, "datetime"},
    {PathOp::kDate, "date"},           {PathOp::kTime, "time"},
    {PathOp::kTimeTz, "time_tz"},      {PathOp::kTimestamp, "timestamp"},
    {PathOp::kTimestampTz, "timestamp_tz"},
};
// clang-format on

constexpr auto kSpellingOfPathOp = [] {
  std::array<std::string_view, Raw(PathOp::kTimestampTz) + 1> spellings{};
  for (const auto& [op, spelling] : kPathSpellings) spellings[Raw(op)] = spelling;
  return spellings;
}();

}  // namespace

const Codec kJsonPathCodec = {ParseJsonPath, PrintJsonPath, ReceiveJsonPath, SendJsonPath};

std::string_view SpellingOf(PathOp op) { return kSpellingOfPathOp[Raw(op)]; }

void JsonPath::Print(std::string& out) const {
  if (is_strict()) out += "strict ";
  PathPrinter(out).PrintChain(start(), true);
}

}  // namespace throngdb::builtin
