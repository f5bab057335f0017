// Statements that change the catalog.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "parser/ast_expression.h"
#include "parser/ast_node.h"
#include "parser/ast_query.h"

namespace throngdb::ast {

struct Set;

enum class ObjectType : uint8_t {
  kTable,
  kIndex,
  kView,
  kMaterializedView,
  kSequence,
  kType,
  kDomain,
  kCollation,
  kSchema,
  kDatabase,
  kTablespace,
  kRole,
  kExtension,
  kFunction,
  kProcedure,
  kAggregate,
  kRoutine,  // Any of those.

  // Members of another object.
  kColumn,
  kAttribute,  // Of a composite type.
  kTableConstraint,
  kDomainConstraint,
  kTrigger,
};

// An object, or a member of one: then `name` is the table, type or domain that has it.
struct ObjectName {
  ObjectType type = ObjectType::kTable;
  QualifiedName name;
  std::string_view member;
};

constexpr bool IsRoutineType(ObjectType type) {
  return type >= ObjectType::kFunction && type <= ObjectType::kRoutine;
}

struct RoleName {
  enum class Type : uint8_t { kNamed, kCurrentUser, kSessionUser, kPublic };

  Type type = Type::kNamed;
  std::string_view name;
};

enum class Persistence : uint8_t { kPermanent, kUnlogged, kTemporary };
enum class OnCommit : uint8_t { kDefault, kPreserveRows, kDeleteRows, kDrop };

// What was not written is empty. NO MINVALUE and NO MAXVALUE set only their flags.
struct SequenceOptions {
  const TypeName* type = nullptr;
  std::optional<int64_t> increment;
  std::optional<int64_t> min;
  std::optional<int64_t> max;
  std::optional<int64_t> start;
  std::optional<int64_t> cache;
  std::optional<int64_t> restart_with;
  std::optional<bool> cycle;
  bool no_min = false;
  bool no_max = false;
  bool restart = false;                  // With or without a value.
  const ObjectName* owned_by = nullptr;  // A column.
  bool owned_by_none = false;
  QualifiedName sequence_name;  // SEQUENCE NAME, of an identity column.
};

struct Identity {
  bool always = false;
  SequenceOptions options;
};

enum class ReferentialAction : uint8_t { kNoAction, kRestrict, kCascade, kSetNull, kSetDefault };

// A constraint written on a column arrives as if written on the table: `columns` names the column.
struct Constraint {
  // kNotNull is `NOT NULL column`, on a table or in ALTER TABLE ... ADD. On a column it sets the
  // fields of ColumnDefinition instead.
  enum class Type : uint8_t { kCheck, kPrimaryKey, kUnique, kForeignKey, kNotNull };

  Type type = Type::kCheck;
  std::string_view name;
  Names columns;  // Empty for kCheck.
  bool deferrable = false;
  bool initially_deferred = false;
  bool not_valid = false;
  bool enforced = true;  // Only kCheck and kForeignKey can be NOT ENFORCED.
  int offset = -1;

  const Expr* check = nullptr;
  bool no_inherit = false;  // kCheck and kNotNull.

  // kPrimaryKey and kUnique.
  Names include;
  bool nulls_not_distinct = false;
  List<Option> index_options;
  std::string_view index_tablespace;
  std::string_view using_index;

