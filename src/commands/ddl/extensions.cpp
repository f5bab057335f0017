#include "commands/ddl/extensions.h"

#include <algorithm>

#include "catalog/catalog_session.h"
#include "commands/ddl/lookup.h"
#include "commands/ddl/names.h"
#include "commands/ddl/routines.h"
#include "commands/ddl/types.h"
#include "types/extensions.h"
#include "types/signature.h"

namespace throngdb::ddl {
namespace {

void AddFunctions(ExecutionContext& session, const Extension& extension) {
  for (const ExtensionFunction& member : ExtensionFunctions()) {
    if (member.extension != extension.name) continue;
    for (const Function& function : builtin::ParseFunctionEntry(member.entry)) {
      Routine routine;
      routine.name = function.name;
      routine.schema = extension.home;
      routine.owner = kBootstrapRole;
      routine.language = Language::kBuiltIn;
      for (const Parameter& parameter : function.parameters)
        routine.parameters.push_back({.type = parameter.type});
      routine.result = function.result;
      routine.volatility = function.volatility;
      routine.strict = true;
      routine.parallel = 's';
      routine.cost = 1;
      routine.body = member.symbol;
      routine.extension = extension.oid;
      if (ClaimSignature(session, routine.schema, routine.name, routine.InputTypes()) != nullptr) {
        throw Error(sqlstate::kDuplicateFunction,
                    "function \"{}\" already exists with same argument types", routine.name);
      }
      session.catalog_session().Create(std::move(routine));
    }
  }
}

void AddCitext(ExecutionContext& session, const Extension& extension) {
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
}

}  // namespace

void CreateExtension(ExecutionContext& session, const ast::CreateExtension& statement) {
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
  AddFunctions(session, extension);
  if (extension.name == "citext") AddCitext(session, extension);
}

void RequireNoExtension(ExecutionContext& session, const Object& object) {
  for (const Dependency& dependency : object.Dependencies()) {
    if (dependency.kind != DependencyKind::kExtension) continue;
    throw Unsupported(fmt::format("changing a member of {}", Describe(session, dependency.on)));
  }
}

}  // namespace throngdb::ddl
