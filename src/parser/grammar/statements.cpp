#include "parser/grammar/statements.h"

#include "parser/grammar/administration/foreign_data.h"
#include "parser/grammar/administration/maintenance.h"
#include "parser/grammar/administration/privileges.h"
#include "parser/grammar/administration/roles.h"
#include "parser/grammar/definitions/alter.h"
#include "parser/grammar/definitions/create.h"
#include "parser/grammar/definitions/objects.h"
#include "parser/grammar/definitions/routines.h"
#include "parser/grammar/definitions/tables.h"
#include "parser/grammar/queries/modifications.h"
#include "parser/grammar/queries/queries.h"
#include "parser/grammar/sessions/copy.h"
#include "parser/grammar/sessions/session_state.h"
#include "parser/grammar/sessions/settings.h"
#include "parser/grammar/sessions/transactions.h"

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