  // kForeignKey.
  QualifiedName referenced_table;
  Names referenced_columns;
  bool match_full = false;
  ReferentialAction on_update = ReferentialAction::kNoAction;
  ReferentialAction on_delete = ReferentialAction::kNoAction;
  Names on_delete_columns;  // ON DELETE SET NULL (columns).
};

// Clauses that repeat or contradict each other have been refused. `serial` is still a type name.
struct ColumnDefinition {
  std::string_view name;
  TypeName type;
  QualifiedName collation;
  std::optional<bool> not_null;    // False if NULL was written.
  std::string_view not_null_name;  // CONSTRAINT name NOT NULL.
  bool not_null_no_inherit = false;
  std::string_view storage;  // STORAGE, in lower case; may be "default".
  const Expr* default_value = nullptr;
  const Expr* generated = nullptr;
  bool is_virtual = false;  // `generated`, unless STORED was written.
  const Identity* identity = nullptr;
  List<Constraint> constraints;
  int offset = -1;
};

struct LikeClause {
  QualifiedName table;
  bool comments = false;
  bool constraints = false;
  bool defaults = false;
  bool generated = false;
  bool identity = false;
  bool indexes = false;
  bool storage = false;
};

// Exactly one is set.
struct TableElement {
  const ColumnDefinition* column = nullptr;
  const Constraint* constraint = nullptr;
  const LikeClause* like = nullptr;
};

// What CREATE TABLE and CREATE TABLE AS share.
struct NewTable {
  QualifiedName name;
  Persistence persistence = Persistence::kPermanent;
  OnCommit on_commit = OnCommit::kDefault;
  List<Option> options;
  std::string_view tablespace;
  bool if_not_exists = false;
};

struct PartitionKey {
  std::string_view strategy;
  List<IndexElement> parts;
};

struct PartitionBound {
  char strategy = 0;  // As in pg_partitioned_table; 0 for DEFAULT.
  Exprs values;       // IN or FROM. MINVALUE and MAXVALUE are column references.
  Exprs upper;
  int32_t modulus = 0;
  int32_t remainder = 0;
  int offset = -1;
};

struct CreateTable : StatementOf<StatementKind::kCreateTable> {
  NewTable table;
  List<TableElement> elements;
  const PartitionKey* partition_key = nullptr;
  // PARTITION OF. Its columns then have no types.
  QualifiedName parent;
  const PartitionBound* bound = nullptr;
};

struct CreateTableAs : StatementOf<StatementKind::kCreateTableAs> {
  NewTable table;
  Names columns;
  const Select* query = nullptr;
  bool with_data = true;
  bool materialized = false;
};

struct Refresh : StatementOf<StatementKind::kRefresh> {
  QualifiedName name;
  bool with_data = true;
  bool concurrently = false;
};

struct CreateIndex : StatementOf<StatementKind::kCreateIndex> {
  std::string_view name;
  QualifiedName table;
  std::string_view method;  // "btree" unless written.
  List<IndexElement> keys;
  Names include;
  const Expr* where = nullptr;
  List<Option> options;
  std::string_view tablespace;
  bool unique = false;
  bool nulls_not_distinct = false;
  bool concurrently = false;
  bool if_not_exists = false;
};

struct CreateView : StatementOf<StatementKind::kCreateView> {
  enum class CheckOption : uint8_t { kNone, kLocal, kCascaded };

