#include "parser/grammar/administration/maintenance.h"

#include "parser/ast_ddl.h"
#include "parser/grammar/definitions/create.h"
#include "parser/grammar/definitions/tables.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/queries/modifications.h"
#include "parser/grammar/queries/queries.h"
#include "parser/grammar/sessions/session_state.h"

namespace throngdb::grammar {
namespace {

void ParseAnalyzeFlag(Parser& p, ast::List<ast::Option>& options) {
  ParseFlagOption(p, p.At("analyse") ? SymbolOf("analyse") : SymbolOf("analyze"), "analyze",
                  options);
}

ast::List<ast::Vacuum::Table> ParseVacuumTables(Parser& p) {
  if (!p.AtName() && !p.At("only")) return {};
  return p.CommaList([](Parser& in) {
    return ast::Vacuum::Table{ParseRelation(in), ParseOptionalColumnList(in)};
  });
}

void SetReindexOption(Parser& p, const ast::Option& option, ast::Reindex& reindex) {
  if (option.name == "concurrently") {
    reindex.concurrently = IsTrue(p, option);
  } else if (option.name == "verbose") {
    IsTrue(p, option);  // It asks only for notices of progress.
  } else if (option.name == "tablespace") {
    p.Refuse("REINDEX option \"tablespace\"", option.offset);
  } else {
    p.Reject(
        SyntaxError(fmt::format("unrecognized REINDEX option \"{}\"", option.name), option.offset));
  }
}

const ast::Statement* ParseExplained(Parser& p) {
  if (p.Accept("declare")) return ParseDeclareCursor(p);
  if (p.Accept("execute")) return ParseExecute(p);
  if (p.Accept("refresh")) return ParseRefresh(p);
  if (p.Accept("create")) return ParseExplainedCreate(p);
  return ClaimInto(p, ParsePlannable(p));
}

}  // namespace

const ast::Statement* ParseVacuum(Parser& p) {
  auto& vacuum = p.New<ast::Vacuum>();
  if (p.At("(")) {
    vacuum.options = ParseUtilityOptions(p);
  } else {
    ParseFlagOption(p, "full", "full", vacuum.options);
    ParseFlagOption(p, "freeze", "freeze", vacuum.options);
    ParseFlagOption(p, "verbose", "verbose", vacuum.options);
    ParseAnalyzeFlag(p, vacuum.options);
  }
  vacuum.tables = ParseVacuumTables(p);
  return &vacuum;
}

const ast::Statement* ParseAnalyze(Parser& p) {
  auto& analyze = p.New<ast::Vacuum>();
  analyze.analyze_only = true;
  if (p.At("(")) {
    analyze.options = ParseUtilityOptions(p);
  } else {
    ParseFlagOption(p, "verbose", "verbose", analyze.options);
  }
  analyze.tables = ParseVacuumTables(p);
  return &analyze;
}

const ast::Statement* ParseReindex(Parser& p) {
  using enum ast::ObjectType;
  auto& reindex = p.New<ast::Reindex>();
  if (p.At("(")) {
    for (const ast::Option& option : ParseUtilityOptions(p)) SetReindexOption(p, option, reindex);
  }
  ast::ObjectName& object = reindex.object;
  object.type = p.At("index")    ? kIndex
                : p.At("table")  ? kTable
                : p.At("schema") ? kSchema
                                 : kDatabase;
  if (p.At("system")) p.Refuse("REINDEX SYSTEM");
  p.ExpectAny({"index", "table", "schema", "database", "system"});
  if (p.Accept("concurrently")) reindex.concurrently = true;
  if (object.type == kIndex || object.type == kTable) {
    object.name = ParseRelationName(p);
  } else if (object.type == kSchema || p.AtName()) {
    object.name.name = p.TakeName();
  }
  return &reindex;
}

const ast::Statement* ParseCluster(Parser& p) {
  p.Refuse("CLUSTER");
  const bool has_options = p.At("(");
  if (has_options) {
    ParseUtilityOptions(p);
  } else {
    p.Accept("verbose");
  }
  if (!p.AtName()) return p.Placeholder();
  if (!has_options && p.Then("on")) {
    p.TakeName();
    p.Skip();
    ParseRelationName(p);
  } else {
    ParseRelationName(p);
    if (p.Accept("using")) p.TakeName();
  }
  return p.Placeholder();
}

const ast::Statement* ParseTruncate(Parser& p) {
  auto& truncate = p.New<ast::Truncate>();
  p.Accept("table");
  truncate.tables = p.CommaList(ParseRelation);
  truncate.restart_identity =
      !p.AcceptPhrase({"continue", "identity"}) && p.AcceptPhrase({"restart", "identity"});
  truncate.cascade = ParseCascade(p);
  return &truncate;
}

const ast::Statement* ParseExplain(Parser& p) {
  auto& explain = p.New<ast::Explain>();
  if (p.At("(") && !AtParenthesizedQuery(p)) {
    explain.options = ParseUtilityOptions(p);
  } else {
    ParseAnalyzeFlag(p, explain.options);
    ParseFlagOption(p, "verbose", "verbose", explain.options);
  }
  explain.statement = ParseExplained(p);
  return &explain;
}

}  // namespace throngdb::grammar
