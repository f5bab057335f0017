#include "parser/grammar/queries/queries.h"

#include <algorithm>

#include "parser/ast_ddl.h"
#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/json.h"
#include "parser/grammar/expressions/primaries.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/from_items.h"
#include "parser/grammar/queries/modifications.h"
#include "parser/grammar/queries/query_tail.h"

namespace throngdb::grammar {
namespace {

using SetOp = ast::Select::SetOp;

ast::Target ParseTarget(Parser& p) {
  ast::Target target{.offset = p.offset()};
  if (p.Accept("*")) {
    auto& star = p.New<ast::ColumnRef>(target.offset);
    star.star = true;
    target.expr = &star;
    return target;
  }
  target.expr = ParseExprAt(p, Place::kTarget);
  if (p.Accept("as") || (p.AtName(kAsBareLabel) && !AtJsonFormat(p)))
    target.alias = p.TakeName(kAsLabel);
  return target;
}

ast::SortItem ParseSortItem(Parser& p) {
  ast::SortItem item{ParseExpr(p)};
  if (p.Accept("using")) {
    const ast::QualifiedName op = ParseOperator(p);
    if (op.name != "<" && op.name != ">")
      p.Refuse("ORDER BY USING an operator other than < and >", op.offset);
    item.descending = op.name == ">";
  } else {
    item.descending = !p.Accept("asc") && p.Accept("desc");
  }
  item.nulls = ParseNullsOrder(p);
  return item;
}

const ast::Expr* ParseGroupingKey(Parser& p) {
  const int offset = p.offset();
  if (p.Accept("(", ")")) return &p.New<ast::Row>(offset);
  const bool has_sets = p.Accept("grouping", "sets");
  if (!has_sets && !p.At("rollup", "(") && !p.At("cube", "(")) return ParseExpr(p);
  const Parser::Nesting nesting(p);
  p.Refuse("GROUPING SETS, ROLLUP or CUBE", offset);
  if (!has_sets) p.Skip();
  return p.ParenthesizedList(has_sets ? ParseGroupingKey : ParseExpr)[0];
}

ast::Window ParseNamedWindow(Parser& p) {
  const std::string_view name = p.TakeName();
  p.Expect("as");
  ast::Window window = ParseWindow(p);
  window.name = name;
  return window;
}

// TEMP and its kin are a table's name unless another name follows.
void ParseInto(Parser& p, const ast::Select& select) {
  auto& into = p.New<ast::CreateTableAs>();
  if (p.AtAny({"local", "global"}) && p.AtAny({"temp", "temporary"}, 1)) {
    p.Skip();
    p.Skip();
    into.table.persistence = ast::Persistence::kTemporary;
  } else if (p.AtAny({"temp", "temporary", "unlogged"}) && (p.ThenName() || p.Then("table"))) {
    into.table.persistence =
        p.At("unlogged") ? ast::Persistence::kUnlogged : ast::Persistence::kTemporary;
    p.Skip();
  }
  p.Accept("table");
  into.table.name = ParseRelationName(p);
  into.query = &select;
  p.HoldInto(into);
}

ast::Select& ParsePlainSelect(Parser& p) {
  auto& select = p.New<ast::Select>();
  p.Expect("select");
  select.distinct = !p.Accept("all") && p.Accept("distinct");
  if (select.distinct && p.Accept("on")) select.distinct_on = p.ParenthesizedList(ParseExpr);
  if (select.distinct || !AtEndOfTarget(p, 0)) select.targets = ParseTargets(p);
  if (p.Accept("into")) ParseInto(p, select);
  if (p.Accept("from")) select.from = p.CommaList(ParseFromItem);
  select.where = ParseExprAfter(p, "where");
  if (p.AcceptPhrase({"group", "by"})) {
    p.AcceptAny({"all", "distinct"});  // They bear on repeated grouping sets, and there is but one.
    select.group_by = p.CommaList(ParseGroupingKey);
  }
  select.having = ParseExprAfter(p, "having");
  if (p.Accept("window")) select.windows = p.CommaList(ParseNamedWindow);
  return select;
}

ast::Select& ParseSetOperand(Parser& p) {
  if (p.At("(")) return ParseParenthesizedQuery(p);
  if (p.Accept("table")) return NewTableScan(p, ParseRelation(p));
  if (!p.Accept("values")) return ParsePlainSelect(p);
  auto& select = p.New<ast::Select>();
  select.values = p.CommaList([](Parser& in) { return in.ParenthesizedList(ParseExpr); });
  return select;
}

// INTERSECT binds tighter than UNION and EXCEPT.
ast::Select& ParseSetOperations(Parser& p, ast::Select& first, bool only_intersect) {
  ast::Select* left = &first;
  while (p.At("intersect") || (!only_intersect && (p.At("union") || p.At("except")))) {
    p.Deepen();
    const Parser::Nesting nesting(p);
    auto& operation = p.New<ast::Select>();
    operation.set_op = SetOp::kIntersect;
    if (!p.Accept("intersect"))
      operation.set_op = p.ExpectEither("union", "except") ? SetOp::kUnion : SetOp::kExcept;
    operation.set_all = !p.Accept("distinct") && p.Accept("all");
    operation.left = std::exchange(left, &operation);
    ast::Select& right = ParseSetOperand(p);
    operation.right =
        operation.set_op == SetOp::kIntersect ? &right : &ParseSetOperations(p, right, true);
  }
  return *left;
}

void SkipSearchAndCycle(Parser& p, int offset) {
  if (p.Accept("search")) {
    p.Refuse("SEARCH in a recursive query", offset);
    p.ExpectAny({"depth", "breadth"});
    p.ExpectPhrase({"first", "by"});
    p.CommaList(ParseName);
    p.Expect("set");
    p.TakeName();
  }
  if (!p.Accept("cycle")) return;
  p.Refuse("CYCLE in a recursive query", offset);
  p.CommaList(ParseName);
  p.Expect("set");
  p.TakeName();
  if (p.Accept("to")) {
    ParseLiteral(p);
    p.Expect("default");
    ParseLiteral(p);
  }
  p.Expect("using");
  p.TakeName();
}

ast::CommonTable ParseCommonTable(Parser& p) {
  using enum ast::CommonTable::Materialize;
  ast::CommonTable table{.offset = p.offset()};
  table.name = p.TakeName();
  table.columns = ParseOptionalColumnList(p);
  p.Expect("as");
  if (p.Accept("materialized")) {
    table.materialize = kAlways;
  } else if (p.AcceptPhrase({"not", "materialized"})) {
    table.materialize = kNever;
  }
  table.query = p.InParentheses(ParsePlannable);
  SkipSearchAndCycle(p, table.offset);
  return table;
}

}  // namespace

bool AtQuery(Parser& p, size_t ahead) {
  return p.AtAny({"select", "with", Symbol::kWithBeforeTime, "table"}, ahead) ||
         (p.Then("values", ahead) && p.Then("(", ahead + 1));
}

bool AtParenthesizedQuery(Parser& p) { return p.At("(") && (p.Then("(") || AtQuery(p, 1)); }

ast::Select& ParseQuery(Parser& p) {
  const Parser::Nesting nesting(p);
  const int offset = p.offset();
  return ParseQueryAfterWith(p, ParseOptionalWith(p), offset);
}

ast::Select& ParseQueryAfterWith(Parser& p, const ast::With& with, int with_offset) {
  ast::Select& select = ContinueQuery(p, ParseSetOperand(p));
  if (with.tables.empty()) return select;
  if (!select.with.tables.empty())
    throw SyntaxError("multiple WITH clauses not allowed", with_offset);
  select.with = with;
  return select;
}

// A run of opening parentheses takes no stack.
ast::Select& ParseParenthesizedQuery(Parser& p) {
  p.Expect("(");
  size_t open = 1;
  while (p.Accept("(")) ++open;
  ast::Select* select = &ParseQuery(p);
  for (p.Expect(")"); --open > 0; p.Expect(")")) select = &ContinueQuery(p, *select);
  return *select;
}

ast::Select& ContinueQuery(Parser& p, ast::Select& first) {
  ast::Select& select = ParseSetOperations(p, first, false);
  ParseQueryTail(p, select);
  return select;
}

const ast::Statement* ClaimInto(Parser& p, const ast::Statement* statement) {
  ast::CreateTableAs* into = p.held_into();
  const auto* select = statement->If<ast::Select>();
  if (into == nullptr || select == nullptr) return statement;
  const ast::Select* leftmost = select;
  while (leftmost->left != nullptr) leftmost = leftmost->left;
  if (leftmost != into->query) return statement;
  p.ReleaseInto();
  into->query = select;
  return into;
}

ast::With ParseOptionalWith(Parser& p) {
  if (!p.Accept("with") && !p.Accept(Symbol::kWithBeforeTime)) return {};
  const bool recursive = !p.AtAny({"as", "("}, 1) && p.Accept("recursive");
  return {p.CommaList(ParseCommonTable), recursive};
}

ast::List<ast::Target> ParseTargets(Parser& p) { return p.CommaList(ParseTarget); }

bool AtEndOfTarget(Parser& p, size_t ahead) {
  if (p.Then(Symbol::kIdentifier, ahead)) return false;
  return p.AtAny(
      {",",      "from",   ")",     ";",         Symbol::kEnd, "into",   "where", "group",
       "having", "window", "union", "intersect", "except",     "order",  "limit", "offset",
       "fetch",  "for",    "on",    "returning", "with",       "create", "grant"},
      ahead);
}

ast::List<ast::SortItem> ParseOptionalOrderBy(Parser& p) {
  if (!p.AcceptPhrase({"order", "by"})) return {};
  return p.CommaList(ParseSortItem);
}

ast::NullsOrder ParseNullsOrder(Parser& p) {
  if (!p.Accept(Symbol::kNullsBeforeOrder)) return ast::NullsOrder::kDefault;
  return p.ExpectEither("first", "last") ? ast::NullsOrder::kFirst : ast::NullsOrder::kLast;
}

bool ParseNullsNotDistinct(Parser& p) {
  if (!p.Accept("nulls")) return false;
  const bool negated = p.Accept("not");
  p.Expect("distinct");
  return negated;
}

ast::Select& NewTableScan(Parser& p, const ast::QualifiedName& table, ast::Names columns) {
  auto& select = p.New<ast::Select>();
  for (size_t i = 0; i < std::max<size_t>(columns.size(), 1); ++i) {
    auto& column = p.New<ast::ColumnRef>();
    column.star = columns.empty();
    if (!column.star) column.names = columns.subspan(i, 1);
    p.Append(select.targets, {&column});
  }
  auto& from = p.New<ast::FromTable>(table.offset);
  from.name = table;
  p.Append(select.from, &from);
  return select;
}

}  // namespace throngdb::grammar
