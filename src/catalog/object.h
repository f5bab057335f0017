// What every catalog object has, and the objects that only have a name and a few settings.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/ids.h"
#include "types/collations/locale.h"

namespace throngdb::inline catalog_layer {

inline constexpr Oid kPublicRole = 0;  // As a grantee: everyone.
inline constexpr Oid kTemplate1Database = 1;
inline constexpr Oid kTemplate0Database = 4;
inline constexpr Oid kPostgresDatabase = 5;
inline constexpr Oid kBootstrapRole = 10;
inline constexpr Oid kCatalogSchema = 11;
inline constexpr Oid kDefaultTablespace = 1663;
inline constexpr Oid kGlobalTablespace = 1664;
inline constexpr Oid kPublicSchema = 2200;
inline constexpr Oid kDatabaseOwnerRole = 6171;
inline constexpr Oid kInformationSchema = 13000;
inline constexpr Oid kFirstUserOid = 16384;

inline constexpr size_t kMaxNameBytes = 63;

// The numbers are stored.
enum class ObjectKind : uint8_t {
  kDatabase = 1,
  kRole = 2,
  kTablespace = 3,
  kSchema = 4,
  kTable = 5,  // Anything with columns: see RelationKind.
  kIndex = 6,
  kConstraint = 7,
  kType = 8,
  kDefaultPrivileges = 9,
  kRoutine = 10,
  kTrigger = 11,
  kExtension = 12,
};

// Whether objects of this kind belong to no database.
constexpr bool IsShared(ObjectKind kind) { return kind <= ObjectKind::kTablespace; }

// An object of the same database, or one of its columns.
struct ObjectRef {
  Oid oid = 0;
  int16_t attnum = 0;  // A column's position plus one, or 0 for the whole object.

  auto operator<=>(const ObjectRef&) const = default;
};

inline ObjectRef ColumnRef(Oid table, int position) {
  return {table, static_cast<int16_t>(position + 1)};
}

// The letters are pg_depend's.
enum class DependencyKind : char {
  kNormal = 'n',     // Dropping the referenced object needs CASCADE.
  kAutomatic = 'a',  // It silently goes with the referenced object.
  kInternal = 'i',   // It is part of the referenced object, and cannot be dropped alone.
  kExtension = 'e',  // Likewise, of an extension.
  kPartition = 'P',  // Likewise: it is a partition's copy of the referenced object.
};

struct Dependency {
  ObjectRef on;
  DependencyKind kind = DependencyKind::kNormal;
  int16_t attnum = 0;         // The dependent column, or 0 for the whole object.
  bool from_default = false;  // Only that column's default depends, not the column.
};

// An expression or a query with every name resolved: objects by oid, and columns by number. No
// later rename, column or overload changes what it means.
struct StoredSql {
  std::string tree;  // See stored_tree.h.
  // The table whose row an expression reads, and where the columns are that the tree numbers from
  // 0. So a copy for another table has the same tree.
  Oid table = 0;
  std::vector<int> columns;
  bool reads_whole_row = false;
  std::vector<ObjectRef> references;
  // What format 1 has instead of a tree, until the upgrade: every name outside pg_catalog is
  // qualified.
  std::string text;

  bool empty() const { return tree.empty() && text.empty(); }
};

// Bit i of a privilege mask is the privilege that letter i stands for in an aclitem.
inline constexpr char kPrivilegeLetters[] = "arwdDxtXUCTcm";

constexpr uint32_t PrivilegeMask(std::string_view letters) {
  uint32_t mask = 0;
  for (const char letter : letters) mask |= 1U << std::string_view(kPrivilegeLetters).find(letter);
  return mask;
}

struct AclItem {
  Oid grantee = 0;
  Oid grantor = 0;
  uint32_t privileges = 0;
  uint32_t grantable = 0;

