// Functions that build text from values of any type.

#include <charconv>
#include <vector>

#include "types/core/builtin.h"
#include "types/core/pace.h"
#include "types/core/support.h"
#include "types/strings/quoting.h"
#include "types/strings/scanning.h"

namespace throngdb::builtin {
namespace {

Value JoinArguments(const Call& call, size_t first, std::string_view separator) {
  const auto arguments = VariadicArguments(call, first);
  if (!arguments) return Value::Null();
  size_t likely_bytes = 0;
  for (const TypedValue& argument : *arguments)
    likely_bytes += separator.size() +
                    (argument.value.is_bytes() ? argument.value.AsBytes().size() : sizeof(int32_t));
  CheckValueSize(likely_bytes / 2);
  std::string text;
  text.reserve(likely_bytes);
  bool started = false;
  Pace pace;
  for (const TypedValue& argument : *arguments) {
    if (argument.value.is_null()) continue;
    const size_t before = text.size();
    if (std::exchange(started, true)) text += separator;
    argument.type->Print(argument.value, call.context, text);
    CheckValueSize(text.size());
    pace.Step(1 + text.size() - before);
  }
  return JoinBytes({text}, call.arena());
}

Value Concat(const Call& call) { return JoinArguments(call, 0, ""); }

Value ConcatWithSeparator(const Call& call) {
  return call[0].is_null() ? call[0] : JoinArguments(call, 1, call.Bytes(0));
}

Value QuoteIdent(const Call& call) { return call.Copy(QuoteIdentifier(call.Bytes(0))); }

// Splits a qualified name. Unless strict, whatever follows it is ignored.
Value ParseIdent(const Call& call) {
  const auto invalid = [&] {
    return Error(sqlstate::kInvalidParameterValue, "string is not a valid identifier: \"{}\"",
                 call.Bytes(0));
  };
  std::vector<Value> parts;
  std::string_view rest = call.Bytes(0);
  Pace pace;
  do {
    const size_t before = rest.size();
    ConsumeWhile(rest, IsSpace);
    std::string part;
    if (!rest.starts_with('"')) {
      part = Lowercase(ConsumeWhile(rest, [](char c) {
        return IsLetter(c) || IsDigit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
      }));
      if (IsDigit(part[0]) || part[0] == '$') throw invalid();
    } else {
      while (Consume(rest, "\"")) {
        part += ConsumeWhile(rest, [](char c) { return c != '"'; });
        if (!Consume(rest, "\"")) throw invalid();
        if (rest.starts_with('"')) part += '"';
        pace.Step();
      }
    }
    if (part.empty()) throw invalid();
    CheckArraySize(parts.size() + 1);
    parts.push_back(call.Copy(part));
    ConsumeWhile(rest, IsSpace);
    pace.Step(before - rest.size());
  } while (Consume(rest, "."));
  if (call.Bool(1) && !rest.empty()) throw invalid();
  return MakeArray(BuiltinType(oid::kText), parts, call.arena());
}

Value QuoteValue(const Call& call) {
  if (call[0].is_null()) return Value::Bytes("NULL");
  return call.Copy(QuoteLiteral(CastToText(call[0], call.TypeOf(0), call.context)));
}

// format(): each specifier is %[position$][-][width]type, and a width may be * or *position$.
class Formatter {
 public:
  Formatter(std::string_view format, std::span<const TypedValue> arguments, Context& context)
      : rest_(format), arguments_(arguments), context_(context) {}

  std::string Run() {
    std::string out;
    for (Pace pace;;) {
      const size_t before = out.size();
      out += ConsumeWhile(rest_, [](char c) { return c != '%'; });
      if (!Consume(rest_, "%")) return out;
      if (Consume(rest_, "%")) {
        out += '%';
      } else {
        AppendSpecifier(out);
      }
      pace.Step(1 + out.size() - before);
    }
  }

 private:
  static Error Invalid(std::string_view message) {
    return Error(sqlstate::kInvalidParameterValue, "{}", message);
  }

