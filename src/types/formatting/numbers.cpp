// to_char for numbers, and to_number. The locale is always C.

#include <algorithm>
#include <cmath>
#include <vector>

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/formatting/picture.h"
#include "types/numbers/decimal.h"

namespace throngdb::builtin {
namespace {

enum class Mark : uint8_t {
  kText,
  kDigit,
  kPoint,
  kGroup,
  kCurrency,
  kMinus,
  kPlus,
  kSign,
  kRoman,
  kOrdinal,
};

// Where the sign goes that is attached to the digits.
enum class SignStyle : uint8_t { kBlankOrMinus, kBefore, kAfter, kBrackets };

struct NumberTemplate {
  struct Item {
    Mark mark;
    std::string text;
  };

  explicit NumberTemplate(std::string_view rest) {
    for (Pace pace; !rest.empty(); pace.Step(kTemplateItemWork)) {
      const std::string_view start = rest;
      const bool follows_exponent = scientific;
      if (ReadModifier(rest)) {
        if (follows_exponent) Refuse("\"EEEE\" must be the last pattern used");
        continue;
      }
      const Mark mark = ReadMark(rest);
      marks_ |= 1U << Raw(mark);
      if (sign_style == SignStyle::kBefore || sign_style == SignStyle::kAfter) CheckSigns("S");
      items.push_back({mark, mark == Mark::kText
                                 ? ConsumeTemplateText(rest)
                                 : std::string(start.substr(0, start.size() - rest.size()))});
      if (scientific && mark != Mark::kText) Refuse("\"EEEE\" must be the last pattern used");
    }
    if (has_point && scales) Refuse("cannot use \"V\" and decimal point together");
    if (scientific && (fill || scales || blank_ || sign_style != SignStyle::kBlankOrMinus ||
                       Has(Mark::kPlus) || has_own_minus() || Has(Mark::kRoman))) {
      Refuse("\"EEEE\" is incompatible with other formats");
    }
    if (sign_style == SignStyle::kBefore && digits_before_sign == whole) {
      sign_style = SignStyle::kAfter;
    }
  }

  bool Has(Mark mark) const { return (marks_ & 1U << Raw(mark)) != 0; }
  bool has_own_minus() const { return Has(Mark::kMinus) || Has(Mark::kSign); }

  std::vector<Item> items;
  int whole = 0;  // The digits before the point, those after a V included.
  int fraction = 0;
  int shift = 0;                  // The nines after a V.
  std::optional<int> first_zero;  // Leading zeros show from this digit on.
  int kept_fraction = 0;          // Up to the last 0: FM does not drop these.
  bool has_point = false;
  bool scales = false;
  bool fill = false;  // FM: no padding.
  bool scientific = false;
  SignStyle sign_style = SignStyle::kBlankOrMinus;
  int digits_before_sign = 0;

 private:
  static void Refuse(std::string_view message) {
    throw Error(sqlstate::kSyntaxError, "{}", message);
  }

  void CheckSigns(std::string_view attached) const {
    if (!Has(Mark::kPlus) && !has_own_minus()) return;
    Refuse(fmt::format(R"(cannot use "{}" and "{}" together)", attached,
                       Has(Mark::kMinus)  ? "MI"
                       : Has(Mark::kPlus) ? "PL"
                                          : "SG"));
  }

  void SetSignStyle(SignStyle style) {
    const bool brackets = style == SignStyle::kBrackets;
    if (sign_style != SignStyle::kBlankOrMinus && !(brackets && sign_style == style))
      Refuse("cannot use \"S\" twice, or with \"PR\"");
    CheckSigns(brackets ? "PR" : "S");
    sign_style = style;
    digits_before_sign = whole - shift;
  }

