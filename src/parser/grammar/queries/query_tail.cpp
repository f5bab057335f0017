#include "parser/grammar/queries/query_tail.h"

#include "parser/grammar/expressions/constants.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/primaries.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

struct Limits {
  const ast::Expr* count = nullptr;
  const ast::Expr* skip = nullptr;
  int count_offset = -1;
  int skip_offset = -1;
  int ties_offset = -1;
};

// What may stand before ROWS: an operand, or a number with a sign.
const ast::Expr* ParseRowCount(Parser& p) {
  const Parser::Nesting nesting(p);
  if (!p.AtAny({"+", "-"})) return ParsePrimary(p);
  const ast::QualifiedName sign = ParseOperator(p);
  if (!p.AtAny({Symbol::kInteger, Symbol::kNumber})) p.Fail();
  const ast::Expr* number = ParseOptionalConstant(p);
  if (sign.name == "-") NegateNumber(p, *number, sign.offset);
  return number;
}

void ParseCount(Parser& p, Limits& limits) {
  if (!p.At("limit") && !p.At("fetch")) return;
  limits.count_offset = p.offset();
  if (p.Accept("limit")) {
    limits.count = p.At("all") ? &p.New<ast::Constant>(p.Skip()) : ParseExpr(p);
    if (ParseExprAfter(p, ",") == nullptr) return;
    throw SyntaxError("LIMIT #,# syntax is not supported", limits.count_offset)
        .Hint("Use separate LIMIT and OFFSET clauses.");
  }
  p.Skip();
  p.ExpectAny({"first", "next"});
  const bool is_one = p.AtAny({"row", "rows"}) && p.AtAny({"only", "with"}, 1);
  limits.count = is_one ? NewInteger(p, 1) : ParseRowCount(p);
  p.ExpectAny({"row", "rows"});
  if (p.Accept("only")) return;
  limits.ties_offset = p.offset();
  p.ExpectPhrase({"with", "ties"});
}

void ParseSkip(Parser& p, Limits& limits) {
  if (!p.At("offset")) return;
  limits.skip_offset = p.Skip();
  const bool is_signed_count = p.AtAny({"+", "-"}) &&
                               p.AtAny({Symbol::kInteger, Symbol::kNumber}, 1) &&
                               p.AtAny({"row", "rows"}, 2);
  if (AtPrefixOperator(p) && !is_signed_count) {
    limits.skip = ParseExpr(p);
    return;
  }
  const Parser::Nesting nesting(p);
  limits.skip = ParseRowCount(p);
  if (!p.AcceptAny({"row", "rows"})) limits.skip = ContinueExpr(p, limits.skip);
}

ast::Locking::Strength ParseLockStrength(Parser& p) {
  using enum ast::Locking::Strength;
  if (p.AcceptPhrase({"no", "key", "update"})) return kNoKeyUpdate;
  if (p.AcceptPhrase({"key", "share"})) return kKeyShare;
  return p.ExpectEither("update", "share") ? kUpdate : kShare;
}

// Returns whether there was any.
bool ParseLockingClauses(Parser& p, ast::Select& select) {
  if (!p.At("for")) return false;
  if (p.Accept("for", "read")) {
    p.Expect("only");
    return true;
  }
  while (p.Accept("for")) {
    ast::Locking locking{ParseLockStrength(p)};
    if (p.Accept("of")) locking.tables = p.CommaList(ParseRelationName);
    if (p.Accept("nowait")) {
      locking.wait = ast::Locking::Wait::kNoWait;
    } else if (p.AcceptPhrase({"skip", "locked"})) {
      locking.wait = ast::Locking::Wait::kSkipLocked;
    }
    p.Append(select.locking, locking);
  }
  return true;
}

void ApplyLimits(const Limits& limits, ast::Select& select) {
  if (limits.skip != nullptr && std::exchange(select.skip, limits.skip) != nullptr)
    throw SyntaxError("multiple OFFSET clauses not allowed", limits.skip_offset);
  if (limits.count != nullptr && std::exchange(select.limit, limits.count) != nullptr)
    throw SyntaxError("multiple LIMIT clauses not allowed", limits.count_offset);
  if (limits.ties_offset < 0) return;
  select.with_ties = true;
  if (select.order_by.empty())
    throw SyntaxError("WITH TIES cannot be specified without ORDER BY clause", limits.ties_offset);
  for (const ast::Locking& locking : select.locking) {
    if (locking.wait == ast::Locking::Wait::kSkipLocked) {
      throw SyntaxError("SKIP LOCKED and WITH TIES options cannot be used together",
                        limits.ties_offset);
    }
  }
}

}  // namespace

void ParseQueryTail(Parser& p, ast::Select& select) {
  if (!p.AtName(kAsLabel)) return;
  const int order_offset = p.At("order", "by") ? p.OffsetAhead(2) : -1;
  const ast::List<ast::SortItem> order = ParseOptionalOrderBy(p);
  const bool locks_first = ParseLockingClauses(p, select);
  Limits limits;
  ParseCount(p, limits);
  ParseSkip(p, limits);
  if (limits.count == nullptr) ParseCount(p, limits);
  if (!locks_first) ParseLockingClauses(p, select);
  if (!order.empty() && !std::exchange(select.order_by, order).empty())
    throw SyntaxError("multiple ORDER BY clauses not allowed", order_offset);
  ApplyLimits(limits, select);
}

}  // namespace throngdb::grammar
