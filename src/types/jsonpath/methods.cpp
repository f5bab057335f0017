#include "types/jsonpath/methods.h"

#include <array>
#include <cmath>
#include <string>

#include "types/numbers/numbers.h"

namespace throngdb::builtin {
namespace {

// One call of a method that converts its item to another type.
class ItemConversion {
 public:
  ItemConversion(PathStep method, const PathItem& item, const PathEnvironment& environment)
      : method_(method), item_(item), environment_(environment), arena_(environment.arena()) {}

  std::optional<PathItem> Apply() const {
    const PathOp op = method_.op();
    if (op == PathOp::kString) return ToString();
    if (op == PathOp::kBoolean) return ToBoolean();
    const bool is_number = item_.Is(JsonKind::kNumber);
    if (op <= PathOp::kCeiling) return is_number ? Rounded() : Needs("numeric");
    if (!is_number && !item_.Is(JsonKind::kString)) return Needs("string or numeric");
    if (op == PathOp::kDouble) return ToDouble();
    if (op == PathOp::kInteger) return ToInteger(oid::kInt4);
    return op == PathOp::kBigint ? ToInteger(oid::kInt8) : ToNumber();
  }

 private:
  static constexpr SqlState kState = sqlstate::kNonNumericSqlJsonItem;

  std::string_view name() const { return SpellingOf(method_.op()); }

  std::string Text() const {
    if (item_.Is(JsonKind::kString)) return std::string(item_.text());
    std::string text;
    item_.json().Print(text);
    return text;
  }

  std::optional<PathItem> Needs(std::string_view kinds) const {
    return environment_.Fail(kState, "jsonpath item method .{}() can only be applied to a {} value",
                             name(), kinds);
  }

  std::nullopt_t InvalidFor(Oid type) const {
    return environment_.Fail(kState,
                             "argument \"{}\" of jsonpath item method .{}() is invalid for type {}",
                             Text(), name(), BuiltinType(type).sql_name);
  }

  std::nullopt_t NotFinite() const {
    return environment_.Fail(
        kState, "NaN or Infinity is not allowed for jsonpath item method .{}()", name());
  }

  // The item's text, read as a type whose values do not borrow from it.
  std::optional<Value> ReadAs(Oid type) const {
    return UnlessDataIsBad([&] { return BuiltinType(type).Parse(Text(), environment_.context); });
  }

  std::optional<PathItem> Rounded() const {
    const Value number = item_.number();
    if (method_.op() == PathOp::kAbs) {
      return SignOf(number) < 0 ? PathItem::OfNumber(NegateNumeric(number, arena_), arena_) : item_;
    }
    const Rounding mode = method_.op() == PathOp::kFloor ? Rounding::kFloor : Rounding::kCeiling;
    return PathItem::OfNumber(RoundNumeric(number, 0, mode, arena_), arena_);
  }

  std::optional<PathItem> ToString() const {
    if (item_.is_moment()) return PathItem(item_.ToJsonb(arena_));
    if (item_.Is(JsonKind::kString)) return item_;
    if (item_.Is(JsonKind::kNumber) || item_.Is(JsonKind::kBoolean)) {
      return PathItem::OfString(Text(), arena_);
    }
    return Needs("boolean, string, numeric, or datetime");
  }

  std::optional<PathItem> ToBoolean() const {
    if (item_.Is(JsonKind::kBoolean)) return item_;
    std::optional<Value> value;
    if (item_.Is(JsonKind::kNumber)) {
      value = ReadAs(oid::kInt4);
    } else if (!item_.Is(JsonKind::kString)) {
      return Needs("boolean, string, or numeric");
    } else if (TrimSpace(item_.text()) == item_.text()) {
      value = ReadAs(oid::kBool);
    }
    if (!value) return InvalidFor(oid::kBool);
    return PathItem::OfBool(value->AsBool());
  }

  std::optional<PathItem> ToDouble() const {
    constexpr int kDoubleDigits = 15;
    const std::optional<Value> value = ReadAs(oid::kFloat8);
    if (!value) return InvalidFor(oid::kFloat8);
    if (!std::isfinite(value->AsFloat())) return NotFinite();
    if (item_.Is(JsonKind::kNumber)) return item_;
    return PathItem::OfNumber(NumericFromFloat(value->AsFloat(), kDoubleDigits, arena_), arena_);
  }

  std::optional<PathItem> ToInteger(Oid type) const {
    const std::optional<Value> value =
        item_.Is(JsonKind::kString)
            ? ReadAs(type)
            : UnlessDataIsBad([&] { return NumericToInteger(item_.number(), type, arena_); });
    if (!value) return InvalidFor(type);
    return PathItem::OfInteger(value->AsInt(), arena_);
  }

  std::optional<int32_t> Modifier(PathStep argument, std::string_view role) const {
    if (!argument) return 0;
    if (const auto value = TruncateToInt32(Value::Bytes(argument.text()), arena_)) return value;
    return environment_.Fail(
        kState, "{} of jsonpath item method .{}() is out of range for type integer", role, name());
  }

  std::optional<int32_t> Typmod() const {
    const std::optional<int32_t> precision = Modifier(method_.first(), "precision");
    const std::optional<int32_t> scale = Modifier(method_.second(), "scale");
    if (!precision || !scale) return std::nullopt;
    const auto encode = [&] {
      return BuiltinType(oid::kNumeric).EncodeTypmod(std::array{*precision, *scale});
    };
    return environment_.silent ? UnlessDataIsBad(encode) : encode();
  }

  std::optional<PathItem> ToNumber() const {
    std::optional<Value> value =
        item_.Is(JsonKind::kNumber) ? item_.number() : ReadAs(oid::kNumeric);
    if (!value) return InvalidFor(oid::kNumeric);
    if (!IsFinite(*value)) return NotFinite();
    if (method_.first()) {
      const std::optional<int32_t> typmod = Typmod();
      if (!typmod) return std::nullopt;
      value = UnlessDataIsBad(
          [&] { return BuiltinType(oid::kNumeric).ApplyTypmod(*value, *typmod, true, arena_); });
      if (!value) return InvalidFor(oid::kNumeric);
    }
    return PathItem::OfNumber(*value, arena_);
  }

  PathStep method_;
  const PathItem& item_;
  const PathEnvironment& environment_;
  Arena& arena_;
};

}  // namespace

std::optional<PathItem> ApplyScalarMethod(PathStep method, const PathItem& item,
                                          const PathEnvironment& environment) {
  return ItemConversion(method, item, environment).Apply();
}

std::optional<PathItem> ApplyArithmetic(PathOp op, Value left, Value right,
                                        const PathEnvironment& environment) {
  Arena& arena = environment.arena();
  const auto compute = [&] {
    return PathItem::OfNumber(op == PathOp::kAdd        ? AddNumerics(left, right, arena)
                              : op == PathOp::kSubtract ? SubtractNumerics(left, right, arena)
                              : op == PathOp::kMultiply ? MultiplyNumerics(left, right, arena)
                              : op == PathOp::kDivide   ? DivideNumerics(left, right, arena)
                                                        : RemainderOfNumerics(left, right, arena),
                              arena);
  };
  return environment.silent ? UnlessDataIsBad(compute) : compute();
}

std::optional<int32_t> TruncateToInt32(Value numeric, Arena& arena) {
  return UnlessDataIsBad([&] {
    const Value whole = RoundNumeric(numeric, 0, Rounding::kTowardZero, arena);
    return static_cast<int32_t>(NumericToInteger(whole, oid::kInt4, arena).AsInt());
  });
}

}  // namespace throngdb::builtin
