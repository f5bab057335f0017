#include "parser/grammar/expressions/type_names.h"

#include <charconv>
#include <string>

#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

struct IntervalField {
  Wanted word;
  int32_t bit;
};

// A range runs within the first two, or within the others.
constexpr IntervalField kIntervalFields[] = {
    {"year", 1 << 2},        {"month", 1 << 1},           {"day", 1 << 3},
    {"hour", kIntervalHour}, {"minute", kIntervalMinute}, {"second", 1 << 12}};
constexpr int32_t kAllIntervalFields = 0x7FFF;

bool AtTypeKeyword(Parser& p, size_t ahead) {
  return p.AtAny({"int", "integer", "smallint", "bigint", "real", "float", "decimal", "dec",
                  "numeric", "boolean", "bit", "character", "char", "varchar", "national", "nchar",
                  "timestamp", "time", "interval"},
                 ahead);
}

bool AtKeywordType(Parser& p) {
  return p.AtName(kAsFunction) ? p.At("double", "precision") : AtTypeKeyword(p, 0);
}

ast::List<int32_t> ParseOptionalLength(Parser& p) {
  if (!p.At("(")) return {};
  return p.ListOf({p.InParentheses([](Parser& in) { return in.TakeInteger(); })});
}

ast::List<int32_t> ParseOptionalModifiers(Parser& p, int offset) {
  if (!p.At("(")) return {};
  return ToTypeModifiers(p, p.ParenthesizedList(ParseExpr), offset);
}

std::string_view ParseFloatPrecision(Parser& p) {
  if (!p.Accept("(")) return "float8";
  const int offset = p.offset();
  const int32_t bits = p.TakeInteger();
  p.Expect(")");
  if (bits < 1 || bits > 53) {
    throw Error(sqlstate::kInvalidParameterValue, "precision for type float must be {}",
                bits < 1 ? "at least 1 bit" : "less than 54 bits")
        .At(offset);
  }
  return bits <= 24 ? "float4" : "float8";
}

bool ParseWithTimeZone(Parser& p) {
  return !p.AcceptPhrase({Symbol::kWithoutBeforeTime, "time", "zone"}) &&
         p.AcceptPhrase({Symbol::kWithBeforeTime, "time", "zone"});
}

// Before a string, CHAR and BIT have no length of their own, and an interval's fields come later.
ast::TypeName ParseKeywordType(Parser& p, bool before_string) {
  const int offset = p.offset();
  const std::string_view word = p.TakeSpelling();
  const auto named = [&](std::string_view name, ast::List<int32_t> modifiers = {}) {
    return ast::TypeName{BuiltInName(name, offset), modifiers};
  };
  if (word == "int" || word == "integer") return named("int4");
  if (word == "bigint") return named("int8");
  if (word == "smallint") return named("int2");
  if (word == "boolean") return named("bool");
  if (word == "real") return named("float4");
  if (word == "float") return named(ParseFloatPrecision(p));
  if (word == "double" && p.Accept("precision")) return named("float8");
  if (word == "numeric" || word.starts_with("dec"))
    return named("numeric", ParseOptionalModifiers(p, offset));
  if (word.starts_with("time")) {
    const ast::List<int32_t> precision = ParseOptionalLength(p);
    if (!ParseWithTimeZone(p)) return named(word, precision);
    return named(word == "time" ? "timetz" : "timestamptz", precision);
  }
  if (word == "interval") {
    if (p.At("(")) return named(word, p.ListOf({kAllIntervalFields, ParseOptionalLength(p)[0]}));
    return named(word, before_string ? ast::List<int32_t>() : ParseIntervalFields(p));
  }
  if (word == "national") p.ExpectAny({"character", "char"});
  const bool varying = word == "varchar" || p.Accept("varying");
  ast::List<int32_t> length =
      word == "bit" ? ParseOptionalModifiers(p, offset) : ParseOptionalLength(p);
  if (length.empty() && !varying && !before_string) length = p.ListOf({1});
  if (word == "bit") return named(varying ? "varbit" : "bit", length);
  return named(varying ? "varchar" : "bpchar", length);
}

// Each of these words may also name a column.
bool GoesOnAsKeywordType(Parser& p) {
  if (p.At("double")) return true;
  if (p.At("national")) return p.AtAny({"character", "char"}, 1);
  if (p.Then("(")) return !p.AtAny({"int", "integer", "smallint", "bigint", "real", "boolean"});
  if (p.Then("varying")) return p.AtAny({"bit", "character", "char", "nchar"});
  if (p.AtAny({Symbol::kWithBeforeTime, Symbol::kWithoutBeforeTime}, 1))
    return p.AtAny({"time", "timestamp"});
  return p.Then(Symbol::kString);
}

