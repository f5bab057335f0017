#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/downcast.h"
#include "catalog/object.h"
#include "catalog/routine.h"
#include "catalog/table.h"
#include "catalog/user_type.h"

namespace throngdb::inline catalog_layer {

class CatalogVersion;
class ExtensionSet;

// Schemas to look in, in order, with the implicit ones included.
struct SearchPath {
  std::vector<Oid> schemas;
  std::vector<Oid>
      named;          // Those that the setting names, in its order. New objects go to the first.
  Oid temporary = 0;  // The session's own temporary schema, if it has one.
  bool creates_temporary = false;  // The setting starts with pg_temp.

  Oid role = 0;  // Who needs USAGE on a schema to name what is in it. If 0, nobody does.

  bool operator==(const SearchPath&) const = default;

  // pg_dump and pg_dumpall work under an empty path, and so do the scripts that they write. They
  // take this server for PostgreSQL 15, so newer features reach them in that version's terms.
  bool is_for_dump() const { return named.empty(); }
};

// One version of the catalog, as one database sees it.
//
// Immutable, so any worker may read it. Pointers that it returns live as long as any copy of it.
// Copying one writes a shared reference count: keep a copy in a plan, not in each execution.
// Find returns null for what does not exist; Get throws what PostgreSQL would.
class CatalogView final : public TypeResolver {
 public:
  CatalogView() = default;
  CatalogView(std::shared_ptr<const CatalogVersion> contents, Oid database);

  // Views with equal versions have equal contents. Uncommitted DDL has versions of its own.
  uint64_t version() const { return version_; }
  Oid database() const { return database_; }
  const CatalogVersion& contents() const { return *contents_; }
  // Those that could be created.
  const ExtensionSet& extensions() const;

  const Object* FindObject(Oid oid) const;
  template <typename T>
  const T* Find(Oid oid) const {
    const Object* object = FindObject(oid);
    return object != nullptr ? object->As<T>() : nullptr;
  }
  template <typename T>
  const T& Get(Oid oid) const {
    const T* object = Find<T>(oid);
    if (object == nullptr) ThrowMissing(oid);
    return *object;
  }

  const Type* FindUserType(Oid type) const override;
  Oid PublicType(Oid type) const override;
  bool HasExtension(std::string_view name) const override { return FindExtension(name) != nullptr; }
  Oid database_collation() const override { return collation_; }
  bool keeps_first_text_hash() const override;

  const Database* FindDatabase(std::string_view name) const;
  const Role* FindRole(std::string_view name) const;
  const Tablespace* FindTablespace(std::string_view name) const;
  const Schema* FindSchema(std::string_view name) const;
  const Object* FindRelation(Oid schema, std::string_view name) const;  // A Table or an Index.
  const UserType* FindType(Oid schema, std::string_view name) const;

  // `names` are the items of search_path. Those that do not exist, or that the role may not use,
  // are skipped.
  SearchPath MakeSearchPath(std::span<const std::string> names, Oid role,
                            Oid temporary_schema) const;

  // Knows the alias pg_temp. Throws 42501 if the path's role may not use the schema.
  const Schema* FindSchema(const SearchPath& path, std::string_view name) const;
  const Schema& GetSchema(const SearchPath& path, std::string_view name) const;

  // An empty `schema` searches the path. Built-in types are not here: they come first when
  // pg_catalog does.
  const Object* FindRelation(const SearchPath& path, std::string_view schema,
                             std::string_view name) const;
  const Object& GetRelation(const SearchPath& path, std::string_view schema,
                            std::string_view name) const;
  const UserType* FindType(const SearchPath& path, std::string_view schema,
                           std::string_view name) const;

  // Those of every schema of the path, in its order, or only those of `schema`.
  std::vector<const Routine*> FindRoutines(const SearchPath& path, std::string_view schema,
                                           std::string_view name) const;
  const Extension* FindExtension(std::string_view name) const;
  // The schema of an extension, if the bare names of its members would not find them. Else null.
  const Schema* SchemaToName(const SearchPath& path, std::string_view extension) const;
  const OperatorClass& GetOperatorClass(const IndexMethod& method, std::string_view name) const;
  bool HasConstraintNamed(Oid schema, std::string_view name) const;

  // Whether it is, or lives in, some session's temporary schema.
  bool IsTemporary(const Object& object) const;

  // Whether the bare name of a relation, type or routine finds it.
  bool IsVisible(const SearchPath& path, const Object& object) const;

  // Empty for an object that lives in no schema.
  std::string_view SchemaName(const Object& object) const;

  // Every object of one kind, shared ones included, in oid order.
  std::vector<const Object*> List(ObjectKind kind) const;
  template <typename T>
  std::vector<const T*> List() const {
    std::vector<const T*> objects;
    for (const Object* object : List(T::kKind)) objects.push_back(DowncastOrNull<T>(object));
    return objects;
  }

  // The objects whose Dependencies() name this one, in oid order.
  std::vector<const Object*> Dependents(Oid oid) const;

 private:
  [[noreturn]] static void ThrowMissing(Oid oid);

  std::shared_ptr<const CatalogVersion> contents_;
  uint64_t version_ = 0;
  Oid database_ = 0;
  Oid collation_ = oid::kCCollation;
};

}  // namespace throngdb::inline catalog_layer
