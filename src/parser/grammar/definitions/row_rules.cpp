#include "parser/grammar/definitions/row_rules.h"

#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/modifications.h"
#include "parser/grammar/queries/queries.h"
#include "parser/grammar/sessions/session_state.h"

namespace throngdb::grammar {
namespace {

const ast::Statement* ParseRuleAction(Parser& p) {
  if (p.At("merge")) p.Fail();
  return p.Accept("notify") ? ParseNotify(p) : ParsePlannable(p);
}

// The parentheses may hold a list of actions, or the start of one query.
void SkipRuleActions(Parser& p) {
  ast::List<const ast::Statement*> actions;
  bool has_semicolon = false;
  for (;;) {
    if (!p.AtAny({";", ")"})) p.Append(actions, ParseRuleAction(p));
    if (!p.Accept(";")) break;
    has_semicolon = true;
  }
  p.Expect(")");
  if (!has_semicolon && !actions.empty() && actions[0]->Is<ast::Select>())
    ContinueQuery(p, Reopen(actions[0]->As<ast::Select>()));
}

void SkipPolicyClauses(Parser& p) {
  if (p.Accept("to")) ParseRoles(p);
  if (p.Accept("using")) ParseParenthesizedExpr(p);
  if (p.AcceptPhrase({"with", "check"})) ParseParenthesizedExpr(p);
}

}  // namespace

void SkipCreateRule(Parser& p) {
  p.TakeName();
  p.ExpectPhrase({"as", "on"});
  p.ExpectAny({"select", "insert", "update", "delete"});
  p.Expect("to");
  ParseRelationName(p);
  ParseExprAfter(p, "where");
  p.Expect("do");
  p.AcceptAny({"also", "instead"});
  if (p.Accept("(")) {
    SkipRuleActions(p);
  } else if (!p.Accept("nothing")) {
    ParseRuleAction(p);
  }
}

void SkipCreatePolicy(Parser& p) {
  p.TakeName();
  p.Expect("on");
  ParseRelationName(p);
  if (p.Accept("as")) {
    const int offset = p.offset();
    const std::string_view word = p.TakeName(kAsPlainWord);
    if (word != "permissive" && word != "restrictive") {
      throw SyntaxError(fmt::format("unrecognized row security option \"{}\"", word), offset)
          .Hint("Only PERMISSIVE or RESTRICTIVE policies are supported currently.");
    }
  }
  if (p.Accept("for")) p.ExpectAny({"all", "select", "insert", "update", "delete"});
  SkipPolicyClauses(p);
}

bool SkipAlterPolicy(Parser& p) {
  if (p.At("rename")) return false;
  SkipPolicyClauses(p);
  return true;
}

}  // namespace throngdb::grammar
