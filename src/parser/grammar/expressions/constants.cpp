#include "parser/grammar/expressions/constants.h"

#include <optional>

#include "parser/literals.h"
#include "types/core/pace.h"

namespace throngdb::grammar {
namespace {

using ConstantType = ast::Constant::Type;

void SetInteger(ast::Constant& constant, int64_t value) {
  const bool narrow = value == static_cast<int32_t>(value);
  constant.type = narrow ? ConstantType::kInteger : ConstantType::kBigInteger;
  constant.integer = value;
  constant.text = {};
}

void SetNumeric(ast::Constant& constant, std::string_view text) {
  constant.type = ConstantType::kNumeric;
  constant.integer = 0;
  constant.text = text;
}

const ast::Expr* ParseNumberConstant(Parser& p) {
  auto& constant = p.New<ast::Constant>(p.offset());
  if (const std::optional<int64_t> value = IntegerOfToken(p.token().text)) {
    SetInteger(constant, *value);
  } else {
    SetNumeric(constant, DecimalOfToken(p.token().text, p.arena()));
  }
  p.Skip();
  return &constant;
}

}  // namespace

const ast::Expr* ParseOptionalConstant(Parser& p) {
  if (p.At(Symbol::kInteger) || p.At(Symbol::kNumber)) return ParseNumberConstant(p);
  if (p.At(Symbol::kString)) return ParseStringConstant(p);
  if (!p.AtAny({"null", "true", "false", Symbol::kBits})) return nullptr;
  auto& constant = p.New<ast::Constant>(p.offset());
  if (p.At(Symbol::kBits)) {
    constant.type = ConstantType::kBits;
    constant.text = p.TakeString(Symbol::kBits);
  } else if (!p.Accept("null")) {
    constant.type = ConstantType::kBool;
    constant.integer = p.ExpectEither("true", "false") ? 1 : 0;
  }
  return &constant;
}

const ast::Constant* ParseStringConstant(Parser& p) {
  const int offset = p.offset();
  return NewString(p, p.TakeString(), offset);
}

const ast::Constant* NewString(Parser& p, std::string_view text, int offset) {
  auto& constant = p.New<ast::Constant>(offset);
  constant.type = ConstantType::kString;
  constant.text = text;
  return &constant;
}

const ast::Constant* NewInteger(Parser& p, int32_t value, int offset) {
  auto& constant = p.New<ast::Constant>(offset);
  SetInteger(constant, value);
  return &constant;
}

bool NegateNumber(Parser& p, const ast::Expr& operand, int offset) {
  const auto* number = operand.If<ast::Constant>();
  if (number == nullptr || number->type < ConstantType::kInteger ||
      number->type > ConstantType::kNumeric)
    return false;
  ast::Constant& constant = Reopen(*number);
  constant.offset = offset;
  if (constant.integer == INT64_MIN) {
    SetNumeric(constant, "9223372036854775808");
  } else if (constant.type != ConstantType::kNumeric) {
    SetInteger(constant, -constant.integer);
  } else if (constant.text[0] == '-') {
    constant.text.remove_prefix(1);
  } else if (const std::optional<int64_t> value = IntegerOfToken(constant.text, true)) {
    SetInteger(constant, *value);
  } else {
    builtin::Pace().Step(constant.text.size());  // Each of thousands of signs may copy it.
    constant.text = p.arena().Copy(fmt::format("-{}", constant.text));
  }
  return true;
}

}  // namespace throngdb::grammar
