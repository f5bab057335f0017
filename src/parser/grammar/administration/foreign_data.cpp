#include "parser/grammar/administration/foreign_data.h"

#include "parser/grammar/names.h"
#include "parser/grammar/options.h"

namespace throngdb::grammar {
namespace {

// Whether there was any.
bool SkipWrapperFunctions(Parser& p) {
  const int start = p.offset();
  while (p.AtAny({"handler", "validator", "no"})) {
    const bool is_none = p.Accept("no");
    p.ExpectAny({"handler", "validator"});
    if (!is_none) ParseDottedName(p);
  }
  return p.offset() != start;
}

bool SkipServerVersion(Parser& p) {
  if (!p.Accept("version")) return false;
  p.ExpectAny({Symbol::kString, "null"});
  return true;
}

void SkipMappedUser(Parser& p) {
  p.Expect("for");
  if (!p.Accept("user")) ParseRole(p);
  p.Expect("server");
  p.TakeName();
}

}  // namespace

void SkipCreateForeignDataWrapper(Parser& p) {
  p.TakeName();
  SkipWrapperFunctions(p);
  SkipForeignOptions(p);
}

bool SkipAlterForeignDataWrapper(Parser& p) {
  const bool has_functions = SkipWrapperFunctions(p);
  return SkipForeignOptions(p, /*altering=*/true) || has_functions;
}

void SkipCreateServer(Parser& p) {
  ParseIfNotExists(p);
  p.TakeName();
  p.AcceptPhrase({"type", Symbol::kString});
  SkipServerVersion(p);
  p.ExpectPhrase({"foreign", "data", "wrapper"});
  p.TakeName();
  SkipForeignOptions(p);
}

bool SkipAlterServer(Parser& p) {
  const bool has_version = SkipServerVersion(p);
  return SkipForeignOptions(p, /*altering=*/true) || has_version;
}

bool AtUserMapping(Parser& p) { return p.At("user", "mapping") && p.AtAny({"for", "if"}, 2); }

void SkipCreateUserMapping(Parser& p) {
  p.ExpectPhrase({"user", "mapping"});
  p.AcceptPhrase({"if", "not", "exists"});
  SkipMappedUser(p);
  SkipForeignOptions(p);
}

const ast::Statement* SkipAlterUserMapping(Parser& p) {
  p.ExpectPhrase({"user", "mapping"});
  SkipMappedUser(p);
  if (!SkipForeignOptions(p, /*altering=*/true)) p.Fail();
  return p.RefuseStatement("ALTER USER MAPPING");
}

const ast::Statement* SkipDropUserMapping(Parser& p) {
  p.ExpectPhrase({"user", "mapping"});
  p.AcceptPhrase({"if", "exists"});
  SkipMappedUser(p);
  return p.RefuseStatement("DROP USER MAPPING");
}

const ast::Statement* SkipImportForeignSchema(Parser& p) {
  p.ExpectPhrase({"foreign", "schema"});
  p.TakeName();
  if (p.Accept("except") || p.AcceptPhrase({"limit", "to"})) p.ParenthesizedList(ParseRelation);
  p.ExpectPhrase({"from", "server"});
  p.TakeName();
  p.Expect("into");
  p.TakeName();
  SkipForeignOptions(p);
  return p.RefuseStatement("IMPORT FOREIGN SCHEMA");
}

}  // namespace throngdb::grammar