  // What prints nothing in its own place.
  bool ReadModifier(std::string_view& rest) {
    if (ConsumeKeyword(rest, "FM")) {
      fill = true;
    } else if (ConsumeKeyword(rest, "EEEE")) {
      if (std::exchange(scientific, true)) Refuse("cannot use \"EEEE\" twice");
    } else if (ConsumeKeyword(rest, "V")) {
      scales = true;
    } else if (ConsumeKeyword(rest, "PR")) {
      SetSignStyle(SignStyle::kBrackets);
    } else if (ConsumeKeyword(rest, "B")) {
      blank_ |= whole == 0 && fraction == 0;
    } else if (ConsumeKeyword(rest, "SP") || ConsumeKeyword(rest, "C")) {
      return true;
    } else if (!rest.starts_with("SG") && !rest.starts_with("sg") && ConsumeKeyword(rest, "S")) {
      SetSignStyle(has_point ? SignStyle::kAfter : SignStyle::kBefore);
    } else {
      return false;
    }
    return true;
  }

  Mark ReadMark(std::string_view& rest) {
    constexpr std::pair<const char*, Mark> kMarks[] = {
        {"9", Mark::kDigit}, {"0", Mark::kDigit}, {".", Mark::kPoint},    {"D", Mark::kPoint},
        {",", Mark::kGroup}, {"G", Mark::kGroup}, {"L", Mark::kCurrency}, {"MI", Mark::kMinus},
        {"PL", Mark::kPlus}, {"SG", Mark::kSign}, {"RN", Mark::kRoman},   {"TH", Mark::kOrdinal}};
    for (const auto& [keyword, mark] : kMarks) {
      if (!ConsumeKeyword(rest, keyword)) continue;
      if (mark == Mark::kDigit) CountDigit(keyword[0]);
      if (mark == Mark::kPoint && std::exchange(has_point, true)) Refuse("multiple decimal points");
      return mark;
    }
    return Mark::kText;
  }

  void CountDigit(char digit) {
    if (sign_style == SignStyle::kBrackets)
      Refuse(fmt::format(R"("{}" must be ahead of "PR")", digit));
    if (digit == '0' && !has_point && !first_zero) first_zero = whole;
    ++(has_point ? fraction : whole);
    if (scales && digit == '9') ++shift;
    if (digit == '0') kept_fraction = fraction;
  }

  bool blank_ = false;  // B, which changes no output.
  uint32_t marks_ = 0;  // A bit for each that occurs.
};

// Lays out a number that is already rounded.
class NumberPrinter {
 public:
  NumberPrinter(const NumberTemplate& form, std::string_view number)
      : form_(form), negative_(Consume(number, "-")), digits_(number) {
    size_t whole = std::min(digits_.find('.'), digits_.size());
    if (std::cmp_greater(whole, form.whole)) {
      whole = form.whole;
      digits_.assign(whole, '#');
      if (form.has_point) digits_.append(".").append(form.fraction, '#');
    }
    blanks_ = form.whole - static_cast<int>(whole);
    all_digits_ = std::ssize(digits_);
    if (form.fill && whole < digits_.size()) {
      digits_.resize(std::min(
          digits_.size(), std::max(digits_.find_last_not_of('0'), whole + form.kept_fraction) + 1));
    }
    lacks_point_ = form.has_point && whole == digits_.size();
    sign_pending_ = !form.has_own_minus();
  }

  std::string Run() {
    Pace pace;
    for (const NumberTemplate::Item& item : form_.items) {
      pace.Step(kTemplateItemWork);
      switch (item.mark) {
        case Mark::kDigit:
        case Mark::kPoint:
          // As in PostgreSQL, a place that the number lacks ends the output, unless FM drops it.
          if (place_ - blanks_ >= all_digits_ && (lacks_point_ || !form_.fill || item.text == "0"))
            return std::move(out_);
          AppendPlace();
          break;
        case Mark::kGroup:
          Append(in_digits_ ? "," : "");
          break;
        case Mark::kCurrency:
          out_ += ' ';
          break;
        case Mark::kMinus:
          Append(negative_ ? "-" : "");
          break;
        case Mark::kPlus:
          Append(negative_ ? "" : "+");
          break;
        case Mark::kSign:
          out_ += negative_ ? '-' : '+';
          break;
        case Mark::kOrdinal:
          if (!negative_ && !form_.has_point && !digits_.starts_with('#')) {
            if (digits_.empty() || !IsDigit(digits_.back())) {
              throw Error(sqlstate::kInvalidTextRepresentation, "\"{}\" is not a number",
                          digits_.empty() ? "." : digits_);
            }
            out_ += OrdinalSuffix(digits_, item.text == "th");
          }
          break;
        default:
          out_ += item.text;
      }
    }
    return std::move(out_);
  }