  std::optional<int32_t> ReadNumber() {
    const std::string_view digits = ConsumeWhile(rest_, IsDigit);
    if (digits.empty()) return std::nullopt;
    int32_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) {
      throw Error(sqlstate::kNumericValueOutOfRange, "number is out of range");
    }
    return number;
  }

  std::optional<int32_t> ReadPosition() {
    const std::string_view start = rest_;
    const std::optional<int32_t> position = ReadNumber();
    if (!position || !Consume(rest_, "$")) {
      rest_ = start;
      return std::nullopt;
    }
    if (*position == 0) {
      throw Invalid("format specifies argument 0, but arguments are numbered from 1");
    }
    return position;
  }

  const TypedValue& Take(std::optional<int32_t> position) {
    if (position) next_ = *position - 1;
    if (next_ >= arguments_.size()) throw Invalid("too few arguments for format()");
    return arguments_[next_++];
  }

  int64_t ReadWidth() {
    if (!Consume(rest_, "*")) return ReadNumber().value_or(0);
    const TypedValue& width = Take(ReadPosition());
    if (width.value.is_null()) return 0;
    return BuiltinType(oid::kInt4)
        .Parse(ToText(width.value, *width.type, context_), context_)
        .AsInt();
  }

  std::string Convert(char type, const TypedValue& argument) {
    if (argument.value.is_null()) {
      if (type != 'I') return type == 'L' ? "NULL" : "";
      throw Error(sqlstate::kNullValueNotAllowed,
                  "null values cannot be formatted as an SQL identifier");
    }
    const std::string text = ToText(argument.value, *argument.type, context_);
    return type == 'I' ? QuoteIdentifier(text) : type == 'L' ? QuoteLiteral(text) : text;
  }

  void AppendSpecifier(std::string& out) {
    constexpr const char* kHint = R"(For a single "%" use "%%".)";
    const std::optional<int32_t> position = ReadPosition();
    bool left = !ConsumeWhile(rest_, [](char c) { return c == '-'; }).empty();
    const int64_t width = ReadWidth();
    left |= width < 0;
    if (rest_.empty()) throw Invalid("unterminated format() type specifier").Hint(kHint);
    const char type = rest_[0];
    if (type != 's' && type != 'I' && type != 'L') {
      throw Invalid(fmt::format("unrecognized format() type specifier \"{}\"",
                                rest_.substr(0, CharacterBytes(type))))
          .Hint(kHint);
    }
    rest_.remove_prefix(1);

    const std::string text = Convert(type, Take(position));
    const size_t padding = Magnitude(width) - std::min(Magnitude(width), LengthInCharacters(text));
    CheckValueSize(out.size() + padding + text.size());
    out.append(left ? 0 : padding, ' ').append(text).append(left ? padding : 0, ' ');
  }

  std::string_view rest_;
  std::span<const TypedValue> arguments_;
  Context& context_;
  size_t next_ = 0;
};

Value Format(const Call& call) {
  if (call[0].is_null()) return call[0];
  const auto arguments = VariadicArguments(call, 1).value_or(std::span<TypedValue>());
  return JoinBytes({Formatter(call.Bytes(0), arguments, call.context).Run()}, call.arena());
}

constexpr FunctionEntry kFormatFunctions[] = {
    {"concat(variadic any) text stable nonstrict", Concat},
    {"concat_ws(text, variadic any) text stable nonstrict", ConcatWithSeparator},
    {"format(text) text stable nonstrict", Format},
    {"format(text, variadic any) text stable nonstrict", Format},
    {"parse_ident(str text, strict bool = true) text[]", ParseIdent},
    {"quote_ident(text) text", QuoteIdent},
    {"quote_literal(text) text", QuoteValue},
    {"quote_literal(anyelement) text stable", QuoteValue},
    {"quote_nullable(text) text nonstrict", QuoteValue},
    {"quote_nullable(anyelement) text stable nonstrict", QuoteValue},
};

}  // namespace

void AddFormatFunctions(Registry& registry) { registry.Add(kFormatFunctions); }

}  // namespace throngdb::builtin
