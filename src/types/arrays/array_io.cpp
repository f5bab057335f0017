// The text and binary forms of arrays, int2vector and oidvector.

#include <algorithm>
#include <charconv>
#include <vector>

#include "runtime/fibers/fiber.h"
#include "types/arrays/array.h"
#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"

namespace throngdb::builtin {
namespace {

const Type& ElementOf(const Type& type, Context& context) {
  if (!type.is_array()) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot accept a value of type {}", type.name);
  }
  return context.TypeOf(type.element);
}

Error TooManyDimensions(size_t count) {
  return Error(sqlstate::kProgramLimitExceeded,
               "number of array dimensions ({}) exceeds the maximum allowed ({})", count,
               kMaxArrayDimensions);
}

class ArrayParser {
 public:
  ArrayParser(std::string_view text, Arena& arena) : text_(text), rest_(text), arena_(arena) {}

  // Leaves the text of each element in `elements`.
  void Run() {
    const std::vector<Dimension> declared = ReadBounds();
    if (!Accept("{"))
      throw Malformed("Array value must start with \"{\" or dimension information.");
    ReadList(0);
    if (!TrimSpace(rest_).empty()) throw Malformed("Junk after closing right brace.");
    if (declared.empty()) return;
    if (!std::ranges::equal(declared, dimensions, {}, &Dimension::length, &Dimension::length)) {
      throw Malformed("Specified array dimensions do not match array contents.");
    }
    dimensions = declared;
  }

  std::vector<Value> elements;
  std::vector<Dimension> dimensions;

 private:
  Error Malformed(std::string detail) const {
    return Error(sqlstate::kInvalidTextRepresentation, "malformed array literal: \"{}\"", text_)
        .Detail(std::move(detail));
  }

  Error Unexpected() const {
    if (rest_.empty()) return Malformed("Unexpected end of input.");
    if (std::string_view("{},\\").find(rest_[0]) == std::string_view::npos) {
      return Malformed("Unexpected array element.");
    }
    return Malformed(fmt::format("Unexpected \"{}\" character.", rest_[0]));
  }

  Error Ragged() const {
    return Malformed("Multidimensional arrays must have sub-arrays with matching dimensions.");
  }

  bool Accept(std::string_view token) {
    ConsumeWhile(rest_, IsSpace);
    return Consume(rest_, token);
  }

  int32_t ReadBound() {
    Consume(rest_, "+");
    int32_t bound = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), bound);
    if (error != std::errc()) throw Malformed("Missing array dimension value.");
    rest_.remove_prefix(end - rest_.begin());
    return bound;
  }

  // [1:2][0:1]=
  std::vector<Dimension> ReadBounds() {
    std::vector<Dimension> bounds;
    while (Accept("[")) {
      if (bounds.size() == kMaxArrayDimensions) throw TooManyDimensions(bounds.size() + 1);
      int32_t lower = 1;
      int64_t upper = ReadBound();
      if (Consume(rest_, ":")) lower = static_cast<int32_t>(std::exchange(upper, ReadBound()));
      if (!Consume(rest_, "]")) throw Malformed("Missing \"]\" after array dimensions.");
      if (upper < lower) {
        throw Error(sqlstate::kArraySubscriptError, "upper bound cannot be less than lower bound");
      }
      CheckArraySize(upper - lower + 1);
      bounds.push_back({static_cast<int32_t>(upper - lower + 1), lower});
    }
    if (!bounds.empty() && !Accept("=")) throw Malformed("Missing \"=\" after array dimensions.");
    return bounds;
  }

  // What follows an opening brace.
  void ReadList(size_t depth) {
    if (depth == kMaxArrayDimensions) throw TooManyDimensions(depth + 1);
    if (depth == dimensions.size()) {
      if (!elements.empty()) throw Malformed("Unexpected \"{\" character.");
      dimensions.push_back({-1});
    }
    int32_t length = 0;
    while (!Accept("}")) {
      pace_.Step(sizeof(Value));
      if (length++ > 0 && !Accept(",")) throw Unexpected();
      if (Accept("{")) {
        ReadList(depth + 1);
      } else if (depth + 1 == dimensions.size()) {
        CheckArraySize(elements.size());
        elements.push_back(ReadElement());
      } else {
        throw Unexpected();
      }
    }
    if (length == 0 && depth > 0) throw Malformed("Unexpected \"}\" character.");
    if (dimensions[depth].length >= 0 && dimensions[depth].length != length) throw Ragged();
    dimensions[depth].length = length;
  }

  Value ReadElement() {
    const bool quoted = Consume(rest_, "\"");
    const std::string_view stops = quoted ? "\"" : "\"{},";
    scratch_.clear();
    size_t escaped_end = 0;
    while (!rest_.empty() && stops.find(rest_[0]) == std::string_view::npos) {
      if (Consume(rest_, "\\")) escaped_end = scratch_.size() + 1;
      if (rest_.empty()) throw Unexpected();
      pace_.Step();
      scratch_ += rest_[0];
      rest_.remove_prefix(1);
    }
    if (quoted) {
      if (!Consume(rest_, "\"")) throw Unexpected();
    } else {
      while (scratch_.size() > escaped_end && IsSpace(scratch_.back())) scratch_.pop_back();
      if (scratch_.empty()) throw Unexpected();
      if (escaped_end == 0 && EqualsIgnoringCase(scratch_, "null")) return Value::Null();
    }
    return Value::Bytes(arena_.Copy(scratch_));
  }

  std::string_view text_;
  std::string_view rest_;
  Arena& arena_;
  std::string scratch_;
  Pace pace_;
};

