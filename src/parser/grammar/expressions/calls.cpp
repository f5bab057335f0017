#include "parser/grammar/expressions/calls.h"

#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/special_calls.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

using BoundType = ast::FrameBound::Type;

ast::FrameBound ParseFrameBound(Parser& p) {
  if (p.Accept("unbounded", "preceding")) return {BoundType::kUnboundedPreceding};
  if (p.Accept("unbounded", "following")) return {BoundType::kUnboundedFollowing};
  if (p.Accept("current", "row")) return {BoundType::kCurrentRow};
  const ast::Expr* distance = ParseExpr(p);
  return {p.ExpectEither("preceding", "following") ? BoundType::kPreceding : BoundType::kFollowing,
          distance};
}

void ParseFrameExtent(Parser& p, ast::Frame& frame) {
  // BETWEEN may also be a column.
  const bool has_end =
      !p.AtAny({"::", ".", "[", "=", "<", ">", "<=", ">=", "<>", "*", "/", "%", "^"}, 1) &&
      p.Accept("between");
  if (has_end && p.At("between")) p.Fail();
  const int start_offset = p.offset();
  frame.start = ParseFrameBound(p);
  if (has_end) p.Expect("and");
  const int end_offset = has_end ? p.offset() : start_offset;
  if (has_end) frame.end = ParseFrameBound(p);

  const auto forbid = [](bool broken, std::string_view message, int offset) {
    if (broken) throw Error(sqlstate::kWindowingError, "{}", message).At(offset);
  };
  const BoundType start = frame.start.type;
  const BoundType end = frame.end.type;
  forbid(start == BoundType::kUnboundedFollowing, "frame start cannot be UNBOUNDED FOLLOWING",
         start_offset);
  forbid(end == BoundType::kUnboundedPreceding, "frame end cannot be UNBOUNDED PRECEDING",
         end_offset);
  forbid(start > end && !has_end, "frame starting from following row cannot end with current row",
         end_offset);
  forbid(start > end,
         start == BoundType::kCurrentRow
             ? "frame starting from current row cannot have preceding rows"
             : "frame starting from following row cannot have preceding rows",
         end_offset);
}

ast::Frame::Exclusion ParseFrameExclusion(Parser& p) {
  using enum ast::Frame::Exclusion;
  if (!p.Accept("exclude") || p.AcceptPhrase({"no", "others"})) return kNone;
  if (p.AcceptPhrase({"current", "row"})) return kCurrentRow;
  return p.ExpectEither("group", "ties") ? kGroup : kTies;
}

void ParseWithinGroup(Parser& p, ast::FunctionCall& call) {
  const int offset = p.offset();
  p.ExpectPhrase({"within", "group", "("});
  if (!p.At("order")) p.Fail();
  const ast::List<ast::SortItem> order = ParseOptionalOrderBy(p);
  p.Expect(")");
  call.filter = ParseOptionalFilter(p);
  call.over = ParseOptionalOver(p);
  if (!call.order_by.empty() || call.distinct || call.variadic) {
    const char* clause = call.distinct ? "DISTINCT" : "VARIADIC";
    throw Error(sqlstate::kSyntaxError, "cannot use {} with WITHIN GROUP",
                call.order_by.empty() ? clause : "multiple ORDER BY clauses")
        .At(offset);
  }
  call.order_by = order;
  call.within_group = true;
}

const ast::Expr* ParseStringOfType(Parser& p, const ast::TypeName& type) {
  auto& cast = p.New<ast::Cast>(type.name.offset);
  cast.type = type;
  cast.operand = ParseStringConstant(p);
  return &cast;
}

// Offsets of what may stand in a call, but not in a type's modifiers.
struct ArgumentMarks {
  int named = -1;
  int order = -1;
};

ast::FunctionCall& ParseMarkedCall(Parser& p, const ast::QualifiedName& name,
                                   ArgumentMarks& marks) {
  auto& call = p.New<ast::FunctionCall>(name.offset);
  call.name = name;
  p.Expect("(");
  call.star = p.Accept("*");
  if (!call.star && !p.At(")")) {
    call.distinct = p.Accept("distinct");
    const bool has_quantifier = call.distinct || p.Accept("all");
    do {
      call.variadic = !has_quantifier && p.Accept("variadic");
      if (marks.named < 0 && AtNamedArgument(p)) marks.named = p.offset();
      ParseArgument(p, call);
    } while (!call.variadic && p.Accept(","));
    marks.order = p.offset();
    call.order_by = ParseOptionalOrderBy(p);
  }
  p.Expect(")");
  return call;
}

}  // namespace

