#include "parser/grammar/expressions/containers.h"

#include "parser/grammar/administration/privileges.h"
#include "parser/grammar/definitions/create.h"
#include "parser/grammar/names.h"
#include "parser/grammar/options.h"
#include "parser/grammar/sessions/settings.h"

namespace throngdb::grammar {
namespace {

ast::List<ast::Option> ParseDatabaseOptions(Parser& p) {
  ast::List<ast::Option> options;
  p.Accept("with");
  while (p.AtName(kAsPlainWord) ||
         p.AtAny({"connection", "encoding", "location", "owner", "tablespace", "template"})) {
    ast::Option option{.offset = p.offset()};
    option.name = p.AcceptPhrase({"connection", "limit"}) ? "connection_limit" : p.TakeName();
    p.Accept("=");
    option.has_value = !p.Accept("default");
    if (option.has_value)
      option.value = AtSignedNumber(p) ? ParseSignedNumber(p) : ParseSettingWord(p);
    p.Append(options, option);
  }
  return options;
}

}  // namespace

const ast::Statement* ParseCreateDatabase(Parser& p) {
  auto& create = p.New<ast::CreateDatabase>();
  create.name = p.TakeName();
  create.options = ParseDatabaseOptions(p);
  return &create;
}

const ast::Statement* ParseAlterDatabase(Parser& p, std::string_view name) {
  if (p.At("rename") || p.At("owner", "to")) return nullptr;
  if (p.AcceptPhrase({"refresh", "collation", "version"}))
    return p.RefuseStatement("REFRESH COLLATION VERSION");
  const bool moves = p.At("set", "tablespace") && !AtSettingName(p, 1);
  if (!moves && p.AtAny({"set", "reset"})) {
    auto& alter = p.New<ast::AlterDefaultSetting>();
    alter.database = name;
    alter.set = ParseSettingClause(p, /*of_routine=*/false);
    return &alter;
  }
  auto& alter = p.New<ast::AlterDatabase>();
  alter.name = name;
  if (p.Accept("set", "tablespace")) {
    const int offset = p.offset();
    p.Append(alter.options, {"tablespace", p.TakeName(), true, offset});
  } else {
    alter.options = ParseDatabaseOptions(p);
  }
  return &alter;
}

const ast::Statement* ParseCreateSchema(Parser& p) {
  auto& create = p.New<ast::CreateSchema>();
  create.if_not_exists = ParseIfNotExists(p);
  if (!p.At("authorization")) create.name = p.TakeName();
  if (p.Accept("authorization")) create.owner = ParseRole(p);
  const int offset = p.offset();
  while (p.AtAny({"create", "grant"}))
    p.Append(create.elements,
             p.Accept("create") ? ParseCreateInSchema(p) : ParseGrantOfPrivileges(p));
  if (create.if_not_exists && !create.elements.empty())
    throw NotImplemented("CREATE SCHEMA IF NOT EXISTS cannot include schema elements", offset);
  return &create;
}

const ast::Statement* ParseCreateTablespace(Parser& p) {
  auto& create = p.New<ast::CreateTablespace>();
  create.name = p.TakeName();
  if (p.Accept("owner")) create.owner = ParseRole(p);
  p.Expect("location");
  create.location = p.TakeString();
  if (p.Accept("with")) create.options = ParseStorageOptions(p);
  return &create;
}

const ast::Statement* ParseCreateExtension(Parser& p) {
  auto& create = p.New<ast::CreateExtension>();
  create.if_not_exists = ParseIfNotExists(p);
  create.name = p.TakeName();
  p.Accept("with");
  for (;;) {
    const int offset = p.offset();
    if (p.Accept("schema")) {
      p.Append(create.options, {"schema", p.TakeName(), true, offset});
    } else if (p.Accept("version")) {
      p.Append(create.options, {"new_version", ParseWordOrString(p), true, offset});
    } else if (p.Accept("cascade")) {
      p.Append(create.options, {"cascade", "true", true, offset});
    } else if (p.Accept("from")) {
      ParseWordOrString(p);
      throw NotImplemented("CREATE EXTENSION ... FROM is no longer supported", offset);
    } else {
      return &create;
    }
  }
}

}  // namespace throngdb::grammar