 private:
  // What is empty takes one blank, except under FM.
  void Append(std::string_view text) { out_ += text.empty() && !form_.fill ? " " : text; }

  void AppendLeadingSign() {
    if (!std::exchange(sign_pending_, false)) return;
    if (form_.sign_style == SignStyle::kBlankOrMinus) Append(negative_ ? "-" : "");
    if (form_.sign_style == SignStyle::kBrackets) Append(negative_ ? "<" : "");
    if (form_.sign_style == SignStyle::kBefore) out_ += negative_ ? '-' : '+';
  }

  void AppendTrailingSign() {
    if (form_.sign_style == SignStyle::kBrackets && !form_.has_own_minus())
      Append(negative_ ? ">" : "");
    if (form_.sign_style == SignStyle::kAfter) out_ += negative_ ? '-' : '+';
  }

  void AppendPlace() {
    const int place = place_++;
    const bool shows_zero = form_.first_zero && place >= *form_.first_zero;
    // The 0 of 0.5 is a leading zero too, unless it is all that FM leaves.
    const bool is_leading =
        place < blanks_ || (place == blanks_ && digits_[0] == '0' && form_.fraction > 0 &&
                            !form_.first_zero && (!form_.fill || digits_ != "0."));
    in_digits_ = false;
    if (is_leading && !shows_zero) {
      Append("");
    } else if (place - blanks_ < std::ssize(digits_)) {
      AppendLeadingSign();
      out_ += is_leading ? '0' : digits_[place - blanks_];
      in_digits_ = out_.back() != '.';
      if (place - blanks_ + 1 == std::ssize(digits_) && !lacks_point_) AppendTrailingSign();
    }
  }