int ParseArrayBounds(Parser& p) {
  if (p.Accept("array")) {
    p.AcceptPhrase({"[", Symbol::kInteger, "]"});
    return 1;
  }
  int dimensions = 0;
  for (; p.Accept("["); ++dimensions) {
    p.Accept(Symbol::kInteger);
    p.Expect("]");
  }
  return dimensions;
}

int32_t ToTypeModifier(Parser& p, const ast::Expr& written, int offset) {
  using Type = ast::Constant::Type;
  const auto* constant = written.If<ast::Constant>();
  const auto* column = written.If<ast::ColumnRef>();
  const Type type = constant != nullptr ? constant->type : Type::kNull;
  if (type == Type::kInteger) return static_cast<int32_t>(constant->integer);
  std::string text;
  if (type == Type::kBigInteger) {
    text = std::to_string(constant->integer);
  } else if (type == Type::kNumeric || type == Type::kString) {
    text = constant->text;
  } else if (column != nullptr && column->names.size() == 1 && !column->star) {
    text = column->names[0];
  } else {
    p.Reject(SyntaxError("type modifiers must be simple constants or identifiers", offset));
  }
  int32_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, problem] = std::from_chars(text.data(), last, number);
  if (problem == std::errc::result_out_of_range) {
    p.Reject(Error(sqlstate::kNumericValueOutOfRange,
                   "value \"{}\" is out of range for type integer", text)
                 .At(offset));
  } else if (problem != std::errc() || end != last) {
    p.Reject(Error(sqlstate::kInvalidTextRepresentation,
                   "invalid input syntax for type integer: \"{}\"", text)
                 .At(offset));
  }
  return number;
}

}  // namespace

ast::List<int32_t> ToTypeModifiers(Parser& p, ast::Exprs written, int offset) {
  ast::List<int32_t> modifiers;
  for (const ast::Expr* expr : written) p.Append(modifiers, ToTypeModifier(p, *expr, offset));
  return modifiers;
}

ast::List<int32_t> ParseIntervalFields(Parser& p) {
  constexpr size_t kCount = std::size(kIntervalFields);
  size_t field = 0;
  while (field < kCount && !p.Accept(kIntervalFields[field].word)) ++field;
  if (field == kCount) return {};
  int32_t mask = kIntervalFields[field].bit;
  const size_t smallest = field < 2 ? 1 : kCount - 1;
  if (field != smallest && p.Accept("to")) {
    do {
      if (field == smallest) p.Fail();
      mask |= kIntervalFields[++field].bit;
    } while (!p.Accept(kIntervalFields[field].word));
  }
  if (field == kCount - 1 && p.At("(")) return p.ListOf({mask, ParseOptionalLength(p)[0]});
  return p.ListOf({mask});
}

bool AtType(Parser& p, size_t ahead) {
  return p.ThenName(kAsFunction, ahead) || AtTypeKeyword(p, ahead) || p.Then("setof", ahead);
}

ast::TypeName ParseSimpleType(Parser& p) {
  if (AtKeywordType(p)) return ParseKeywordType(p, false);
  const int offset = p.offset();
  return {Qualify(p, ParseDottedName(p, kAsFunction), offset), ParseOptionalModifiers(p, offset)};
}

ast::TypeName ParseType(Parser& p) {
  if (p.Accept("setof")) p.Refuse("SETOF", p.offset());
  ast::TypeName type = ParseSimpleType(p);
  type.array_dimensions = ParseArrayBounds(p);
  return type;
}

ast::TypedColumn ParseTypedColumn(Parser& p) {
  return {p.TakeName(), ParseType(p), ParseOptionalCollation(p)};
}

RoutineType ParseRoutineType(Parser& p) {
  const bool is_set = p.Accept("setof");
  const bool is_dotted = p.AtName(kAsFunction) && p.Then(".");
  ast::TypeName type = ParseSimpleType(p);
  const bool of_column = is_dotted && type.modifiers.empty() && p.AcceptPhrase({"%", "type"});
  if (!of_column) type.array_dimensions = ParseArrayBounds(p);
  return {{type, of_column}, is_set};
}

const ast::Expr* ParseKeywordTypedString(Parser& p) {
  if (!AtKeywordType(p) || !GoesOnAsKeywordType(p)) return nullptr;
  const bool may_have_fields = p.At("interval", Symbol::kString);
  auto& cast = p.New<ast::Cast>(p.offset());
  cast.type = ParseKeywordType(p, true);
  cast.operand = ParseStringConstant(p);
  if (may_have_fields) cast.type.modifiers = ParseIntervalFields(p);
  return &cast;
}

}  // namespace throngdb::grammar
