#include "parser/grammar/queries/modifications.h"

#include "parser/grammar/definitions/indexes.h"
#include "parser/grammar/expressions/expressions.h"
#include "parser/grammar/expressions/primaries.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/from_items.h"
#include "parser/grammar/queries/queries.h"

namespace throngdb::grammar {
namespace {

void ParseModifiedTable(Parser& p, ast::FromTable& table) {
  table.name = ParseRelation(p);
  table.offset = table.name.offset;
  if (p.Accept("as") || (p.AtName() && !p.At("set"))) table.alias.name = p.TakeName();
}

ast::ColumnTarget ParseColumnTarget(Parser& p) {
  const int offset = p.offset();
  return {p.TakeName(), ParsePath(p), offset};
}

ast::Assignment ParseAssignment(Parser& p) {
  ast::Assignment assignment{.parenthesized = p.At("(")};
  assignment.columns = assignment.parenthesized ? p.ParenthesizedList(ParseColumnTarget)
                                                : p.ListOf({ParseColumnTarget(p)});
  p.Expect("=");
  assignment.value = ParseExpr(p);
  return assignment;
}

ast::List<ast::Assignment> ParseAssignments(Parser& p) {
  p.Expect("set");
  return p.CommaList(ParseAssignment);
}

const ast::Expr* ParseWhereOrCursor(Parser& p) {
  if (!p.Accept("where")) return nullptr;
  if (!p.Accept("current", "of")) return ParseExpr(p);
  p.Refuse("WHERE CURRENT OF");
  p.TakeName();
  return nullptr;
}

void ParseReturningAlias(Parser& p, ast::ReturningAliases& aliases) {
  const int offset = p.offset();
  const bool is_old = p.ExpectEither("old", "new");
  std::string_view& name = is_old ? aliases.old_name : aliases.new_name;
  if (!name.empty()) {
    p.Reject(Error(sqlstate::kSyntaxError, "{} cannot be specified multiple times",
                   is_old ? "OLD" : "NEW")
                 .At(offset));
  }
  p.Expect("as");
  name = p.TakeName();
  (is_old ? aliases.old_offset : aliases.new_offset) = offset;
}

ast::List<ast::Target> ParseReturning(Parser& p, ast::ReturningAliases& aliases) {
  if (!p.Accept("returning")) return {};
  if (p.AcceptPhrase({"with", "("})) {
    do {
      ParseReturningAlias(p, aliases);
    } while (p.Accept(","));
    p.Expect(")");
  }
  return ParseTargets(p);
}

ast::Overriding ParseOverriding(Parser& p) {
  if (!p.Accept("overriding")) return ast::Overriding::kNone;
  const bool by_user = p.ExpectEither("user", "system");
  p.Expect("value");
  return by_user ? ast::Overriding::kUserValue : ast::Overriding::kSystemValue;
}

const ast::OnConflict* ParseOnConflict(Parser& p) {
  auto& conflict = p.New<ast::OnConflict>(p.Skip());
  p.Expect("conflict");
  if (p.At("(")) {
    conflict.keys = p.ParenthesizedList(ParseIndexElement);
    conflict.key_predicate = ParseExprAfter(p, "where");
  } else if (p.AcceptPhrase({"on", "constraint"})) {
    conflict.constraint = p.TakeName();
  }
  p.Expect("do");
  conflict.do_update = p.ExpectEither("update", "nothing");
  if (conflict.do_update) {
    conflict.assignments = ParseAssignments(p);
    conflict.where = ParseExprAfter(p, "where");
  }
  return &conflict;
}

const ast::Statement* ParseInsert(Parser& p, const ast::With& with) {
  auto& insert = p.New<ast::Insert>();
  insert.with = with;
  p.Expect("into");
  insert.table.offset = p.offset();
  insert.table.name = ParseRelationName(p);
  if (p.Accept("as")) insert.table.alias.name = p.TakeName();
  if (!p.AcceptPhrase({"default", "values"})) {
    if (p.At("(") && !AtParenthesizedQuery(p))
      insert.columns = p.ParenthesizedList(ParseColumnTarget);
    insert.overriding = ParseOverriding(p);
    insert.source = &ParseQuery(p);
  }
  if (p.At("on")) insert.on_conflict = ParseOnConflict(p);
  insert.returning = ParseReturning(p, insert.returning_aliases);
  return &insert;
}

const ast::Statement* ParseUpdate(Parser& p, const ast::With& with) {
  auto& update = p.New<ast::Update>();
  update.with = with;
  ParseModifiedTable(p, update.table);
  update.assignments = ParseAssignments(p);
  if (p.Accept("from")) update.from = p.CommaList(ParseFromItem);
  update.where = ParseWhereOrCursor(p);
  update.returning = ParseReturning(p, update.returning_aliases);
  return &update;
}

const ast::Statement* ParseDelete(Parser& p, const ast::With& with) {
  auto& deletion = p.New<ast::Delete>();
  deletion.with = with;
  p.Expect("from");
  ParseModifiedTable(p, deletion.table);
  if (p.Accept("using")) deletion.from = p.CommaList(ParseFromItem);
  deletion.where = ParseWhereOrCursor(p);
  deletion.returning = ParseReturning(p, deletion.returning_aliases);
  return &deletion;
}

void ParseMergeInsert(Parser& p, ast::MergeWhen& when) {
  p.Expect("insert");
  when.action = ast::MergeWhen::Action::kInsert;
  if (p.AcceptPhrase({"default", "values"})) return;
  if (p.At("(")) when.columns = p.ParenthesizedList(ParseColumnTarget);
  when.overriding = ParseOverriding(p);
  p.Expect("values");
  when.values = p.ParenthesizedList(ParseExpr);
}

ast::MergeWhen ParseMergeWhen(Parser& p) {
  p.Expect("when");
  ast::MergeWhen when{.matched = !p.Accept("not")};
  p.Expect("matched");
  when.by_source = !when.matched && p.Accept("by") && p.ExpectEither("source", "target");
  when.condition = ParseExprAfter(p, "and");
  p.Expect("then");
  if (p.AcceptPhrase({"do", "nothing"})) return when;
  if (!when.matched && !when.by_source) {
    ParseMergeInsert(p, when);
  } else if (p.ExpectEither("update", "delete")) {
    when.action = ast::MergeWhen::Action::kUpdate;
    when.assignments = ParseAssignments(p);
  } else {
    when.action = ast::MergeWhen::Action::kDelete;
  }
  return when;
}

const ast::Statement* ParseMerge(Parser& p, const ast::With& with) {
  auto& merge = p.New<ast::Merge>();
  merge.with = with;
  p.Expect("into");
  ParseModifiedTable(p, merge.table);
  p.Expect("using");
  merge.source = ParseFromItem(p);
  p.Expect("on");
  merge.on = ParseExpr(p);
  do {
    p.Append(merge.whens, ParseMergeWhen(p));
  } while (p.At("when"));
  merge.returning = ParseReturning(p, merge.returning_aliases);
  return &merge;
}

}  // namespace

const ast::Statement* ParsePlannable(Parser& p) {
  const Parser::Nesting nesting(p);
  const int offset = p.offset();
  const ast::With with = ParseOptionalWith(p);
  if (p.Accept("insert")) return ParseInsert(p, with);
  if (p.Accept("update")) return ParseUpdate(p, with);
  if (p.Accept("delete")) return ParseDelete(p, with);
  if (p.Accept("merge")) return ParseMerge(p, with);
  return &ParseQueryAfterWith(p, with, offset);
}

}  // namespace throngdb::grammar
