#include "commands/objects/extensions.h"

#include <algorithm>

#include "catalog/catalog_session.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/routines/routines.h"
#include "commands/types/types.h"
#include "types/core/extensions.h"
#include "types/core/signature.h"

namespace throngdb::ddl {
namespace {

// The functions of text that ignore case when they are given citext.
struct CaselessFunction {
  const char* signature;
  std::string_view result;
};

constexpr CaselessFunction kCaselessFunctions[] = {
    {"strpos(citext_base, citext_base) int4", "strpos(lower($1::text), lower($2::text))"},
    {"replace(citext_base, citext_base, citext_base) text",
     R"(case $2 when '' then $1::text else regexp_replace($1::text, $2::text, replace($3::text, '\', '\\'), 'giq') end)"},
    {"split_part(citext_base, citext_base, int4) text",
     "(regexp_split_to_array($1::text, $2::text, 'iq'))[$3]"},
    {"translate(citext_base, citext_base, text) text",
     "translate(translate($1::text, lower($2::text), $3), upper($2::text), $3)"},
    {"regexp_match(citext_base, citext_base) text[]", "regexp_match($1::text, $2::text, 'i')"},
    {"regexp_match(citext_base, citext_base, text) text[]",
     "regexp_match($1::text, $2::text, 'i' || $3)"},
    {"regexp_matches(citext_base, citext_base) setof text[]",
     "regexp_matches($1::text, $2::text, 'i')"},
    {"regexp_matches(citext_base, citext_base, text) setof text[]",
     "regexp_matches($1::text, $2::text, 'i' || $3)"},
    {"regexp_replace(citext_base, citext_base, text) text",
     "regexp_replace($1::text, $2::text, $3, 'i')"},
    {"regexp_replace(citext_base, citext_base, text, text) text",
     "regexp_replace($1::text, $2::text, $3, 'i' || $4)"},
    {"regexp_split_to_array(citext_base, citext_base) text[]",
     "regexp_split_to_array($1::text, $2::text, 'i')"},
    {"regexp_split_to_array(citext_base, citext_base, text) text[]",
     "regexp_split_to_array($1::text, $2::text, 'i' || $3)"},
    {"regexp_split_to_table(citext_base, citext_base) setof text",
     "regexp_split_to_table($1::text, $2::text, 'i')"},
    {"regexp_split_to_table(citext_base, citext_base, text) setof text",
     "regexp_split_to_table($1::text, $2::text, 'i' || $3)"},
};

void AddMember(CommandContext& session, const Extension& extension, const FunctionEntry& entry,
               Language language, std::string_view body) {
  for (const Function& function : builtin::ParseFunctionEntry(entry)) {
    Routine routine;
    routine.name = function.name;
    routine.schema = extension.home;
    routine.owner = kBootstrapRole;
    routine.language = language;
    for (const Parameter& parameter : function.parameters)
      routine.parameters.push_back({.type = parameter.type});
    routine.result = function.result;
    routine.returns_set =
        std::string_view(entry.signature).find(" setof ") != std::string_view::npos;
    routine.volatility = function.volatility;
    routine.strict = true;
    routine.parallel = 's';
    routine.cost = 1;
    routine.body = body;
    routine.extension = extension.oid;
    if (language == Language::kSql) routine.settings = {{"search_path", "pg_catalog"}};
    if (ClaimSignature(session, routine.schema, routine.name, routine.InputTypes()) != nullptr) {
      throw Error(sqlstate::kDuplicateFunction,
                  "function \"{}\" already exists with same argument types", routine.name);
    }
    session.catalog_session().Create(std::move(routine));
  }
}

void AddCitext(CommandContext& session, const Extension& extension) {
  UserType type;
  type.type_kind = UserTypeKind::kDomain;
  type.name = "citext";
  type.schema = extension.home;
  type.owner = kBootstrapRole;
  type.base = oid::kCitext;
  type.collation = oid::kDefaultCollation;
  type.extension = extension.oid;
  ClaimTypeName(session, type.schema, type.name);
  AddType(session, std::move(type));
  for (const auto& [signature, result] : kCaselessFunctions)
    AddMember(session, extension, {signature, ScalarFunction()}, Language::kSql,
              fmt::format("select {}", result));
}

}  // namespace

void CreateExtension(CommandContext& session, const ast::CreateExtension& statement) {
  const auto definition =
      std::ranges::find(AvailableExtensions(), statement.name, &ExtensionDefinition::name);
  if (definition == AvailableExtensions().end())
    throw Unsupported(fmt::format("extension \"{}\"", statement.name));
  if (!ClaimGlobalName(session, ObjectKind::kExtension, statement.name, statement.if_not_exists))
    return;
  if (!definition->trusted) session.access().RequireSuperuser("create this extension");
  RequireOnDatabase(session, privilege::kCreate);

  ast::QualifiedName place{statement.name};
  for (const ast::Option& option : statement.options) {
    if (option.name == "schema") place.schema = option.value;
    if (option.name == "new_version" && option.value != definition->version) {
      throw Unsupported(
          fmt::format(R"(version "{}" of extension "{}")", option.value, statement.name));
    }
  }
  Extension draft;
  draft.name = statement.name;
  draft.owner = session.current_role();
  draft.home = place.schema == "pg_catalog" ? kCatalogSchema : CreationSchema(session, place);
  draft.version = definition->version;
  draft.comment = definition->comment;
  const Extension& extension = session.catalog_session().Create(std::move(draft));
  for (const ExtensionFunction& member : ExtensionFunctions()) {
    if (member.extension == extension.name)
      AddMember(session, extension, member.entry, Language::kBuiltIn, member.symbol);
  }
  if (extension.name == "citext") AddCitext(session, extension);
}

void RequireNoExtension(CommandContext& session, const Object& object) {
  for (const Dependency& dependency : object.Dependencies()) {
    if (dependency.kind != DependencyKind::kExtension) continue;
    throw Unsupported(fmt::format("changing a member of {}", Describe(session, dependency.on)));
  }
}

}  // namespace throngdb::ddl
