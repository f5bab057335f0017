// Parts of catalog objects, in the forms that system relations show.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "catalog/catalog_view.h"
#include "table/table_store.h"

namespace throngdb::system {

// These give null for an empty list.
Value TextArray(std::span<const std::string> texts, Arena& arena);
Value OidArray(Oid element_type, std::span<const Oid> oids, Arena& arena);
Value ColumnNumbers(std::span<const int> positions, Arena& arena);
Value OptionsArray(const Options& options, Arena& arena);
// Those that apply in one database, or with 0, in all.
Value SettingsArray(std::span<const ScopedSetting> settings, Oid database, Arena& arena);

// An int2vector or an oidvector.
Value Vector(Oid element_type, std::span<const int64_t> numbers, Arena& arena);

// "unknown (OID=n)" if there is no such role.
std::string RoleName(const CatalogView& catalog, Oid role);

// Null for the database's own.
Value TablespaceName(const CatalogView& catalog, Oid tablespace);

// pg_class.relkind.
char RelationLetter(const Table& table);

bool HasTriggers(const Table& table);

// The catalog that lists objects of this kind.
Oid CatalogOf(ObjectKind kind);

// These give zero for anything but a stored table or an index.
FileId FileOf(const Object& relation);
FileSize SizeOf(const TableStore& store, const Object& relation);

// How PostgreSQL lays the type out, which clients read from pg_type and pg_attribute.
struct StorageTraits {
  bool by_value;
  char alignment;
  char storage;
};
StorageTraits TraitsOf(const CatalogView& catalog, const Type& type);

}  // namespace throngdb::system
