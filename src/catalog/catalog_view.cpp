#include "catalog/catalog_view.h"

#include <algorithm>
#include <utility>

#include "base/downcast.h"
#include "base/error.h"
#include "catalog/access.h"
#include "catalog/catalog_version.h"
#include "catalog/extension_set.h"
#include "indexes/methods.h"

namespace throngdb::inline catalog_layer {
namespace {

constexpr std::string_view kTemporaryAlias = "pg_temp";

const Object* Search(const CatalogView& view, const SearchPath& path, ObjectKind kind,
                     std::string_view schema, std::string_view name) {
  if (!schema.empty()) {
    const Schema* found = view.FindSchema(path, schema);
    if (found == nullptr) return nullptr;
    return view.contents().FindByName(view.database(), kind, found->oid, name);
  }
  for (const Oid candidate : path.schemas) {
    const Object* object = view.contents().FindByName(view.database(), kind, candidate, name);
    if (object != nullptr) return object;
  }
  return nullptr;
}

template <typename T>
const T* Named(const CatalogVersion& version, Oid database, Oid schema, std::string_view name) {
  return DowncastOrNull<T>(version.FindByName(database, T::kKind, schema, name));
}

bool Contains(const std::vector<Oid>& oids, Oid oid) {
  return std::ranges::find(oids, oid) != oids.end();
}

}  // namespace

CatalogView::CatalogView(std::shared_ptr<const CatalogVersion> contents, Oid database)
    : contents_(std::move(contents)),
      version_(contents_->number),
      database_(database),
      collation_(contents_->CollationOf(database)) {}

bool CatalogView::keeps_first_text_hash() const {
  const Database* database = Find<Database>(database_);
  return database != nullptr && !database->has_postgres_text_hash;
}

const Object* CatalogView::FindObject(Oid oid) const { return contents_->Find(database_, oid); }

const ExtensionSet& CatalogView::extensions() const { return contents_->extensions(); }

const Type* CatalogView::FindUserType(Oid type) const {
  if (type < kFirstUserOid) return extensions().FindType(type, collation_);
  const auto* found = Find<UserType>(type);
  return found != nullptr ? &found->type : nullptr;
}

const Database* CatalogView::FindDatabase(std::string_view name) const {
  return Named<Database>(*contents_, 0, 0, name);
}

const Role* CatalogView::FindRole(std::string_view name) const {
  return Named<Role>(*contents_, 0, 0, name);
}

const Tablespace* CatalogView::FindTablespace(std::string_view name) const {
  return Named<Tablespace>(*contents_, 0, 0, name);
}

const Schema* CatalogView::FindSchema(std::string_view name) const {
  return Named<Schema>(*contents_, database_, 0, name);
}

const Object* CatalogView::FindRelation(Oid schema, std::string_view name) const {
  return contents_->FindByName(database_, ObjectKind::kTable, schema, name);
}

const UserType* CatalogView::FindType(Oid schema, std::string_view name) const {
  return Named<UserType>(*contents_, database_, schema, name);
}

SearchPath CatalogView::MakeSearchPath(std::span<const std::string> names, Oid role,
                                       Oid temporary_schema) const {
  const Access access(*this, role);
  const auto* user = Find<Role>(role);
  SearchPath path;
  path.temporary = temporary_schema;
  for (const std::string& name : names) {
    if (name == kTemporaryAlias && path.named.empty()) path.creates_temporary = true;
    const Schema* schema = FindSchema(path, name == "$user" && user != nullptr ? user->name : name);
    if (schema == nullptr || Contains(path.named, schema->oid)) continue;
    if (schema->oid == temporary_schema || (access.Held(*schema) & privilege::kUsage) != 0)
      path.named.push_back(schema->oid);
  }
  for (const Oid implicit : {temporary_schema, kCatalogSchema}) {
    if (implicit != 0 && !Contains(path.named, implicit)) path.schemas.push_back(implicit);
  }
  path.schemas.insert(path.schemas.end(), path.named.begin(), path.named.end());
  path.role = access.superuser() ? 0 : role;
  return path;
}

const Schema* CatalogView::FindSchema(const SearchPath& path, std::string_view name) const {
  const Schema* schema = name == kTemporaryAlias ? Find<Schema>(path.temporary) : FindSchema(name);
  if (schema != nullptr && path.role != 0 && !Contains(path.schemas, schema->oid)) {
    Access(*this, path.role).Require(*schema, privilege::kUsage);
  }
  return schema;
}

const Schema& CatalogView::GetSchema(const SearchPath& path, std::string_view name) const {
  if (const Schema* schema = FindSchema(path, name)) return *schema;
  throw Error(sqlstate::kInvalidSchemaName, "schema \"{}\" does not exist", name);
}

const Object* CatalogView::FindRelation(const SearchPath& path, std::string_view schema,
                                        std::string_view name) const {
  return Search(*this, path, ObjectKind::kTable, schema, name);
}

const Object& CatalogView::GetRelation(const SearchPath& path, std::string_view schema,
                                       std::string_view name) const {
  if (const Object* relation = FindRelation(path, schema, name)) return *relation;
  throw Error(sqlstate::kUndefinedTable, "relation \"{}{}{}\" does not exist", schema,
              schema.empty() ? "" : ".", name);
}

const UserType* CatalogView::FindType(const SearchPath& path, std::string_view schema,
                                      std::string_view name) const {
  return DowncastOrNull<UserType>(Search(*this, path, ObjectKind::kType, schema, name));
}

std::vector<const Routine*> CatalogView::FindRoutines(const SearchPath& path,
                                                      std::string_view schema,
                                                      std::string_view name) const {
  std::vector<const Routine*> routines;
  const auto add_from = [&](Oid source) {
    for (const Object* object :
         contents_->FindAllByName(database_, ObjectKind::kRoutine, source, name))
      routines.push_back(object->As<Routine>());
  };
  if (schema.empty()) {
    // Or anyone could put a function of their own in the way of a privileged one.
    for (const Oid source : path.schemas) {
      if (source != path.temporary) add_from(source);
    }
  } else if (const Schema* named = FindSchema(path, schema)) {
    add_from(named->oid);
  }
  return routines;
}

const Extension* CatalogView::FindExtension(std::string_view name) const {
  return Named<Extension>(*contents_, database_, 0, name);
}

Oid CatalogView::PublicType(Oid type) const {
  const Type* wrapped = extensions().FindType(type, collation_);
  const Extension* extension = wrapped != nullptr ? FindExtension(wrapped->extension) : nullptr;
  const UserType* wrapper =
      extension != nullptr ? FindType(extension->home, wrapped->name) : nullptr;
  return wrapper != nullptr ? wrapper->oid : type;
}

const Schema* CatalogView::SchemaToName(const SearchPath& path, std::string_view extension) const {
  const Extension* found = extension.empty() ? nullptr : FindExtension(extension);
  if (found == nullptr || std::ranges::count(path.schemas, found->home) > 0) return nullptr;
  return Find<Schema>(found->home);
}

const OperatorClass& CatalogView::GetOperatorClass(const IndexMethod& method,
                                                   std::string_view name) const {
  const OperatorClass* found = extensions().operator_classes().Find(method, name);
  if (found != nullptr && Offers(found->extension)) return *found;
  if (found == nullptr) RefuseUnsupportedOperatorClass(name);
  throw Error(sqlstate::kUndefinedObject,
              R"(operator class "{}" does not exist for access method "{}")", name, method.name);
}

bool CatalogView::HasConstraintNamed(Oid schema, std::string_view name) const {
  return Named<Constraint>(*contents_, database_, schema, name) != nullptr;
}

bool CatalogView::IsTemporary(const Object& object) const {
  const auto* schema =
      object.kind == ObjectKind::kSchema ? object.As<Schema>() : Find<Schema>(object.schema);
  return schema != nullptr && schema->temporary;
}

bool CatalogView::IsVisible(const SearchPath& path, const Object& object) const {
  if (const auto* routine = object.As<Routine>()) {
    for (const Routine* rival : FindRoutines(path, "", object.name)) {
      if (rival->InputTypes() == routine->InputTypes()) return rival->oid == object.oid;
    }
    return false;
  }
  for (const Oid schema : path.schemas) {
    if (schema == object.schema) return true;
    if (contents_->FindByName(database_, object.kind, schema, object.name) != nullptr) return false;
    if (schema == kCatalogSchema && object.kind == ObjectKind::kType &&
        FindBuiltinType(object.name) != nullptr) {
      return false;
    }
  }
  return false;
}

std::string_view CatalogView::SchemaName(const Object& object) const {
  const auto* schema = Find<Schema>(object.schema);
  return schema != nullptr ? schema->name : std::string_view();
}

std::vector<const Object*> CatalogView::List(ObjectKind kind) const {
  std::vector<const Object*> objects;
  const auto collect = [&](const Object& object) {
    if (object.kind == kind) objects.push_back(&object);
  };
  contents_->ForEach(0, collect);
  if (database_ == 0 || IsShared(kind)) return objects;

  if (kind == ObjectKind::kSchema) {
    contents_->ForEachSchema(database_, collect);
  } else {
    contents_->ForEach(database_, collect);
  }
  std::ranges::sort(objects, {}, &Object::oid);
  return objects;
}

std::vector<const Object*> CatalogView::Dependents(Oid oid) const {
  return contents_->Dependents(database_, oid);
}

void CatalogView::ThrowMissing(Oid oid) {
  throw Error(sqlstate::kUndefinedObject, "object with OID {} does not exist", oid);
}

}  // namespace throngdb::inline catalog_layer