  const NumberTemplate& form_;
  bool negative_;
  std::string digits_;
  int blanks_ = 0;  // The places to the left of the first digit.
  int place_ = 0;
  int64_t all_digits_ = 0;  // Before FM dropped any.
  bool lacks_point_ = false;
  bool sign_pending_ = false;
  bool in_digits_ = false;
  std::string out_;
};

Value ScaledByPowerOfTen(Value numeric, int exponent, Arena& arena) {
  return MultiplyNumerics(numeric, ParseNumeric(fmt::format("1e{}", exponent), arena), arena);
}

std::string RoundedText(Value numeric, int scale, Arena& arena) {
  std::string text;
  AppendNumeric(RoundNumeric(numeric, std::min(scale, kMaxScale), Rounding::kHalfAway, arena),
                text);
  if (IsFinite(numeric) && scale > kMaxScale) text.append(scale - kMaxScale, '0');
  return text;
}

// Exactly one of the two is set.
struct AnyNumber {
  Value numeric;
  std::optional<double> real;
};

std::string ScientificText(const NumberTemplate& form, AnyNumber number, Arena& arena) {
  if (number.real ? !std::isfinite(*number.real) : !IsFinite(number.numeric)) {
    return " " + std::string(form.whole, '#') + "." + std::string(form.fraction + 4, '#');
  }
  if (number.real) return fmt::format("{: .{}e}", *number.real, std::min(form.fraction, 350));
  const int exponent = SignOf(number.numeric) == 0 ? 0 : LeadingExponent(number.numeric);
  const int places = std::min(form.fraction, kMaxScale);
  const int shifted_scale = ScaleOf(number.numeric) + exponent;
  const Value mantissa =
      Pack({AtScale({Unpack(number.numeric).coefficient, shifted_scale}, places), places}, arena);
  return fmt::format("{}{}e{:+03}", SignOf(number.numeric) < 0 ? "" : " ",
                     RoundedText(mantissa, form.fraction, arena), exponent);
}

std::string RomanText(const NumberTemplate& form, AnyNumber number, Arena& arena) {
  constexpr size_t kWidth = 15;
  const double rounded =
      number.real
          ? std::rint(*number.real)
          : static_cast<double>(NumericToInteger(number.numeric, oid::kInt4, arena).AsInt());
  std::string text;
  Pace pace;
  for (const NumberTemplate::Item& item : form.items) {
    pace.Step(kTemplateItemWork);
    if (item.mark == Mark::kText) text += item.text;
    const bool is_padding =
        item.mark == Mark::kGroup || item.mark == Mark::kMinus || item.mark == Mark::kPlus;
    if (item.mark == Mark::kCurrency || (is_padding && !form.fill)) text += ' ';
    if (item.mark != Mark::kRoman) continue;
    const std::string numeral = rounded >= 1 && rounded <= 3999
                                    ? RomanNumeral(static_cast<int64_t>(rounded), item.text == "rn")
                                    : std::string(kWidth, '#');
    text.append(form.fill ? 0 : kWidth - numeral.size(), ' ') += numeral;
  }
  return text;
}

// A float shows no more digits than it is sure of, so the template loses the places beyond them.
std::string FloatText(NumberTemplate& form, double number, bool is_float4) {
  const double factor = std::pow(10, form.shift);
  number = is_float4 ? static_cast<float>(number) * static_cast<float>(factor) : number * factor;
  const int precision = is_float4 ? 6 : 15;
  const auto printed = [](double value, int places) -> std::string {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
    return fmt::format("{:.{}f}", value, places);
  };
  const auto whole = static_cast<int>(printed(std::abs(number), 0).size());
  form.fraction = std::clamp(precision - whole, 0, form.fraction);
  return printed(number, form.fraction);
}

Value NumberToChar(const Call& call) {
  NumberTemplate form(call.Bytes(1));
  const Type& type = call.TypeOf(0);
  Arena& arena = call.arena();
  AnyNumber number;
  if (type.codec == &kFloatCodec) {
    number.real = call.Float(0);
  } else {
    number.numeric = type.oid == oid::kNumeric ? call[0] : MakeNumeric(call.Int(0), 0, arena);
  }
  // A bigint that is too large for a Roman numeral prints as any other such number.
  if (type.oid == oid::kInt8 && form.Has(Mark::kRoman))
    number = {.real = static_cast<double>(call.Int(0))};
  if (form.scientific) return call.Copy(ScientificText(form, number, arena));
  if (form.Has(Mark::kRoman)) return call.Copy(RomanText(form, number, arena));
  const std::string rounded =
      number.real ? FloatText(form, *number.real, type.oid == oid::kFloat4)
                  : RoundedText(ScaledByPowerOfTen(number.numeric, form.shift, arena),
                                form.fraction, arena);
  return call.Copy(NumberPrinter(form, rounded).Run());
}

// Takes only the form that to_char writes, in any case.
int64_t ConsumeRomanNumeral(std::string_view& text) {
  constexpr std::string_view kLetters = "IVXLCDM";
  constexpr int64_t kValues[] = {1, 5, 10, 50, 100, 500, 1000};
  constexpr size_t kLongest = 15;
  ConsumeWhile(text, IsSpace);
  std::string numeral = Uppercase(text.substr(0, kLongest));
  numeral.resize(std::min(numeral.size(), numeral.find_first_not_of(kLetters)));
  text.remove_prefix(numeral.size());
  int64_t number = 0;
  int64_t previous = 0;
  for (const char letter : numeral) {
    const int64_t value = kValues[kLetters.find(letter)];
    number += value > previous ? value - 2 * previous : value;
    previous = value;
  }
  if (number < 1 || number > 3999 || RomanNumeral(number, false) != numeral)
    throw Error(sqlstate::kInvalidTextRepresentation, "invalid Roman numeral");
  return number;
}

// Each place of the template takes one character of the text, and ignores what it cannot use.
class NumberScanner {
 public:
  NumberScanner(const NumberTemplate& form, std::string_view text) : form_(form), rest_(text) {}

