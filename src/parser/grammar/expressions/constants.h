#pragma once

#include <string_view>

#include "parser/ast_expression.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// A number, a string of any kind, TRUE, FALSE or NULL. Null if none is next.
const ast::Expr* ParseOptionalConstant(Parser& p);
const ast::Constant* ParseStringConstant(Parser& p);

const ast::Constant* NewString(Parser& p, std::string_view text, int offset);
const ast::Constant* NewInteger(Parser& p, int32_t value, int offset = -1);

// If the operand is a number, makes the sign at this offset a part of it.
bool NegateNumber(Parser& p, const ast::Expr& operand, int offset);

}  // namespace throngdb::grammar
