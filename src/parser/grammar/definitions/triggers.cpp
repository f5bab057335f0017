#include "parser/grammar/definitions/triggers.h"

#include "parser/grammar/definitions/constraints.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/names.h"

namespace throngdb::grammar {
namespace {

// Bits of pg_trigger.tgtype.
constexpr uint8_t kTriggerBefore = 2;
constexpr uint8_t kTriggerInsert = 4;
constexpr uint8_t kTriggerDelete = 8;
constexpr uint8_t kTriggerUpdate = 16;
constexpr uint8_t kTriggerTruncate = 32;
constexpr uint8_t kTriggerInstead = 64;

void ParseTriggerEvent(Parser& p, ast::CreateTrigger& create) {
  const auto add = [&](uint8_t event) {
    if ((create.events & event) != 0) p.Fail("duplicate trigger events specified");
    create.events |= event;
  };
  if (p.Accept("update")) {
    if (p.Accept("of")) create.columns = p.CommaList(ParseName);
    return add(kTriggerUpdate);
  }
  if (!p.AtAny({"insert", "delete", "truncate"})) p.Fail();
  add(p.At("insert") ? kTriggerInsert : p.At("delete") ? kTriggerDelete : kTriggerTruncate);
  p.Skip();
}

void ParseTransitionTable(Parser& p, ast::CreateTrigger& create) {
  const bool is_new = p.ExpectEither("new", "old");
  if (p.ExpectEither("row", "table")) p.Refuse("naming a row in REFERENCING");
  p.Accept("as");
  if (!std::exchange(is_new ? create.new_table : create.old_table, p.TakeName()).empty()) {
    p.Reject(Error(sqlstate::kInvalidObjectDefinition,
                   "{} TABLE cannot be specified multiple times", is_new ? "NEW" : "OLD"));
  }
}

void ParseConstraintTriggerClauses(Parser& p, ast::CreateTrigger& create) {
  if (p.Accept("from")) create.referenced_table = ParseRelationName(p);
  const ConstraintAttributes attributes = ParseConstraintAttributes(p, "TRIGGER", kMayDefer);
  create.deferrable = attributes.is_deferrable();
  create.initially_deferred = attributes.is_deferred();
  p.ExpectPhrase({"for", "each", "row"});
  create.per_row = true;
}

void ParsePlainTriggerClauses(Parser& p, ast::CreateTrigger& create) {
  if (p.Accept("referencing")) {
    do {
      ParseTransitionTable(p, create);
    } while (p.AtAny({"new", "old"}));
  }
  if (!p.Accept("for")) return;
  p.Accept("each");
  create.per_row = p.ExpectEither("row", "statement");
}

std::string_view ParseTriggerArgument(Parser& p) {
  if (p.AtAny({Symbol::kInteger, Symbol::kNumber})) return ParseSignedNumber(p);
  return p.At(Symbol::kString) ? p.TakeString() : p.TakeName(kAsLabel);
}

}  // namespace

const ast::Statement* ParseCreateTrigger(Parser& p, bool or_replace) {
  auto& create = p.New<ast::CreateTrigger>();
  create.or_replace = or_replace;
  create.is_constraint = p.Accept("constraint");
  p.Expect("trigger");
  create.name = p.TakeName();
  if (!create.is_constraint && p.Accept("before")) {
    create.timing = kTriggerBefore;
  } else if (!create.is_constraint && p.AcceptPhrase({"instead", "of"})) {
    create.timing = kTriggerInstead;
  } else {
    p.Expect("after");
  }
  do {
    ParseTriggerEvent(p, create);
  } while (p.Accept("or"));
  p.Expect("on");
  create.table = ParseRelationName(p);
  if (create.is_constraint) {
    ParseConstraintTriggerClauses(p, create);
  } else {
    ParsePlainTriggerClauses(p, create);
  }
  if (p.Accept("when")) create.condition = ParseParenthesizedExpr(p);
  p.Expect("execute");
  p.ExpectAny({"function", "procedure"});
  create.function = ParseFunctionName(p);
  p.Expect("(");
  if (!p.At(")") && !p.At(",")) p.Append(create.arguments, ParseTriggerArgument(p));
  while (p.Accept(",")) p.Append(create.arguments, ParseTriggerArgument(p));
  p.Expect(")");
  if (create.is_constraint && or_replace)
    throw NotImplemented("CREATE OR REPLACE CONSTRAINT TRIGGER is not supported");
  return &create;
}

}  // namespace throngdb::grammar