Value ParseArray(std::string_view text, const Type& type, Context& context) {
  CheckStack();
  const Type& element = ElementOf(type, context);
  ArrayParser parser(text, *context.arena);
  parser.Run();
  Pace pace;
  for (Value& value : parser.elements) {
    pace.Step(sizeof(Value) + value.AsBytes().size());
    if (value.is_null()) {
      CheckDomains(element, value, context);
    } else {
      value = element.Parse(value.AsBytes(), context);
    }
  }
  return MakeArray(element, parser.elements, parser.dimensions, *context.arena);
}

void AppendElement(std::string_view text, std::string& out, Pace& pace) {
  std::string_view rest = text;
  ConsumeWhile(rest, [](char c) {
    return c != '"' && c != '\\' && c != '{' && c != '}' && c != ',' && !IsSpace(c);
  });
  if (!text.empty() && rest.empty() && !EqualsIgnoringCase(text, "null")) {
    out += text;
    return;
  }
  out += '"';
  for (const char c : text) {
    pace.Step();
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  out += '"';
}

void PrintArray(Value value, const Type& /*type*/, Context& context, std::string& out) {
  CheckStack();
  const ArrayView array(value);
  const std::span<const Dimension> dimensions = array.dimensions();
  if (std::ranges::any_of(dimensions, [](Dimension each) { return each.lower != 1; })) {
    for (const Dimension each : dimensions) out += fmt::format("[{}:{}]", each.lower, each.upper());
    out += '=';
  }
  const Type& element = context.TypeOf(array.element_type());
  std::string text;
  Pace pace;
  AppendNested(dimensions, "{,}", out, [&](size_t index) {
    pace.Step(sizeof(Value) + text.size());
    text.clear();
    if (array[index].is_null()) {
      out += "NULL";
    } else {
      element.Print(array[index], context, text);
      AppendElement(text, out, pace);
    }
  });
}

Value ReceiveArray(std::string_view bytes, const Type& type, Context& context) {
  CheckStack();
  const Type& element = ElementOf(type, context);
  BinaryReader reader(bytes);
  const auto dimension_count = reader.Read<int32_t>();
  const auto flags = reader.Read<uint32_t>();
  const auto sent_type = reader.Read<Oid>();
  if (dimension_count < 0 || flags > 1) throw InvalidBinary(type.sql_name);
  if (dimension_count > static_cast<int32_t>(kMaxArrayDimensions)) {
    throw TooManyDimensions(dimension_count);
  }
  CheckSentType(sent_type, element, "array element");

  std::vector<Dimension> dimensions(dimension_count);
  size_t count = dimensions.empty() ? 0 : 1;
  for (Dimension& dimension : dimensions) {
    dimension = {reader.Read<int32_t>(), reader.Read<int32_t>()};
    CheckArraySize(dimension.length);
    CheckArraySize(count *= dimension.length);
  }
  std::vector<Value> elements;
  for (Pace pace; elements.size() < count; pace.Step(sizeof(Value))) {
    elements.push_back(reader.ReadField(element, kNoTypmod, context));
  }
  reader.Finish();
  return MakeArray(element, elements, dimensions, *context.arena);
}

void SendArray(Value value, const Type& /*type*/, Context& context, std::string& out) {
  CheckStack();
  const ArrayView array(value);
  AppendBigEndian<int32_t>(out, array.dimensions().size());
  AppendBigEndian<int32_t>(out, array.has_nulls() ? 1 : 0);
  AppendBigEndian(out, array.element_type());
  for (const Dimension& dimension : array.dimensions()) {
    AppendBigEndian(out, dimension.length);
    AppendBigEndian(out, dimension.lower);
  }
  const Type& element = context.TypeOf(array.element_type());
  Pace pace;
  for (size_t i = 0; i < array.size(); ++i) {
    pace.Step(sizeof(Value) + array[i].AsBytes().size());
    SendField(array[i], element, context, out);
  }
}

Value ParseVector(std::string_view text, const Type& type, Context& context) {
  const Type& element = BuiltinType(type.element);
  std::vector<Value> elements;
  for (text = TrimSpace(text); !text.empty(); text = TrimSpace(text)) {
    YieldPoint();
    CheckArraySize(elements.size());
    elements.push_back(
        element.Parse(ConsumeWhile(text, [](char c) { return !IsSpace(c); }), context));
  }
  return MakeArray(element, elements, *context.arena, 0);
}

void PrintVector(Value value, const Type& /*type*/, Context& /*context*/, std::string& out) {
  const ArrayView array(value);
  for (size_t i = 0; i < array.size(); ++i) {
    if (i > 0) out += ' ';
    AppendInt(array[i].AsInt(), out);
  }
}

}  // namespace

const Codec kArrayCodec = {ParseArray, PrintArray, ReceiveArray, SendArray};
const Codec kVectorCodec = {ParseVector, PrintVector, ReceiveArray, SendArray};

}  // namespace throngdb::builtin
