#include "commands/objects/extensions.h"

#include "catalog/catalog_session.h"
#include "catalog/extension_set.h"
#include "commands/objects/lookup.h"
#include "commands/objects/names.h"
#include "commands/routines/routines.h"
#include "commands/types/types.h"
#include "types/core/signature.h"

namespace throngdb::ddl {
namespace {

void AddMember(CommandContext& session, const Extension& extension, const FunctionEntry& entry,
               Language language, std::string_view body) {
  for (const Function& function :
       builtin::ParseFunctionEntry(entry, session.context().registry->extension_types())) {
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
    routine.strict = function.strict;
    routine.leakproof = function.leakproof;
    routine.parallel = 's';
    routine.cost = function.cost;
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

void AddWrapper(CommandContext& session, const Extension& extension, const Type& wrapped) {
  UserType type;
  type.type_kind = UserTypeKind::kDomain;
  type.name = wrapped.name;
  type.schema = extension.home;
  type.owner = kBootstrapRole;
  type.base = wrapped.oid;
  type.collation = wrapped.collation;
  type.extension = extension.oid;
  ClaimTypeName(session, type.schema, type.name);
  AddType(session, std::move(type));
}

}  // namespace

void CreateExtension(CommandContext& session, const ast::CreateExtension& statement) {
  const ExtensionDefinition* definition = session.catalog().extensions().Find(statement.name);
  if (definition == nullptr) throw Unsupported(fmt::format("extension \"{}\"", statement.name));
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
  for (const ExtensionType& type : definition->types)
    AddWrapper(session, extension, session.catalog().TypeOf(type.oid));
  for (const auto& [symbol, entry] : definition->functions)
    AddMember(session, extension, entry, Language::kBuiltIn, symbol);
  for (const auto& [signature, body] : definition->sql_functions)
    AddMember(session, extension, {signature, ScalarFunction()}, Language::kSql, body);
}

void RequireNoExtension(CommandContext& session, const Object& object) {
  for (const Dependency& dependency : object.Dependencies()) {
    if (dependency.kind != DependencyKind::kExtension) continue;
    throw Unsupported(fmt::format("changing a member of {}", Describe(session, dependency.on)));
  }
}

}  // namespace throngdb::ddl