  auto operator<=>(const AclItem&) const = default;
};

// No value stands for the defaults of the object's kind.
using Acl = std::optional<std::vector<AclItem>>;

// Name and value pairs: storage parameters, or settings.
using Options = std::vector<std::pair<std::string, std::string>>;

// Immutable once it is in a catalog version. A change is a new object with the same oid.
struct Object {
  explicit Object(ObjectKind object_kind) : kind(object_kind) {}
  Object(const Object&) = default;
  Object& operator=(const Object&) = default;
  virtual ~Object();

  // What this object needs, as its fields imply. Owners and grantees are not included.
  virtual std::vector<Dependency> Dependencies() const;

  std::shared_ptr<Object> Copy() const;

  template <typename T>
  const T* As() const {
    return kind == T::kKind ? static_cast<const T*>(this) : nullptr;
  }

  ObjectKind kind;
  Oid oid = 0;
  Oid database = 0;  // 0 if every database sees it.
  Oid schema = 0;    // 0 for databases, roles, tablespaces and schemas.
  std::string name;
  Oid owner = 0;
  Acl acl;
  std::string comment;
};

using ObjectPtr = std::shared_ptr<const Object>;

// What ALTER DATABASE SET and ALTER ROLE SET gave. A session applies them when it starts.
struct ScopedSetting {
  Oid database = 0;  // In a role's list: the one database where it applies, or 0 for all.
  std::string name;
  std::string value;
};

struct Database : Object {
  static constexpr ObjectKind kKind = ObjectKind::kDatabase;
  Database() : Object(kKind) {}

  bool is_template = false;
  bool allows_connections = true;
  int32_t connection_limit = -1;
  Oid tablespace = kDefaultTablespace;
  Locale locale;
  // The TextRulesVersion that the keys of its indexes were made with. Empty in format 1.
  std::string text_rules;
  bool has_postgres_text_hash = false;  // See TypeResolver::keeps_first_text_hash.
  std::vector<ScopedSetting> settings;

  Oid collation = 0;  // Not stored: what its locale comes to.
};

struct Membership {
  Oid role = 0;
  Oid grantor = 0;
  bool admin = false;
  std::optional<bool> inherit;  // If it was not written, the member's own attribute decides.
  bool set = true;              // The member may SET ROLE to it.
};

struct Role : Object {
  static constexpr ObjectKind kKind = ObjectKind::kRole;
  Role() : Object(kKind) {}

  bool superuser = false;
  bool inherit = true;
  bool create_role = false;
  bool create_database = false;
  bool login = false;
  bool replication = false;
  bool bypass_row_security = false;
  int32_t connection_limit = -1;
  std::string password_verifier;       // In pg_authid's form. Empty if there is no password.
  std::optional<int64_t> valid_until;  // A timestamptz.
  std::vector<Membership> member_of;
  std::vector<ScopedSetting> settings;
};

struct Tablespace : Object {
  static constexpr ObjectKind kKind = ObjectKind::kTablespace;
  Tablespace() : Object(kKind) {}

  std::string location;  // Empty for the built-in ones.
  Options options;
};

struct Schema : Object {
  static constexpr ObjectKind kKind = ObjectKind::kSchema;
  Schema() : Object(kKind) {}

  bool temporary = false;  // One session's pg_temp_N.
};

// The privileges that its owner's new objects of one kind start with. With a schema, it adds to
// them there.
struct DefaultPrivileges : Object {
  static constexpr ObjectKind kKind = ObjectKind::kDefaultPrivileges;
  DefaultPrivileges() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  static std::string NameFor(Oid role, char letter) { return std::to_string(role) + letter; }

  char letter = 'r';  // As pg_default_acl.defaclobjtype.
};

// Its name is unique in its database, so `schema` is 0.
struct Extension : Object {
  static constexpr ObjectKind kKind = ObjectKind::kExtension;
  Extension() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  Oid home = 0;  // The schema of its members.
  std::string version;
};

// "table", "index", "schema" and so on, as messages say it.
std::string_view KindName(const Object& object);

}  // namespace throngdb::inline catalog_layer
