// SQL/JSON.
//
// None of its words is reserved, so json_value(a, b) may still be a call of a user's function.
// What can be read as a plain call is an `ast::JsonOrCall`, and the binder decides.
#pragma once

#include "parser/ast_json.h"
#include "parser/grammar/parser_state.h"

namespace throngdb::grammar {

// A constructor or a query function. Null if none is next.
const ast::Expr* ParseOptionalJsonCall(Parser& p);

// The word FORMAT is then no alias.
inline bool AtJsonFormat(Parser& p) { return p.At("format", "json"); }

// With JSON next, after IS [NOT].
const ast::Expr* ParseIsJson(Parser& p, const ast::Expr* operand, bool negated);

// With `json_table(` next. The table has no alias yet.
struct JsonTableOrCall {
  ast::FromJsonTable* table = nullptr;
  const ast::Expr* call = nullptr;
};
JsonTableOrCall ParseJsonTable(Parser& p);

}  // namespace throngdb::grammar