  // Returns a sign, which may be blank, and the digits with their point.
  std::string Run() {
    Pace pace;
    for (const NumberTemplate::Item& item : form_.items) {
      pace.Step(kTemplateItemWork);
      if (rest_.empty()) break;
      if (item.mark == Mark::kDigit || item.mark == Mark::kPoint) {
        ReadPlace();
      } else if (item.mark == Mark::kGroup) {
        if (!form_.fill) Consume(rest_, ",");
      } else if (item.mark == Mark::kRoman) {
        digits_ += std::to_string(ConsumeRomanNumeral(rest_));
      } else if (item.mark == Mark::kText) {
        rest_.remove_prefix(PrefixBytes(rest_, CountCharacters(item.text)));
      } else if (item.mark == Mark::kOrdinal || item.mark == Mark::kCurrency) {
        SkipFiller();
        if (item.mark == Mark::kOrdinal) SkipFiller();
      } else if ((item.mark == Mark::kPlus || !ReadSign('-')) &&
                 (item.mark == Mark::kMinus || !ReadSign('+'))) {
        SkipFiller();
      }
    }
    if (digits_.ends_with('.')) digits_.pop_back();
    return sign_ + digits_;
  }

 private:
  void SkipFiller() {
    if (rest_.find_first_of("0123456789.,+-") != 0) rest_.remove_prefix(PrefixBytes(rest_, 1));
  }

  bool ReadSign(char sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    sign_ = sign == '<' ? '-' : sign;
    return true;
  }

  void ReadPlace() {
    Consume(rest_, " ");
    if (sign_ == ' ' && digits_.find_first_not_of('.') == std::string::npos && !ReadSign('-') &&
        !ReadSign('+') && form_.sign_style == SignStyle::kBrackets) {
      ReadSign('<');
    }
    if (rest_.empty()) return;
    const char next = rest_[0];
    rest_.remove_prefix(CharacterBytes(next));
    if (point_ && std::cmp_greater(digits_.size() - *point_, form_.fraction)) return;
    const bool usable = IsDigit(next) || (next == '.' && form_.has_point && !point_);
    if (usable && next == '.') point_ = digits_.size();
    if (usable) digits_ += next;
    if (sign_ != ' ' || digits_.find_first_not_of('.') == std::string::npos) return;
    if (form_.sign_style == SignStyle::kBefore || form_.sign_style == SignStyle::kAfter) {
      if (usable && !ReadSign('-')) ReadSign('+');
    } else if ((next == '-' || next == '+') && (form_.has_own_minus() || form_.Has(Mark::kPlus))) {
      sign_ = next;
    }
  }

  const NumberTemplate& form_;
  std::string_view rest_;
  char sign_ = ' ';
  std::string digits_;
  std::optional<size_t> point_;  // Its place in `digits_`.
};

Value ToNumber(const Call& call) {
  if (call.Bytes(1).empty()) return Value::Null();
  const NumberTemplate form(call.Bytes(1));
  if (form.scientific)
    throw Error(sqlstate::kFeatureNotSupported, "\"EEEE\" not supported for input");
  if (std::ranges::count(form.items, Mark::kRoman, &NumberTemplate::Item::mark) > 1)
    throw Error(sqlstate::kSyntaxError, "cannot use \"RN\" twice");
  Arena& arena = call.arena();
  const Value number = ParseNumeric(NumberScanner(form, call.Bytes(0)).Run(), arena);
  if (form.Has(Mark::kRoman)) return number;
  if (SignOf(number) != 0 && LeadingExponent(number) >= form.whole) {
    throw Error(sqlstate::kNumericValueOutOfRange, "numeric field overflow");
  }
  if (!form.scales) return number;
  const Value factor = ParseNumeric(fmt::format("1e-{}", form.shift), arena);
  return MultiplyNumerics(
      number, RoundNumeric(factor, kMinSignificantDigits, Rounding::kHalfAway, arena), arena);
}

constexpr FunctionEntry kNumberFormatting[] = {
    {"to_char(int4|int8|float4|float8|numeric, text) text stable", NumberToChar},
    {"to_number(text, text) numeric stable", ToNumber},
};

}  // namespace

void AddNumberFormatting(Registry& registry) { registry.Add(kNumberFormatting); }

}  // namespace throngdb::builtin
