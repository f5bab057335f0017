#include "commands/objects/names.h"

#include <fmt/format.h>

#include "commands/objects/lookup.h"

namespace throngdb::ddl {
namespace {

// The longer of the two parts loses bytes until the whole fits.
std::string Compose(std::string_view table, std::span<const std::string> columns,
                    std::string_view label, int number) {
  const std::string middle = fmt::to_string(fmt::join(columns, "_"));
  const std::string suffix =
      number == 0 ? fmt::format("_{}", label) : fmt::format("_{}{}", label, number);
  const size_t room = kMaxNameBytes - suffix.size() - (middle.empty() ? 0 : 1);
  size_t table_bytes = table.size();
  size_t middle_bytes = middle.size();
  while (table_bytes + middle_bytes > room) {
    --(table_bytes > middle_bytes ? table_bytes : middle_bytes);
  }
  return fmt::format("{}{}{}{}", Clip(table, table_bytes), middle.empty() ? "" : "_",
                     Clip(middle, middle_bytes), suffix);
}

}  // namespace

bool ClaimRelationName(CommandContext& session, Oid schema, std::string_view name,
                       bool if_not_exists) {
  if (session.catalog_session().ClaimName(ObjectKind::kTable, schema, name) == nullptr) return true;
  SkipOrThrow(session, if_not_exists,
              Error(sqlstate::kDuplicateTable, "relation \"{}\" already exists", name));
  return false;
}

bool ClaimGlobalName(CommandContext& session, ObjectKind kind, std::string_view name,
                     bool if_not_exists) {
  if (kind == ObjectKind::kRole && (name.starts_with("pg_") || name == "public")) {
    throw Error(sqlstate::kReservedName, "role name \"{}\" is reserved", name);
  }
  if (kind != ObjectKind::kDatabase && kind != ObjectKind::kExtension && name.starts_with("pg_")) {
    const char* what = kind == ObjectKind::kSchema ? "schema" : "tablespace";
    throw Error(sqlstate::kReservedName, "unacceptable {} name \"{}\"", what, name)
        .Detail(fmt::format("The prefix \"pg_\" is reserved for system {}s.", what));
  }
  const Object* holder = session.catalog_session().ClaimName(kind, 0, name);
  if (holder == nullptr) return true;
  SqlState state = sqlstate::kDuplicateObject;
  if (kind == ObjectKind::kDatabase) state = sqlstate::kDuplicateDatabase;
  if (kind == ObjectKind::kSchema) state = sqlstate::kDuplicateSchema;
  SkipOrThrow(session, if_not_exists,
              Error(state, "{} \"{}\" already exists", KindName(*holder), name));
  return false;
}

void ClaimTypeName(CommandContext& session, Oid schema, std::string_view name) {
  CatalogSession& catalog = session.catalog_session();
  const Object* holder = catalog.ClaimName(ObjectKind::kType, schema, name);
  if (holder == nullptr) return;
  if (holder->As<UserType>()->type_kind != UserTypeKind::kArray) {
    throw Error(sqlstate::kDuplicateObject, "type \"{}\" already exists", name);
  }
  const std::string aside = ChooseArrayTypeName(session, schema, name);
  catalog.Alter<UserType>(holder->oid, [&](UserType& array) { array.name = aside; });
  ClaimTypeName(session, schema, name);
}

std::string ChooseRelationName(CommandContext& session, Oid schema, std::string_view table,
                               std::span<const std::string> columns, std::string_view label,
                               bool for_constraint) {
  for (int number = 0;; ++number) {
    std::string name = Compose(table, columns, label, number);
    if (for_constraint && session.catalog().HasConstraintNamed(schema, name)) continue;
    if (session.catalog_session().ClaimName(ObjectKind::kTable, schema, name) == nullptr) {
      return name;
    }
  }
}

std::string ChooseConstraintName(CommandContext& session, Oid schema, std::string_view table,
                                 std::span<const std::string> columns, std::string_view label) {
  for (int number = 0;; ++number) {
    std::string name = Compose(table, columns, label, number);
    if (!session.catalog().HasConstraintNamed(schema, name)) return name;
  }
}

std::string ChooseArrayTypeName(CommandContext& session, Oid schema, std::string_view element) {
  for (size_t underscores = 1; underscores < kMaxNameBytes; ++underscores) {
    std::string name(underscores, '_');
    name += Clip(element, kMaxNameBytes - underscores);
    if (name != element &&
        session.catalog_session().ClaimName(ObjectKind::kType, schema, name) == nullptr) {
      return name;
    }
  }
  throw Error(sqlstate::kDuplicateObject, "could not form array type name for type \"{}\"",
              element);
}

std::string_view Clip(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<uint8_t>(text[bytes]) & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

}  // namespace throngdb::ddl
