#include "parser/grammar/definitions/create.h"

#include "parser/grammar/administration/extensibility.h"
#include "parser/grammar/administration/foreign_data.h"
#include "parser/grammar/administration/replication.h"
#include "parser/grammar/administration/roles.h"
#include "parser/grammar/definitions/indexes.h"
#include "parser/grammar/definitions/routines.h"
#include "parser/grammar/definitions/row_rules.h"
#include "parser/grammar/definitions/sequences.h"
#include "parser/grammar/definitions/tables.h"
#include "parser/grammar/definitions/triggers.h"
#include "parser/grammar/definitions/user_types.h"
#include "parser/grammar/expressions/containers.h"
#include "parser/grammar/names.h"
#include "parser/grammar/queries/from_items.h"

namespace throngdb::grammar {
namespace {

ast::Persistence ParsePersistence(Parser& p) {
  if (p.Accept("unlogged")) return ast::Persistence::kUnlogged;
  if (!p.AcceptAny({"local", "global"}) && !p.AtAny({"temp", "temporary"}))
    return ast::Persistence::kPermanent;
  p.ExpectAny({"temp", "temporary"});
  return ast::Persistence::kTemporary;
}

// Null unless MATERIALIZED VIEW is next.
const ast::Statement* ParseOptionalMaterializedView(Parser& p, ast::Persistence persistence) {
  if (persistence == ast::Persistence::kTemporary || !p.AcceptPhrase({"materialized", "view"}))
    return nullptr;
  return ParseCreateMaterializedView(p, persistence);
}

// What belongs to a table, or is a relation.
const ast::Statement* ParseCreateRelation(Parser& p, bool or_replace, TableForms forms) {
  if (p.AtAny({"trigger", "constraint"})) return ParseCreateTrigger(p, or_replace);
  if (!or_replace && p.AtAny({"unique", "index"})) return ParseCreateIndex(p);
  const ast::Persistence persistence = ParsePersistence(p);
  if (!or_replace) {
    if (p.Accept("table")) return ParseCreateTable(p, persistence, forms);
    if (p.Accept("sequence")) return ParseCreateSequence(p, persistence);
    const ast::Statement* view =
        forms == TableForms::kAny ? ParseOptionalMaterializedView(p, persistence) : nullptr;
    if (view != nullptr) return view;
  }
  const bool recursive = p.Accept("recursive");
  p.Expect("view");
  return ParseCreateView(p, persistence, or_replace, recursive);
}

void SkipCreateStatistics(Parser& p) {
  if (ParseIfNotExists(p) || p.AtName()) ParseObjectName(p);
  ParseOptionalColumnList(p);
  p.Expect("on");
  p.CommaList(ParseKeyValue);
  p.Expect("from");
  p.CommaList(ParseFromItem);
}

// Each of these is refused. False if none is next.
bool SkipUnsupportedCreate(Parser& p, bool or_replace) {
  const auto skip = [&](bool is_next, std::string_view feature, void (*skip_rest)(Parser&)) {
    if (!is_next) return false;
    p.Refuse(feature);
    skip_rest(p);
    return true;
  };
  if (skip(p.Accept("rule"), "CREATE RULE", SkipCreateRule) ||
      skip(p.Accept("transform"), "CREATE TRANSFORM", SkipCreateTransform) ||
      skip(p.AtAny({"trusted", "procedural", "language"}), "CREATE LANGUAGE", SkipCreateLanguage))
    return true;
  if (or_replace) return false;
  return skip(p.AcceptPhrase({"access", "method"}), "CREATE ACCESS METHOD",
              SkipCreateAccessMethod) ||
         skip(p.Accept("cast"), "CREATE CAST", SkipCreateCast) ||
         skip(p.Accept("conversion") || p.AcceptPhrase({"default", "conversion"}),
              "CREATE CONVERSION", SkipCreateConversion) ||
         skip(p.AcceptPhrase({"event", "trigger"}), "CREATE EVENT TRIGGER",
              SkipCreateEventTrigger) ||
         skip(p.Accept("foreign", "table"), "CREATE FOREIGN TABLE", SkipCreateForeignTable) ||
         skip(p.AcceptPhrase({"foreign", "data", "wrapper"}), "CREATE FOREIGN DATA WRAPPER",
              SkipCreateForeignDataWrapper) ||
         skip(!p.Then(".", 2) && p.Accept("operator", "class"), "CREATE OPERATOR CLASS",
              SkipCreateOperatorClass) ||
         skip(!p.Then(".", 2) && p.Accept("operator", "family"), "CREATE OPERATOR FAMILY",
              SkipCreateOperatorFamily) ||
         skip(p.Accept("operator"), "a user-defined operator", SkipCreateOperator) ||
         skip(p.Accept("policy"), "CREATE POLICY", SkipCreatePolicy) ||
         skip(p.Accept("publication"), "CREATE PUBLICATION", SkipCreatePublication) ||
         skip(p.Accept("server"), "CREATE SERVER", SkipCreateServer) ||
         skip(p.Accept("statistics"), "CREATE STATISTICS", SkipCreateStatistics) ||
         skip(p.Accept("subscription"), "CREATE SUBSCRIPTION", SkipCreateSubscription) ||
         skip(p.AcceptPhrase({"text", "search"}), "text search", SkipCreateTextSearch) ||
         skip(AtUserMapping(p), "CREATE USER MAPPING", SkipCreateUserMapping);
}

}  // namespace

const ast::Statement* ParseCreate(Parser& p) {
  const bool or_replace = p.AcceptPhrase({"or", "replace"});
  if (SkipUnsupportedCreate(p, or_replace)) return p.Placeholder();
  if (p.AtAny({"function", "procedure"})) return ParseCreateRoutine(p, or_replace);
  if (p.Accept("aggregate")) return ParseCreateAggregate(p, or_replace);
  if (!or_replace) {
    if (p.Accept("type")) return ParseCreateType(p);
    if (p.Accept("domain")) return ParseCreateDomain(p);
    if (p.Accept("collation")) return ParseCreateCollation(p);
    if (p.Accept("schema")) return ParseCreateSchema(p);
    if (p.Accept("database")) return ParseCreateDatabase(p);
    if (p.Accept("tablespace")) return ParseCreateTablespace(p);
    if (p.Accept("extension")) return ParseCreateExtension(p);
    if (p.AtAny({"role", "user", "group"})) return ParseCreateRole(p);
  }
  return ParseCreateRelation(p, or_replace, TableForms::kAny);
}

const ast::Statement* ParseCreateInSchema(Parser& p) {
  return ParseCreateRelation(p, p.AcceptPhrase({"or", "replace"}), TableForms::kNotAsQuery);
}

const ast::Statement* ParseExplainedCreate(Parser& p) {
  const ast::Persistence persistence = ParsePersistence(p);
  if (const ast::Statement* view = ParseOptionalMaterializedView(p, persistence)) return view;
  p.Expect("table");
  return ParseCreateTable(p, persistence, TableForms::kOnlyAsQuery);
}

}  // namespace throngdb::grammar
