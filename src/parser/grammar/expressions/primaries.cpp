#include "parser/grammar/expressions/primaries.h"

#include "parser/grammar/expressions/calls.h"
#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/special_calls.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/queries.h"
#include "parser/literals.h"

namespace throngdb::grammar {
namespace {

using AccessorType = ast::Accessor::Type;

ast::Accessor ParseSubscript(Parser& p) {
  ast::Accessor step{.type = AccessorType::kSubscript};
  if (!p.At(":")) step.upper = ParseExpr(p);
  if (p.Accept(":")) {
    step.type = AccessorType::kSlice;
    step.lower = step.upper;
    step.upper = p.At("]") ? nullptr : ParseExpr(p);
  }
  p.Expect("]");
  return step;
}

const ast::Expr* WithPath(Parser& p, const ast::Expr* operand, ast::List<ast::Accessor> path) {
  if (path.empty()) return operand;
  p.Deepen();
  auto& indirection = p.New<ast::Indirection>(operand->offset);
  indirection.operand = operand;
  indirection.path = path;
  return &indirection;
}

const ast::Expr* ParseParameter(Parser& p) {
  const int64_t number = *IntegerOfToken(p.token().text.substr(1));
  auto& parameter = p.New<ast::Parameter>(p.Skip());
  parameter.number = static_cast<int>(number);
  return WithPath(p, &parameter, ParsePath(p));
}

const ast::Expr* ParseCase(Parser& p) {
  auto& result = p.New<ast::Case>(p.Skip());
  if (!p.At("when")) result.operand = ParseExpr(p);
  do {
    ast::Case::When when{.offset = p.offset()};
    p.Expect("when");
    when.condition = ParseExpr(p);
    p.Expect("then");
    when.result = ParseExpr(p);
    p.Append(result.whens, when);
  } while (p.At("when"));
  result.otherwise = ParseExprAfter(p, "else");
  p.Expect("end");
  return &result;
}

const ast::Expr* ParseBrackets(Parser& p) {
  const Parser::Nesting nesting(p);
  auto& array = p.New<ast::Array>(p.offset());
  p.Expect("[");
  if (!p.At("]")) array.elements = p.At("[") ? p.CommaList(ParseBrackets) : ParseExprs(p);
  p.Expect("]");
  return &array;
}

const ast::Subquery* NewSubquery(Parser& p, ast::Subquery::Type type, const ast::Select* query,
                                 int offset) {
  auto& subquery = p.New<ast::Subquery>(offset);
  subquery.type = type;
  subquery.query = query;
  return &subquery;
}

const ast::Expr* ParseArray(Parser& p) {
  const int offset = p.Skip();
  if (p.At("("))
    return NewSubquery(p, ast::Subquery::Type::kArray, &ParseParenthesizedQuery(p), offset);
  const ast::Expr* array = ParseBrackets(p);
  Reopen(*array).offset = offset;
  return array;
}

const ast::Row* ParseKeywordRow(Parser& p) {
  auto& row = p.New<ast::Row>(p.Skip());
  row.fields = p.ParenthesizedListOrNone(ParseExpr);
  row.has_keyword = true;
  return &row;
}

// Inside parentheses, `(SELECT 1)` may go on as an expression or as a query. It is read as the
// first, and turns into the second here if nothing has been applied to it.
const ast::Select* ContinueAsQuery(Parser& p, const ast::Expr& first) {
  const auto* subquery = first.If<ast::Subquery>();
  if (subquery == nullptr || subquery->type != ast::Subquery::Type::kScalar || p.At(","))
    return nullptr;
  return &ContinueQuery(p, Reopen(*subquery->query));
}

// Reads from the first item inside parentheses through the closing one.
const ast::Expr* CloseParentheses(Parser& p, const ast::Expr* first, int offset) {
  if (p.Accept(",")) {
    p.Deepen();
    auto& row = p.New<ast::Row>(offset);
    p.Append(row.fields, first);
    do {
      p.Append(row.fields, ParseExpr(p));
    } while (p.Accept(","));
    p.Expect(")");
    return &row;
  }
  if (const ast::Select* query = ContinueAsQuery(p, *first))
    first = NewSubquery(p, ast::Subquery::Type::kScalar, query, offset);
  p.Expect(")");
  // Only a row without further parentheses may stand before OVERLAPS.
  if (p.At("overlaps") && first->Is<ast::Row>()) p.Fail();
  return WithPath(p, first, ParsePath(p));
}

// A run of opening parentheses takes no stack, since tools write ((a OR b) OR c) to any depth.
const ast::Expr* ParseParenthesized(Parser& p) {
  ast::List<int> offsets;
  while (p.At("(")) p.Append(offsets, p.Skip());
  const ast::Expr* inner = nullptr;
  if (AtQuery(p)) {
    inner = NewSubquery(p, ast::Subquery::Type::kScalar, &ParseQuery(p), offsets.back());
    if (!p.At(")")) p.Fail();
  } else {
    inner = ParseExpr(p);
  }
  for (size_t open = offsets.size(); open > 1; --open)
    inner = ContinueExpr(p, CloseParentheses(p, inner, offsets[open - 1]));
  return CloseParentheses(p, inner, offsets[0]);
}

// A column, a call, or a string after the name of a type.
const ast::Expr* ParseNamed(Parser& p) {
  const int offset = p.offset();
  const bool may_be_column = p.AtName(kAsColumn);
  bool may_be_function = p.AtName(kAsFunction);
  ast::Names names = p.ListOf({p.TakeName(kAsUnreservedWord)});
  ast::List<ast::Accessor> path = may_be_column ? ParsePath(p) : ast::List<ast::Accessor>();
  for (; !path.empty() && path[0].type == AccessorType::kField; path = path.subspan(1)) {
    p.Append(names, path[0].field);
    may_be_function = true;
  }
  if (may_be_function && path.empty() && (p.At("(") || p.At(Symbol::kString)))
    return ParseCallOrTypedString(p, Qualify(p, names, offset));
  if (!may_be_column) p.Fail();
  auto& column = p.New<ast::ColumnRef>(offset);
  column.names = names;
  column.star = !path.empty() && path[0].type == AccessorType::kStar;
  return column.star ? &column : WithPath(p, &column, path);
}

const ast::Expr* ParseKeywordPrimary(Parser& p) {
  if (p.At("case")) return ParseCase(p);
  if (p.At("array")) return ParseArray(p);
  if (p.At("row", "(")) return ParseKeywordRow(p);
  const int offset = p.offset();
  if (p.At("exists", "(")) {
    p.Skip();
    return NewSubquery(p, ast::Subquery::Type::kExists, &ParseParenthesizedQuery(p), offset);
  }
  if (p.At("grouping", "(")) {
    p.Refuse("GROUPING", p.Skip());
    return p.ParenthesizedList(ParseExpr)[0];
  }
  if (const ast::Expr* call = ParseSpecialCall(p)) return call;
  if (const ast::Expr* string = ParseKeywordTypedString(p)) return string;
  return ParseNamed(p);
}

void RequirePeriod(const ast::Row& row, std::string_view side) {
  if (row.fields.size() == 2) return;
  throw Error(sqlstate::kSyntaxError,
              "wrong number of parameters on {} side of OVERLAPS expression", side)
      .At(row.offset);
}

}  // namespace

const ast::Expr* ParsePrimary(Parser& p) {
  if (p.At(Symbol::kIdentifier)) return ParseNamed(p);
  if (p.At(Symbol::kParameter)) return ParseParameter(p);
  if (p.At("(")) return ParseParenthesized(p);
  if (const ast::Expr* constant = ParseOptionalConstant(p)) return constant;
  return ParseKeywordPrimary(p);
}

const ast::Expr* ParseLiteral(Parser& p) {
  if (const ast::Expr* constant = ParseOptionalConstant(p)) return constant;
  if (const ast::Expr* string = ParseKeywordTypedString(p)) return string;
  const ast::Expr* named = ParseNamed(p);
  if (!named->Is<ast::Cast>()) p.Fail();
  return named;
}

ast::List<ast::Accessor> ParseAccessors(Parser& p) {
  ast::List<ast::Accessor> path;
  for (;;) {
    if (p.Accept("[")) {
      p.Append(path, ParseSubscript(p));
    } else if (!p.Accept(".")) {
      return path;
    } else if (p.Accept("*")) {
      p.Append(path, {.type = AccessorType::kStar});
    } else {
      p.Append(path, {.field = p.TakeName(kAsLabel)});
    }
  }
}

ast::List<ast::Accessor> ParsePath(Parser& p) {
  const ast::List<ast::Accessor> path = ParseAccessors(p);
  for (size_t i = 0; i + 1 < path.size(); ++i) {
    if (path[i].type == AccessorType::kStar) p.Fail("improper use of \"*\"");
  }
  return path;
}

const ast::Expr* ParseOverlaps(Parser& p, const ast::Expr* left) {
  const auto* first = left->If<ast::Row>();
  if (first == nullptr) return left;
  const int offset = p.Skip();
  ast::Row second;
  if (p.At("row")) {
    second = *ParseKeywordRow(p);
  } else {
    second.offset = p.offset();
    p.Expect("(");
    second.fields = ParseExprs(p);
    if (second.fields.size() == 1) p.Fail();
    p.Expect(")");
  }
  RequirePeriod(*first, "left");
  RequirePeriod(second, "right");
  return &NewSqlCall(p, "overlaps",
                     {first->fields[0], first->fields[1], second.fields[0], second.fields[1]},
                     offset);
}

QueryOrList ParseQueryOrList(Parser& p, bool allows_list) {
  QueryOrList result;
  p.Expect("(");
  if (AtQuery(p)) {
    result.query = &ParseQuery(p);
  } else {
    result.query = ContinueAsQuery(p, *p.Append(result.list, ParseExpr(p)));
    while (result.query == nullptr && allows_list && p.Accept(","))
      p.Append(result.list, ParseExpr(p));
  }
  p.Expect(")");
  return result;
}

}  // namespace throngdb::grammar
