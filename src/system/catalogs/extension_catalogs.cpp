#include "catalog/extension_set.h"
#include "system/functions/definitions.h"
#include "system/functions/names.h"
#include "system/relation.h"
#include "system/row_list.h"
#include "types/core/registry.h"

namespace throngdb::system {
namespace {

void ScanExtensions(Scan& scan) {
  for (const Extension* extension : scan.Objects<Extension>("oid")) {
    scan.Emit(
        {extension->oid, extension->name, extension->owner, extension->home, extension->version});
  }
}

void ScanAvailableExtensions(Scan& scan) {
  for (const ExtensionDefinition* known : scan.catalog().extensions().definitions()) {
    const Extension* installed = scan.catalog().FindExtension(known->name);
    scan.Emit({known->name, known->version,
               installed != nullptr ? Value::Bytes(installed->version) : Value(), known->comment});
  }
}

void ScanExtensionVersions(Scan& scan) {
  for (const ExtensionDefinition* known : scan.catalog().extensions().definitions()) {
    scan.Emit({known->name, known->version, scan.catalog().FindExtension(known->name) != nullptr,
               known->trusted, known->comment});
  }
}

RowSource* ListAvailableExtensions(const Call& call) {
  auto* rows = call.arena().New<RowList>();
  for (const ExtensionDefinition* known : SessionOf(call).catalog().extensions().definitions())
    rows->Add({known->name, known->version, known->comment});
  return rows;
}

constexpr FunctionEntry kExtensionFunctions[] = {
    {"pg_available_extensions() table(name name, default_version text, comment text) stable",
     ListAvailableExtensions},
};

constexpr Relation kExtensionCatalogs[] = {
    {kPgExtension, "pg_extension", ScanExtensions,
     "oid oid*, extname name, extowner oid, extnamespace oid, extrelocatable bool=false, "
     "extversion text, extconfig _oid=null, extcondition _text=null"},
    {12081, "pg_available_extensions", ScanAvailableExtensions,
     "name name, default_version text, installed_version text, comment text"},
    {12085, "pg_available_extension_versions", ScanExtensionVersions,
     "name name, version text, installed bool, superuser bool=true, trusted bool, relocatable "
     "bool=false, schema name=null, requires _name=null, comment text"},
};

}  // namespace

std::span<const Relation> ExtensionCatalogs() { return kExtensionCatalogs; }

void RegisterExtensionFunctions(Registry& registry) { registry.Add(kExtensionFunctions); }

}  // namespace throngdb::system
