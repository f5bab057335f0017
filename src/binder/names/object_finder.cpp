#include "binder/names/object_finder.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "binder/names/position.h"
#include "types/collations/collation.h"
#include "types/core/registry.h"
#include "types/core/unsupported.h"

namespace throngdb::binder {
namespace {

std::string Spell(const ast::QualifiedName& name) {
  return name.schema.empty() ? std::string(name.name)
                             : fmt::format("{}.{}", name.schema, name.name);
}

}  // namespace

void ObjectFinder::CheckDatabase(const ast::QualifiedName& name) {
  const CatalogView& catalog = work_.catalog();
  if (name.database.empty() || name.database == catalog.Get<Database>(catalog.database()).name) {
    return;
  }
  throw Error(sqlstate::kFeatureNotSupported,
              R"(cross-database references are not implemented: "{}.{}.{}")", name.database,
              name.schema, name.name)
      .At(name.offset);
}

const Type* ObjectFinder::FindType(const ast::QualifiedName& name) {
  CheckDatabase(name);
  const Type* builtin = FindBuiltinType(name.name);
  if (name.schema == "pg_catalog" && builtin != nullptr) return builtin;
  if (!name.schema.empty()) {
    WithPosition(name.offset,
                 [&] { work_.catalog().GetSchema(origin_.search_path(), name.schema); });
    builtin = nullptr;
  }
  const UserType* created = work_.catalog().FindType(origin_.search_path(), name.schema, name.name);
  if (created == nullptr) return builtin;
  const std::vector<Oid>& path = origin_.search_path().schemas;
  if (builtin != nullptr &&
      std::ranges::find(path, kCatalogSchema) < std::ranges::find(path, created->schema)) {
    return builtin;
  }
  return &work_.TypeOf(created->oid);
}

SlotType ObjectFinder::ResolveType(const ast::TypeName& name) {
  const Type* type = FindType(name.name);
  const bool is_array = name.array_dimensions > 0;
  if (type == nullptr) RefuseUnsupportedType(name.name.name);
  if (type == nullptr || (is_array && type->array == oid::kNone)) {
    throw Error(sqlstate::kUndefinedObject, R"(type "{}{}" does not exist)", Spell(name.name),
                is_array ? "[]" : "")
        .At(name.name.offset);
  }
  int32_t typmod = kNoTypmod;
  if (!name.modifiers.empty()) {
    typmod = WithPosition(name.name.offset, [&] { return type->EncodeTypmod(name.modifiers); });
  }
  const Oid resolved = is_array ? type->array : type->oid;
  references_.Refer(resolved);
  return {resolved, typmod, type->collation};
}

Oid ObjectFinder::ResolveCollationName(const ast::QualifiedName& name) {
  CheckDatabase(name);
  if (name.schema.empty() || name.schema == "pg_catalog") {
    if (const Collation* collation = FindCollation(name.name)) return collation->oid;
  } else {
    WithPosition(name.offset,
                 [&] { work_.catalog().GetSchema(origin_.search_path(), name.schema); });
  }
  throw Error(sqlstate::kUndefinedObject, R"(collation "{}" for encoding "UTF8" does not exist)",
              Spell(name))
      .At(name.offset);
}

Oid ObjectFinder::CollationForType(Oid type, const ast::QualifiedName& name) {
  const Oid collation = ResolveCollationName(name);
  if (work_.TypeOf(type).collation != oid::kNone) return collation;
  throw Error(sqlstate::kDatatypeMismatch, "collations are not supported by type {}",
              work_.NameOf(type))
      .At(name.offset);
}

std::string_view ObjectFinder::OperatorSymbol(const ast::QualifiedName& name) {
  if (name.schema.empty() || name.schema == "pg_catalog") return name.name;
  const Oid schema = work_.catalog().GetSchema(origin_.search_path(), name.schema).oid;
  // An extension's operators are built in, but dumps name them by its schema.
  for (const Function* known : work_.context().registry->Find(name.name)) {
    const Extension* extension =
        known->extension.empty() ? nullptr : work_.catalog().FindExtension(known->extension);
    if (extension != nullptr && extension->home == schema) return name.name;
  }
  throw Error(sqlstate::kUndefinedFunction, "operator does not exist: {}.{}", name.schema,
              name.name)
      .At(name.offset);
}

const Table& ObjectFinder::OpenTable(const ast::QualifiedName& name, PlanLockMode mode) {
  CheckDatabase(name);
  const CatalogView& catalog = work_.catalog();
  const Object* relation = nullptr;
  if (name.schema.empty() || catalog.FindSchema(origin_.search_path(), name.schema) != nullptr) {
    relation = catalog.FindRelation(origin_.search_path(), name.schema, name.name);
  }
  if (relation == nullptr) {
    RefuseUnsupportedRelation(name.schema, name.name);
    throw Error(sqlstate::kUndefinedTable, R"(relation "{}{}{}" does not exist)", name.schema,
                name.schema.empty() ? "" : ".", name.name)
        .At(name.offset);
  }
  const Table* table = relation->As<Table>();
  if (table == nullptr || table->relation_kind == RelationKind::kCompositeType) {
    throw Error(sqlstate::kWrongObjectType, R"("{}" is {})", name.name,
                table == nullptr ? "an index" : "a composite type")
        .At(name.offset);
  }
  locks_.Lock(*table, mode);
  references_.Refer(table->oid);
  demands_.DemandUsage(*table, name);
  return *table;
}

}  // namespace throngdb::binder