  QualifiedName name;
  Names columns;
  const Select* query = nullptr;
  List<Option> options;
  CheckOption check_option = CheckOption::kNone;
  bool temporary = false;
  bool or_replace = false;
};

struct CreateSequence : StatementOf<StatementKind::kCreateSequence> {
  QualifiedName name;
  Persistence persistence = Persistence::kPermanent;
  SequenceOptions options;
  bool if_not_exists = false;
};

struct CreateSchema : StatementOf<StatementKind::kCreateSchema> {
  std::string_view name;  // If empty, the owner's.
  std::optional<RoleName> owner;
  List<const Statement*> elements;
  bool if_not_exists = false;
};

struct CreateDatabase : StatementOf<StatementKind::kCreateDatabase> {
  std::string_view name;
  List<Option> options;  // CONNECTION LIMIT is "connection_limit". DEFAULT has no value.
};

struct CreateTablespace : StatementOf<StatementKind::kCreateTablespace> {
  std::string_view name;
  std::optional<RoleName> owner;
  std::string_view location;
  List<Option> options;
};

struct CreateEnum : StatementOf<StatementKind::kCreateEnum> {
  QualifiedName name;
  Names labels;
};

struct CreateComposite : StatementOf<StatementKind::kCreateComposite> {
  QualifiedName name;
  List<TypedColumn> attributes;
};

struct CreateDomain : StatementOf<StatementKind::kCreateDomain> {
  QualifiedName name;
  TypeName base;
  QualifiedName collation;
  bool not_null = false;
  const Expr* default_value = nullptr;
  List<Constraint> checks;  // Also a NOT NULL that has a name.
};

struct CreateCollation : StatementOf<StatementKind::kCreateCollation> {
  QualifiedName name;
  QualifiedName from;
  List<Option> options;
  bool if_not_exists = false;
};

struct CreateExtension : StatementOf<StatementKind::kCreateExtension> {
  std::string_view name;
  List<Option> options;  // "schema", "new_version" and "cascade".
  bool if_not_exists = false;
};

struct RoleOptions {
  std::optional<bool> superuser;
  std::optional<bool> inherit;
  std::optional<bool> create_role;
  std::optional<bool> create_database;
  std::optional<bool> login;
  std::optional<bool> replication;
  std::optional<bool> bypass_row_security;
  std::optional<int32_t> connection_limit;
  std::optional<std::string_view> password;
  bool password_is_null = false;  // It is then empty.
  std::optional<std::string_view> valid_until;
};

struct CreateRole : StatementOf<StatementKind::kCreateRole> {
  std::string_view name;
  RoleOptions options;  // CREATE USER sets `login` unless NOLOGIN was written.
  List<RoleName> member_of;
  List<RoleName> members;
  List<RoleName> admins;
};

struct AlterAction {
  // Each comment names the fields that the action uses. `name` is a column unless it says so.
  enum class Type : uint8_t {
    kAddColumn,           // column, if_exists (for IF NOT EXISTS)
    kDropColumn,          // name, if_exists, cascade
    kSetType,             // name, column (its type and collation), expr (USING)
    kSetDefault,          // name, expr
    kDropDefault,         // name
    kSetNotNull,          // name
    kDropNotNull,         // name
    kSetExpression,       // name, expr
    kDropExpression,      // name, if_exists
    kAddIdentity,         // name, identity
    kSetIdentity,         // name, identity (its options), always
    kDropIdentity,        // name, if_exists
    kSetStatistics,       // name, statistics_target (-1 for DEFAULT)
    kSetStorage,          // name, storage (may be "default")
    kSetColumnOptions,    // name, options
    kResetColumnOptions,  // name, options
    kAddConstraint,       // constraint
    kAlterConstraint,     // constraint (its name and timing), sets_timing, enforced, inherit
    kValidateConstraint,  // name of a constraint
    kDropConstraint,      // name of a constraint, if_exists, cascade
    kSetOwner,            // owner
    kSetTablespace,       // name of a tablespace
    kSetReplicaIdentity,  // replica_identity, name of an index
    kSetClusterIndex,     // name of an index, or none
    kSetLogged,
    kSetUnlogged,
    kSetOptions,    // options
    kResetOptions,  // options
    kEnableRowSecurity,
    kDisableRowSecurity,
    kForceRowSecurity,
    kUnforceRowSecurity,
    kEnableAllTriggers,
    kDisableAllTriggers,
    kEnableUserTriggers,
    kDisableUserTriggers,
    kSetTriggerState,  // name of a trigger, trigger_state
    kAttachPartition,  // partition, and unless it is an index, bound
    kDetachPartition,  // partition, concurrently

  };

