#include "parser/grammar/sessions/session_state.h"

#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/type_names.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/modifications.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

void ParseCursorOptions(Parser& p, ast::DeclareCursor& declare) {
  while (!p.Accept("cursor")) {
    if (p.Accept("binary")) {
      declare.binary = true;
    } else if (!p.AcceptAny({"asensitive", "insensitive"})) {
      const bool scroll = !p.Accept("no");
      p.Expect("scroll");
      if (std::exchange(declare.scroll, scroll) == !scroll) {
        p.Reject(
            Error(sqlstate::kInvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL"));
      }
    }
  }
}

void ParseFetchDirection(Parser& p, ast::Fetch& fetch) {
  using enum ast::Fetch::Direction;
  if (p.AtName() && p.AtAny({";", Symbol::kEnd}, 1)) return;  // The cursor's name.
  if (p.Accept("next")) return;
  if (p.Accept("prior")) {
    fetch.direction = kBackward;
  } else if (p.AtAny({"first", "last"})) {
    fetch.direction = kAbsolute;
    fetch.count = p.ExpectEither("first", "last") ? 1 : -1;
  } else if (p.AtAny({"absolute", "relative"})) {
    fetch.direction = p.ExpectEither("absolute", "relative") ? kAbsolute : kRelative;
    fetch.count = ParseSignedInteger(p);
  } else {
    if (!p.Accept("forward") && p.Accept("backward")) fetch.direction = kBackward;
    if (p.Accept("all")) {
      fetch.count = ast::Fetch::kAll;
    } else if (p.AtAny({Symbol::kInteger, "+", "-"})) {
      fetch.count = ParseSignedInteger(p);
    }
  }
}

const ast::Statement* ParseFetchOrMove(Parser& p, bool move) {
  auto& fetch = p.New<ast::Fetch>();
  fetch.move = move;
  ParseFetchDirection(p, fetch);
  p.AcceptAny({"from", "in"});
  fetch.cursor = p.TakeName();
  return &fetch;
}

}  // namespace

const ast::Statement* ParsePrepare(Parser& p) {
  if (p.Accept("transaction", Symbol::kString)) return p.RefuseStatement("two-phase commit");
  auto& prepare = p.New<ast::Prepare>();
  prepare.name = p.TakeName();
  if (p.At("(")) prepare.parameter_types = p.ParenthesizedList(ParseType);
  p.Expect("as");
  prepare.query = ParsePlannable(p);
  return &prepare;
}

const ast::Statement* ParseExecute(Parser& p) {
  auto& execute = p.New<ast::Execute>();
  execute.name = p.TakeName();
  if (p.At("(")) execute.arguments = p.ParenthesizedList(ParseExpr);
  return &execute;
}

const ast::Statement* ParseDeallocate(Parser& p) {
  auto& deallocate = p.New<ast::Deallocate>();
  if (p.ThenName() || p.Then("all")) p.Accept("prepare");
  if (!p.Accept("all")) deallocate.name = p.TakeName();
  return &deallocate;
}

const ast::Statement* ParseDeclareCursor(Parser& p) {
  auto& declare = p.New<ast::DeclareCursor>();
  declare.name = p.TakeName();
  ParseCursorOptions(p, declare);
  declare.with_hold = !p.AcceptPhrase({"without", "hold"}) && p.AcceptPhrase({"with", "hold"});
  p.Expect("for");
  declare.query = &ParseQuery(p);
  return &declare;
}

const ast::Statement* ParseFetch(Parser& p) { return ParseFetchOrMove(p, false); }

const ast::Statement* ParseMove(Parser& p) { return ParseFetchOrMove(p, true); }

const ast::Statement* ParseClose(Parser& p) {
  auto& close = p.New<ast::CloseCursor>();
  if (!p.Accept("all")) close.name = p.TakeName();
  return &close;
}

const ast::Statement* ParseListen(Parser& p) {
  auto& listen = p.New<ast::Listen>();
  listen.channel = p.TakeName();
  return &listen;
}

const ast::Statement* ParseUnlisten(Parser& p) {
  auto& unlisten = p.New<ast::Unlisten>();
  if (!p.Accept("*")) unlisten.channel = p.TakeName();
  return &unlisten;
}

const ast::Statement* ParseNotify(Parser& p) {
  auto& notify = p.New<ast::Notify>();
  notify.channel = p.TakeName();
  if (p.Accept(",")) notify.payload = p.TakeString();
  return &notify;
}

const ast::Statement* ParseDiscard(Parser& p) {
  using enum ast::Discard::What;
  auto& discard = p.New<ast::Discard>();
  if (p.AcceptAny({"temp", "temporary"})) {
    discard.what = kTemporary;
  } else if (!p.Accept("all")) {
    discard.what = p.ExpectEither("plans", "sequences") ? kPlans : kSequences;
  }
  return &discard;
}

}  // namespace throngdb::grammar
