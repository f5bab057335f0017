// Who may do what.
#pragma once

#include "base/error.h"
#include "catalog/catalog_view.h"
#include "catalog/object.h"

namespace throngdb::inline catalog_layer {

namespace privilege {
inline constexpr uint32_t kInsert = PrivilegeMask("a");
inline constexpr uint32_t kSelect = PrivilegeMask("r");
inline constexpr uint32_t kUpdate = PrivilegeMask("w");
inline constexpr uint32_t kDelete = PrivilegeMask("d");
inline constexpr uint32_t kTruncate = PrivilegeMask("D");
inline constexpr uint32_t kReferences = PrivilegeMask("x");
inline constexpr uint32_t kTrigger = PrivilegeMask("t");
inline constexpr uint32_t kExecute = PrivilegeMask("X");
inline constexpr uint32_t kUsage = PrivilegeMask("U");
inline constexpr uint32_t kCreate = PrivilegeMask("C");
inline constexpr uint32_t kTemporary = PrivilegeMask("T");
inline constexpr uint32_t kConnect = PrivilegeMask("c");
inline constexpr uint32_t kMaintain = PrivilegeMask("m");
}  // namespace privilege

// Roles that every server has, whose members gain a power.
inline constexpr Oid kMonitorRole = 3373;
inline constexpr Oid kReadAllSettingsRole = 3374;
inline constexpr Oid kReadAllStatisticsRole = 3375;
inline constexpr Oid kSignalBackendRole = 4200;
inline constexpr Oid kCheckpointRole = 4544;
inline constexpr Oid kReadServerFilesRole = 4569;
inline constexpr Oid kWriteServerFilesRole = 4570;
inline constexpr Oid kReadAllDataRole = 6181;
inline constexpr Oid kWriteAllDataRole = 6182;
inline constexpr Oid kMaintainRole = 6337;

// What one role may do, by one version of the catalog. A role that has been dropped has only what
// everyone has.
class Access {
 public:
  Access(const CatalogView& catalog, Oid role);

  Oid role() const { return role_; }
  bool superuser() const { return superuser_; }
  bool creates_roles() const { return creates_roles_; }
  bool creates_databases() const { return creates_databases_; }
  // Itself first, then those whose privileges it inherits.
  const std::vector<Oid>& roles() const { return roles_; }
  bool HasPowersOf(Oid role) const;

  uint32_t Held(const Object& object) const;
  // On the column or on its whole table.
  uint32_t Held(const Table& table, int column) const;
  uint32_t HeldOnAnyColumn(const Table& table) const;
  uint32_t Grantable(const Object& object) const;
  bool IsUnderRowSecurity(const Table& table) const;
  // What the list gives this role, whatever its attributes.
  uint32_t GivenBy(const Acl& acl, uint32_t AclItem::* field = &AclItem::privileges) const;

  // These throw 42501. Any one of `privileges` is enough.
  void Require(const Object& object, uint32_t privileges) const;
  void RequireOwner(const Object& object) const;
  void RequireSuperuser(std::string_view action) const;

  // Throws 0A000.
  void RefuseRowSecurity(const Table& table) const;

 private:
  uint32_t HeldOnAllData(const Object& object) const;

  Oid role_;
  bool superuser_ = false;
  bool creates_roles_ = false;
  bool creates_databases_ = false;
  bool bypasses_row_security_ = false;
  std::vector<Oid> roles_;
};

Error PermissionDenied(const Object& object);

// Which memberships count: all, those that pass privileges on, or those that allow SET ROLE.
enum class Through : uint8_t { kAny, kInherit, kSet };

// A role and those that it is a member of.
std::vector<Oid> RolesOf(const CatalogView& catalog, Oid role, Through through);
// These hold for every superuser.
bool MayBecome(const CatalogView& catalog, Oid member, Oid role);
bool IsMemberOf(const CatalogView& catalog, Oid member, Oid role);
bool IsAdminOf(const CatalogView& catalog, Oid member, Oid role);

// The letter by which acldefault knows the object's kind.
char AclLetterOf(const Object& object);
// These throw 22023 for an unknown letter.
// As in PostgreSQL 15, ALL does not give MAINTAIN, and an owner has it without an item saying so.
uint32_t AllPrivileges(char letter);
uint32_t PossiblePrivileges(char letter);
std::vector<AclItem> BuiltinAcl(char letter, Oid owner);
// The object's list, with the defaults of its kind filled in.
std::vector<AclItem> EffectiveAcl(const Object& object);
// The list of a new object, by ALTER DEFAULT PRIVILEGES.
Acl InitialAcl(const CatalogView& catalog, const Object& object);
// Adds the item if there is none.
AclItem& ItemFor(std::vector<AclItem>& acl, Oid grantee, Oid grantor);
// Puts the list in order of grantee, so that two can be compared.
std::vector<AclItem> Sorted(std::vector<AclItem> acl);

}  // namespace throngdb::inline catalog_layer