  Type type = Type::kAddColumn;
  std::string_view name;
  const ColumnDefinition* column = nullptr;
  const Constraint* constraint = nullptr;
  const Expr* expr = nullptr;
  const Identity* identity = nullptr;
  std::optional<bool> always;
  bool sets_timing = true;  // [NOT] DEFERRABLE or INITIALLY was written, or nothing was.
  std::optional<bool> enforced;
  std::optional<bool> inherit;
  List<Option> options;
  RoleName owner;
  std::string_view storage;
  int32_t statistics_target = -1;
  char replica_identity = 0;  // As in pg_class.
  char trigger_state = 0;     // As in pg_trigger.
  QualifiedName partition;
  const PartitionBound* bound = nullptr;
  bool concurrently = false;
  bool if_exists = false;
  bool cascade = false;
};

// Also ALTER INDEX, VIEW and SEQUENCE, and ALTER TYPE on attributes, as `object_type` tells.
struct AlterTable : StatementOf<StatementKind::kAlterTable> {
  ObjectType object_type = ObjectType::kTable;
  QualifiedName name;
  List<AlterAction> actions;
  bool if_exists = false;
};

struct AlterSequence : StatementOf<StatementKind::kAlterSequence> {
  QualifiedName name;
  SequenceOptions options;
  bool if_exists = false;
};

// ADD VALUE, or with `old_label`, RENAME VALUE.
struct AlterEnum : StatementOf<StatementKind::kAlterEnum> {
  QualifiedName name;
  std::string_view label;
  std::optional<std::string_view> old_label;
  std::optional<std::string_view> neighbor;
  bool after = true;
  bool if_not_exists = false;
};

// The action sets or drops the default or NOT NULL, or adds, validates or drops a check.
struct AlterDomain : StatementOf<StatementKind::kAlterDomain> {
  QualifiedName name;
  AlterAction action;
};

struct AlterDatabase : StatementOf<StatementKind::kAlterDatabase> {
  std::string_view name;
  List<Option> options;
};

struct AlterRole : StatementOf<StatementKind::kAlterRole> {
  RoleName role;
  RoleOptions options;
};

// ALTER DATABASE ... SET and ALTER ROLE ... [IN DATABASE ...] SET. What is absent means all.
struct AlterDefaultSetting : StatementOf<StatementKind::kAlterDefaultSetting> {
  std::string_view database;
  std::optional<RoleName> role;
  const Set* set = nullptr;
  bool is_alter_role = false;
};

// For objects other than relations, which use AlterTable.
struct AlterOwner : StatementOf<StatementKind::kAlterOwner> {
  ObjectName object;
  RoleName owner;
};

// REASSIGN OWNED, or with no new owner, DROP OWNED.
struct DisposeOwned : StatementOf<StatementKind::kDisposeOwned> {
  List<RoleName> roles;
  std::optional<RoleName> new_owner;
  bool cascade = false;
};

// ALTER ... SET SCHEMA.
struct AlterSchema : StatementOf<StatementKind::kAlterSchema> {
  ObjectName object;
  std::string_view schema;
  bool if_exists = false;
};

struct Rename : StatementOf<StatementKind::kRename> {
  ObjectName object;
  ObjectType altered = ObjectType::kTable;  // The word after ALTER.
  std::string_view new_name;
  bool if_exists = false;
};

// Every DROP, of databases, tablespaces and roles too.
struct Drop : StatementOf<StatementKind::kDrop> {
  ObjectType type = ObjectType::kTable;
  List<QualifiedName> names;
  std::string_view member;  // A trigger, whose table is the only name.
  bool if_exists = false;
  bool cascade = false;
  bool concurrently = false;
  bool force = false;
};

struct Truncate : StatementOf<StatementKind::kTruncate> {
  List<QualifiedName> tables;
  bool restart_identity = false;
  bool cascade = false;
};

struct Comment : StatementOf<StatementKind::kComment> {
  ObjectName object;
  std::string_view text;  // Empty removes the comment.
};

// GRANT or REVOKE of privileges.
struct Grant : StatementOf<StatementKind::kGrant> {
  struct Privilege {
    std::string_view name;  // In lower case; empty for ALL (columns).
    Names columns;
  };

  bool revoke = false;
  List<Privilege> privileges;  // Empty for ALL.
  ObjectType type = ObjectType::kTable;
  List<QualifiedName> objects;
  bool all_in_schemas = false;  // `objects` names schemas.
  List<RoleName> grantees;
  std::optional<RoleName> grantor;
  bool grant_option = false;
  bool cascade = false;
};

struct AlterDefaultPrivileges : StatementOf<StatementKind::kAlterDefaultPrivileges> {
  List<RoleName> roles;
  Names schemas;
  const Grant* grant = nullptr;  // It names no objects.
};

// GRANT or REVOKE of membership.
struct GrantRole : StatementOf<StatementKind::kGrantRole> {
  bool revoke = false;
  Names roles;
  List<RoleName> grantees;
  std::optional<RoleName> grantor;
  bool admin_option = false;  // WITH ADMIN OPTION or TRUE; REVOKE ADMIN OPTION FOR.
  // WITH ADMIN, INHERIT or SET. REVOKE ... OPTION FOR sets the one that it names to false.
  std::optional<bool> admin;
  std::optional<bool> inherit;
  std::optional<bool> set;
  bool cascade = false;
};

struct Reindex : StatementOf<StatementKind::kReindex> {
  ObjectName object;  // An index, a table, a schema or a database, which needs no name.
  bool concurrently = false;
};

}  // namespace throngdb::ast