bool AtNamedArgument(Parser& p) { return p.AtName(kAsFunction) && (p.Then("=>") || p.Then(":=")); }

void ParseArgument(Parser& p, ast::FunctionCall& call) {
  std::string_view name;
  if (AtNamedArgument(p)) {
    name = p.TakeName(kAsFunction);
    p.Skip();
    while (call.argument_names.size() < call.arguments.size()) p.Append(call.argument_names, {});
  }
  if (!name.empty() || !call.argument_names.empty()) p.Append(call.argument_names, name);
  p.Append(call.arguments, ParseExpr(p));
}

ast::FunctionCall& ParseCallOf(Parser& p, const ast::QualifiedName& name) {
  ArgumentMarks marks;
  return ParseMarkedCall(p, name, marks);
}

const ast::Expr* ParseCallOrTypedString(Parser& p, const ast::QualifiedName& name) {
  if (p.At(Symbol::kString)) return ParseStringOfType(p, {name});
  const bool has_quantifier = p.Then("all") || p.Then("distinct");
  ArgumentMarks marks;
  ast::FunctionCall& call = ParseMarkedCall(p, name, marks);
  if (p.At(Symbol::kString) && !call.arguments.empty() && !has_quantifier && !call.variadic) {
    if (!call.argument_names.empty())
      throw SyntaxError("type modifier cannot have parameter name", marks.named);
    if (!call.order_by.empty())
      throw SyntaxError("type modifier cannot have ORDER BY", marks.order);
    return ParseStringOfType(p, {name, ToTypeModifiers(p, call.arguments, name.offset)});
  }
  if (p.At("within")) {
    ParseWithinGroup(p, call);
  } else {
    call.filter = ParseOptionalFilter(p);
    call.over = ParseOptionalOver(p);
  }
  return &call;
}

CallOrName ParseCallOrName(Parser& p) {
  if (!p.At(Symbol::kIdentifier)) {
    if (const ast::Expr* call = ParseSpecialCall(p)) return {call};
  }
  const int offset = p.offset();
  if (!p.AtName()) return {&ParseCallOf(p, {.name = p.TakeName(kAsFunction), .offset = offset})};
  const bool may_be_function = p.AtName(kAsFunction);
  const ast::QualifiedName name = ParseRelationName(p);
  if (p.At("(") && (may_be_function || !name.schema.empty())) return {&ParseCallOf(p, name)};
  return {.name = name};
}

const ast::Expr* ParseOptionalFilter(Parser& p) {
  if (!p.AcceptPhrase({"filter", "(", "where"})) return nullptr;
  const ast::Expr* condition = ParseExpr(p);
  p.Expect(")");
  return condition;
}

const ast::Window* ParseOptionalOver(Parser& p) {
  if (!p.Accept("over")) return nullptr;
  if (p.At("(")) return p.Keep(ParseWindow(p));
  auto& window = p.New<ast::Window>(p.offset());
  window.name = p.TakeName();
  return &window;
}

ast::Window ParseWindow(Parser& p) {
  using enum ast::Frame::Unit;
  ast::Window window{.offset = p.offset()};
  p.Expect("(");
  if (p.AtName() && !p.AtAny({"partition", "range", "rows", "groups"})) window.base = p.TakeName();
  if (p.AcceptPhrase({"partition", "by"})) window.partition_by = ParseExprs(p);
  window.order_by = ParseOptionalOrderBy(p);
  if (p.AtAny({"range", "rows", "groups"})) {
    window.frame.written = true;
    if (!p.Accept("range")) window.frame.unit = p.ExpectEither("rows", "groups") ? kRows : kGroups;
    ParseFrameExtent(p, window.frame);
    window.frame.exclusion = ParseFrameExclusion(p);
  }
  p.Expect(")");
  return window;
}

ast::FunctionCall& NewSqlCall(Parser& p, std::string_view name,
                              std::initializer_list<const ast::Expr*> arguments, int offset) {
  auto& call = p.New<ast::FunctionCall>(offset);
  call.name = BuiltInName(name, offset);
  call.arguments = p.ListOf(arguments);
  call.sql_syntax = true;
  return call;
}

const ast::Expr* ParseNormalForm(Parser& p) {
  const int offset = p.offset();
  if (p.Accept("nfc")) return NewString(p, "NFC", offset);
  if (p.Accept("nfd")) return NewString(p, "NFD", offset);
  return NewString(p, p.ExpectEither("nfkc", "nfkd") ? "NFKC" : "NFKD", offset);
}

}  // namespace throngdb::grammar
