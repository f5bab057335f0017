// The catalogs that span every kind of object: dependencies and comments.
#include "system/relation.h"
#include "system/values.h"

namespace throngdb::system {
namespace {

// Those of one database, or the shared ones.
std::vector<const Object*> AllObjects(const CatalogView& catalog, bool shared) {
  std::vector<const Object*> all;
  for (auto kind = ObjectKind::kDatabase; kind <= ObjectKind::kExtension;
       kind = ObjectKind{static_cast<uint8_t>(Raw(kind) + 1)}) {
    if (IsShared(kind) != shared || kind == ObjectKind::kDefaultPrivileges) continue;
    const std::vector<const Object*> objects = catalog.List(kind);
    all.insert(all.end(), objects.begin(), objects.end());
  }
  return all;
}

// PostgreSQL hangs what a default or a view needs on its row in pg_attrdef or pg_rewrite.
void EmitDependencies(Scan& scan, const Object& object) {
  const auto emit = [&](Oid catalog, ObjectRef dependent, ObjectRef on, DependencyKind kind) {
    const Object* referenced = scan.catalog().FindObject(on.oid);
    // What can never be dropped is not listed.
    if (referenced == nullptr || (on.oid < kFirstUserOid && on.oid != kPublicSchema)) return;
    scan.Emit({catalog, dependent.oid, dependent.attnum, CatalogOf(referenced->kind), on.oid,
               on.attnum, static_cast<char>(kind)});
  };
  const auto* table = object.As<Table>();
  for (const Dependency& dependency : object.Dependencies()) {
    if (table != nullptr && dependency.attnum != 0) continue;
    if (table != nullptr && !table->query.empty() && dependency.on.oid != table->schema) continue;
    emit(CatalogOf(object.kind), {object.oid}, dependency.on, dependency.kind);
  }
  if (table == nullptr) return;
  for (int i = 0; i < std::ssize(table->columns); ++i) {
    const Column& column = table->columns[i];
    if (column.dropped) continue;
    const ObjectRef self = ColumnRef(table->oid, i);
    emit(kPgClass, self, {column.type}, DependencyKind::kNormal);
    if (column.default_value.empty()) continue;
    emit(kPgAttrdef, {column.default_oid}, self,
         column.generated ? DependencyKind::kInternal : DependencyKind::kAutomatic);
    for (const ObjectRef& on : column.default_value.references)
      emit(kPgAttrdef, {column.default_oid}, on, DependencyKind::kNormal);
  }
  if (table->query.empty()) return;
  emit(kPgRewrite, {table->rule_oid}, {table->oid}, DependencyKind::kInternal);
  for (const ObjectRef& on : table->query.references)
    emit(kPgRewrite, {table->rule_oid}, on, DependencyKind::kNormal);
}

std::vector<const Object*> WantedDependents(const Scan& scan) {
  const CatalogView& catalog = scan.catalog();
  if (const std::optional<Oid> referenced = scan.WantedOid("refobjid")) {
    std::vector<const Object*> objects = catalog.Dependents(*referenced);
    // Its own defaults and rule depend on a table.
    const Object* table = catalog.Find<Table>(*referenced);
    std::erase(objects, table);
    if (table != nullptr) objects.push_back(table);
    return objects;
  }
  if (const std::optional<Oid> dependent = scan.WantedOid("objid")) {
    if (*dependent < kFirstUserOid) return {};
    if (const Object* object = catalog.FindObject(*dependent)) return {object};
  }
  return AllObjects(catalog, false);
}

void ScanDependencies(Scan& scan) {
  for (const Object* object : WantedDependents(scan)) {
    if (object->oid >= kFirstUserOid) EmitDependencies(scan, *object);
  }
}

std::vector<const Object*> Described(const Scan& scan, bool shared) {
  const std::optional<Oid> wanted = scan.WantedOid("objoid");
  if (!wanted) return AllObjects(scan.catalog(), shared);
  const Object* object = scan.catalog().FindObject(*wanted);
  if (object == nullptr || IsShared(object->kind) != shared) return {};
  return {object};
}

void ScanDescriptions(Scan& scan) {
  for (const Object* object : Described(scan, false)) {
    if (!object->comment.empty())
      scan.Emit({object->oid, CatalogOf(object->kind), 0, object->comment});
    const auto* table = object->As<Table>();
    for (size_t i = 0; table != nullptr && i < table->columns.size(); ++i) {
      if (!table->columns[i].comment.empty())
        scan.Emit({table->oid, kPgClass, i + 1, table->columns[i].comment});
    }
  }
}

void ScanSharedDescriptions(Scan& scan) {
  for (const Object* object : Described(scan, true)) {
    if (!object->comment.empty())
      scan.Emit({object->oid, CatalogOf(object->kind), object->comment});
  }
}

constexpr Relation kCrossReferenceCatalogs[] = {
    {2608, "pg_depend", ScanDependencies,
     "classid oid, objid oid*, objsubid int4, refclassid oid, refobjid oid*, refobjsubid int4, "
     "deptype char"},
    {2609, "pg_description", ScanDescriptions,
     "objoid oid*, classoid oid, objsubid int4, description text"},
    {2396, "pg_shdescription", ScanSharedDescriptions,
     "objoid oid*, classoid oid, description text"},
};

}  // namespace

std::span<const Relation> CrossReferenceCatalogs() { return kCrossReferenceCatalogs; }

}  // namespace throngdb::system
