#include "parser/grammar/queries/from_items.h"

#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/json.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/expressions/xml.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

const ast::FromItem* ParseJoins(Parser& p, const ast::FromItem* left);

const ast::FromItem* FinishFromTable(Parser& p, const ast::QualifiedName& name) {
  auto& table = p.New<ast::FromTable>(name.offset);
  table.name = name;
  table.alias = ParseOptionalAlias(p);
  if (p.Accept("tablesample")) {
    p.Refuse("TABLESAMPLE", p.offset());
    ParseFunctionName(p);
    p.ParenthesizedList(ParseExpr);
    if (p.Accept("repeatable")) ParseParenthesizedExpr(p);
  }
  return &table;
}

const ast::FromItem* FinishFromSubquery(Parser& p, const ast::Select& query, bool lateral) {
  auto& subquery = p.New<ast::FromSubquery>();
  subquery.query = &query;
  subquery.lateral = lateral;
  subquery.alias = ParseOptionalAlias(p);
  return &subquery;
}

ast::FromFunction::Call ParseRowsFromItem(Parser& p) {
  ast::FromFunction::Call call{ParseCallOrName(p).call};
  if (call.expr == nullptr) p.Fail();
  if (p.Accept("as")) call.columns = p.ParenthesizedList(ParseTypedColumn);
  return call;
}

const ast::FromItem* FinishFromFunction(Parser& p, ast::List<ast::FromFunction::Call> calls,
                                        bool lateral) {
  auto& function = p.New<ast::FromFunction>(calls[0].expr->offset);
  function.calls = calls;
  function.lateral = lateral;
  function.with_ordinality = p.AcceptPhrase({Symbol::kWithBeforeTime, "ordinality"});
  if (!p.Accept("as") && (!p.AtName() || AtJsonFormat(p))) return &function;
  if (!p.At("(")) {
    function.alias.name = p.TakeName();
    if (!p.At("(")) return &function;
    if (!AtType(p, 2)) {
      function.alias.columns = ParseColumnList(p);
      return &function;
    }
  }
  if (!calls[0].columns.empty() || calls.size() > 1 || function.with_ordinality) {
    p.Reject(SyntaxError("a column definition list cannot be used here")
                 .Hint("Put a separate column definition list for each function inside ROWS "
                       "FROM()."));
  }
  Reopen(calls[0]).columns = p.ParenthesizedList(ParseTypedColumn);
  return &function;
}

// Inside parentheses there must be a query, or a join that has no alias yet.
const ast::FromItem* CloseFromParentheses(Parser& p, const ast::FromItem& inner) {
  const auto* subquery = inner.If<ast::FromSubquery>();
  if (!inner.alias.name.empty()) p.Fail();
  if (subquery != nullptr && !subquery->lateral) {
    const ast::Select& query = ContinueQuery(p, Reopen(*subquery->query));
    p.Expect(")");
    return FinishFromSubquery(p, query, false);
  }
  if (!inner.Is<ast::FromJoin>()) p.Fail();
  p.Expect(")");
  Reopen(inner).alias = ParseOptionalAlias(p);
  return &inner;
}

// A run of opening parentheses takes no stack.
const ast::FromItem* ParseParenthesizedFromItem(Parser& p) {
  size_t open = 0;
  while (p.Accept("(")) ++open;
  const ast::FromItem* item = nullptr;
  if (AtQuery(p)) {
    const ast::Select& query = ParseQuery(p);
    p.Expect(")");
    item = FinishFromSubquery(p, query, false);
  } else {
    item = CloseFromParentheses(p, *ParseFromItem(p));
  }
  while (--open > 0) item = CloseFromParentheses(p, *ParseJoins(p, item));
  return item;
}

const ast::FromItem* ParseJoinOperand(Parser& p) {
  if (p.At("(")) return ParseParenthesizedFromItem(p);
  if (p.At("only")) return FinishFromTable(p, ParseRelation(p));
  const bool lateral = p.Accept("lateral");
  if (lateral && p.At("(")) return FinishFromSubquery(p, ParseParenthesizedQuery(p), true);
  if (p.Accept("rows", "from"))
    return FinishFromFunction(p, p.ParenthesizedList(ParseRowsFromItem), lateral);
  if (p.At("xmltable", "(")) {
    SkipXmlTable(p);
    ParseOptionalAlias(p);
    return &p.New<ast::FromTable>();
  }
  const JsonTableOrCall json = p.At("json_table", "(") ? ParseJsonTable(p) : JsonTableOrCall();
  if (json.table != nullptr) {
    json.table->lateral = lateral;
    json.table->alias = ParseOptionalAlias(p);
    return json.table;
  }
  const CallOrName item = json.call != nullptr ? CallOrName{json.call} : ParseCallOrName(p);
  if (item.call != nullptr)
    return FinishFromFunction(p, p.ListOf({ast::FromFunction::Call{item.call}}), lateral);
  if (lateral) p.Fail();
  p.Accept("*");
  return FinishFromTable(p, item.name);
}

ast::FromJoin::Type ParseJoinType(Parser& p) {
  using enum ast::FromJoin::Type;
  const auto type = p.At("left") ? kLeft : p.At("right") ? kRight : p.At("full") ? kFull : kInner;
  if (p.AcceptAny({"left", "right", "full"})) {
    p.Accept("outer");
  } else {
    p.Accept("inner");
  }
  return type;
}

const ast::FromItem* ParseJoins(Parser& p, const ast::FromItem* left) {
  while (p.AtName(kAsFunction) &&
         p.AtAny({"join", "left", "inner", "cross", "right", "full", "natural"})) {
    p.Deepen();
    auto& join = p.New<ast::FromJoin>();
    join.left = std::exchange(left, &join);
    const bool is_cross = p.Accept("cross");
    if (!is_cross) {
      join.natural = p.Accept("natural");
      join.type = ParseJoinType(p);
    }
    p.Expect("join");
    if (is_cross || join.natural) {
      const Parser::Nesting nesting(p);
      join.right = ParseJoinOperand(p);
      continue;
    }
    // The condition is still to come, so any joins before it belong to the right side.
    join.right = ParseFromItem(p);
    if (p.ExpectEither("on", "using")) {
      join.on = ParseExpr(p);
    } else {
      join.using_columns = ParseColumnList(p);
      if (p.Accept("as")) join.using_alias = p.TakeName();
    }
  }
  return left;
}

}  // namespace

const ast::FromItem* ParseFromItem(Parser& p) {
  const Parser::Nesting nesting(p);
  return ParseJoins(p, ParseJoinOperand(p));
}

ast::Alias ParseOptionalAlias(Parser& p) {
  if (!p.Accept("as") && (!p.AtName() || AtJsonFormat(p))) return {};
  return {p.TakeName(), ParseOptionalColumnList(p)};
}

}  // namespace throngdb::grammar
