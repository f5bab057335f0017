#include "parser/grammar/statements.h"

#include "parser/grammar/alter.h"
#include "parser/grammar/copy.h"
#include "parser/grammar/create.h"
#include "parser/grammar/foreign_data.h"
#include "parser/grammar/maintenance.h"
#include "parser/grammar/modifications.h"
#include "parser/grammar/objects.h"
#include "parser/grammar/privileges.h"
#include "parser/grammar/queries.h"
#include "parser/grammar/roles.h"
#include "parser/grammar/routines.h"
#include "parser/grammar/session_state.h"
#include "parser/grammar/settings.h"
#include "parser/grammar/tables.h"
#include "parser/grammar/transactions.h"

namespace throngdb::grammar {
namespace {

const ast::Statement* ParseCheckpoint(Parser& p) { return &p.New<ast::Checkpoint>(); }

const ast::Statement* ParseLoad(Parser& p) {
  p.TakeString();
  return p.RefuseStatement("LOAD");
}

// `parse` starts after the keyword.
struct StatementRule {
  Wanted keyword;
  const ast::Statement* (*parse)(Parser&);
};

constexpr StatementRule kStatementRules[] = {
    {"alter", ParseAlter},
    {"analyse", ParseAnalyze},
    {"analyze", ParseAnalyze},
    {"call", ParseCall},
    {"checkpoint", ParseCheckpoint},
    {"close", ParseClose},
    {"cluster", ParseCluster},
    {"comment", ParseComment},
    {"copy", ParseCopy},
    {"create", ParseCreate},
    {"deallocate", ParseDeallocate},
    {"declare", ParseDeclareCursor},
    {"discard", ParseDiscard},
    {"do", ParseDo},
    {"drop", ParseDrop},
    {"execute", ParseExecute},
    {"explain", ParseExplain},
    {"fetch", ParseFetch},
    {"import", SkipImportForeignSchema},
    {"listen", ParseListen},
    {"load", ParseLoad},
    {"lock", ParseLock},
    {"move", ParseMove},
    {"notify", ParseNotify},
    {"prepare", ParsePrepare},
    {"reassign", ParseReassignOwned},
    {"refresh", ParseRefresh},
    {"reindex", ParseReindex},
    {"reset", [](Parser& p) -> const ast::Statement* { return ParseReset(p); }},
    {"security", ParseSecurityLabel},
    {"set", ParseSet},
    {"show", ParseShow},
    {"truncate", ParseTruncate},
    {"unlisten", ParseUnlisten},
    {"vacuum", ParseVacuum},
};

}  // namespace

const ast::Statement* ParseAnyStatement(Parser& p) {
  const Parser::Nesting nesting(p);
  if (p.AtAny({"begin", "commit", "end", "rollback", "start", "abort", "savepoint", "release"}))
    return ParseTransaction(p);
  if (p.AtAny({"grant", "revoke"})) return ParseGrantOrRevoke(p);
  for (const StatementRule& rule : kStatementRules) {
    if (p.Accept(rule.keyword)) return rule.parse(p);
  }
  return ParsePlannable(p);
}

}  // namespace throngdb::grammar
