// Relations and what hangs on them: columns, indexes and constraints.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/value.h"
#include "catalog/object.h"
#include "catalog/trigger.h"
#include "indexes/index_method.h"
#include "storage/options.h"

namespace throngdb::inline catalog_layer {

class ComputedRows;
class PartitionMapCell;
class SequenceCounter;

inline constexpr size_t kMaxColumns = 1600;
inline constexpr size_t kMaxIndexColumns = 32;

// The letters of these enumerations are pg_catalog's.
enum class RelationKind : char {
  kTable = 'r',
  kView = 'v',
  kSequence = 'S',
  kCompositeType = 'c',
  kMaterializedView = 'm',
  kPartitioned = 'p',
};
enum class Identity : char { kNone = 0, kAlways = 'a', kByDefault = 'd' };
enum class ConstraintKind : char {
  kCheck = 'c',
  kPrimaryKey = 'p',
  kUnique = 'u',
  kForeignKey = 'f',
  kNotNull = 'n',
};
enum class ReferentialAction : char {
  kNoAction = 'a',
  kRestrict = 'r',
  kCascade = 'c',
  kSetNull = 'n',
  kSetDefault = 'd',
};

enum class OnCommit : uint8_t { kPreserveRows, kDeleteRows, kDrop };

// A value that owns its bytes.
class OwnedValue {
 public:
  OwnedValue() = default;
  explicit OwnedValue(Value value)
      : value_(value), bytes_(value.is_bytes() ? value.AsBytes() : std::string_view()) {}

  Value get() const { return value_.is_bytes() ? Value::Bytes(bytes_) : value_; }

 private:
  Value value_;
  std::string bytes_;
};

// A column keeps its position in the row for life, even after it is dropped.
struct Column {
  std::string name;
  Oid type = 0;
  int32_t typmod = -1;
  Oid collation = 0;  // 0 if the type has none.
  uint8_t width = 0;  // As the table layer stores it: 1, 2, 4 or 8 for a word, 0 for bytes.
  int16_t dimensions = 0;
  bool not_null = false;     // No row has a null here.
  bool dropped = false;      // New rows hold null here.
  bool is_unlisted = false;  // Of a system relation: only its name finds it, and `*` does not.

  StoredSql default_value;  // Already cast to the column's type, where a cast is explicit.
  Oid default_oid = 0;      // Its row in pg_attrdef.
  bool generated = false;   // The default is the expression of a generated column.
  bool is_virtual = false;  // That is computed when it is read, and rows hold null here.
  Identity identity = Identity::kNone;
  Oid identity_sequence = 0;

  OwnedValue missing;  // What rows written before the column was added hold.

  int16_t statistics_target = -1;
  char storage = 0;  // 0 for the type's own.
  Options options;
  Acl acl;
  std::string comment;
};

// A column of an index or of a partition key.
struct KeyColumn : KeyPart {
  int column = -1;  // A position in the table, or -1 for an expression.
  StoredSql expression;
  std::string name;  // Its name in pg_attribute.
  Oid type = 0;
  int32_t typmod = -1;
  Oid collation = 0;
  std::string operator_class;      // Empty for the type's default.
  bool hashes_portably = false;    // In a partition key. See HashForPartition.
  bool ignores_collation = false;  // Format 1 keeps all text in the order of its bytes.
};

struct Index : Object {
  static constexpr ObjectKind kKind = ObjectKind::kIndex;
  Index() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  bool has_expressions() const;

  Oid table = 0;
  Oid parent = 0;               // The index of the partitioned table that it is a part of.
  FileId file = FileId::kNone;  // A partitioned table's index has none.
  Oid tablespace = 0;           // 0 for the database's.
  const IndexMethod* method = &kBtreeMethod;
  std::vector<KeyColumn> keys;
  std::vector<KeyPart> parts;  // Not stored: `keys` again, for a method that has a `KeyScheme`.
  std::vector<int> included;   // INCLUDE columns. Every read visits the heap, so no key holds them.
  StoredSql predicate;
  bool unique = false;
  bool nulls_not_distinct = false;
  bool primary = false;
  bool deferrable = false;  // Uniqueness is checked after the statement or at commit.
  Oid constraint = 0;       // The primary key or unique constraint that it implements.
  bool clustered = false;
  bool replica_identity = false;
  Options options;

  // Writers maintain a ready index, and readers use a valid one. An index is not valid while it is
  // built or dropped concurrently, and is not ready once such a build has found a bad row.
  bool ready = true;
  bool valid = true;

  // The index lacks row versions that only snapshots before this CSN see, so they must not read
  // through it.
  Csn usable_from = Csn::kNone;
};

// A constraint on a table or a domain. NOT NULL is a flag of the column or domain, and has one of
// these too only if it has a name, is NO INHERIT, or has been NOT VALID. The flag is set once it is
// validated.
struct Constraint : Object {
  static constexpr ObjectKind kKind = ObjectKind::kConstraint;
  Constraint() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  ConstraintKind type = ConstraintKind::kCheck;
  Oid table = 0;
  Oid domain = 0;
  Oid parent = 0;             // The constraint of the partitioned table that it is a copy of.
  std::vector<int> columns;   // Positions in `table`.
  std::vector<int> included;  // The INCLUDE columns of its index.
  bool deferrable = false;
  bool initially_deferred = false;
  bool validated = true;  // Existing rows are known to satisfy it.
  bool enforced = true;   // New rows are checked. If not, it is never `validated`.

  StoredSql check;  // A domain's names its value VALUE.
  bool no_inherit = false;

  Oid index = 0;  // For a foreign key, the unique index of the referenced table.

  Oid referenced_table = 0;
  std::vector<int> referenced_columns;  // In the order of `columns`, not of the index.
  ReferentialAction on_update = ReferentialAction::kNoAction;
  ReferentialAction on_delete = ReferentialAction::kNoAction;
  std::vector<int> on_delete_columns;  // Of SET NULL (...) and SET DEFAULT (...). Empty for all.
  bool match_full = false;
};

struct Sequence {
  Oid type = 0;
  int64_t start = 1;
  int64_t increment = 1;
  int64_t min = 1;
  int64_t max = INT64_MAX;
  int64_t cache = 1;
  bool cycle = false;
  ObjectRef owned_by;
  bool is_identity = false;

  // The position is not transactional and lives in a counter. ALTER SEQUENCE takes a new counter,
  // so that a rollback returns to the old one.
  Oid counter_id = 0;
  int64_t first_value = 1;  // Where the counter began.
  bool first_is_called = false;
  std::shared_ptr<SequenceCounter> counter;
};

enum class PartitionStrategy : char { kNone = 0, kRange = 'r', kList = 'l', kHash = 'h' };

struct BoundValue {
  enum class Kind : uint8_t { kValue, kMinimum, kMaximum };
  Kind kind = Kind::kValue;
  OwnedValue value;
};

// Which rows of its parent a partition holds. The parent's strategy decides which fields count.
struct PartitionBound {
  bool is_default = false;
  std::vector<BoundValue> values;  // A list, or the lower end of a range.
  std::vector<BoundValue> upper;
  uint32_t modulus = 0;
  uint32_t remainder = 0;
};

enum class ViewCheck : uint8_t { kNone, kLocal, kCascaded };

// Any relation that has columns: a table, view, sequence or composite type.
struct Table : Object {
  static constexpr ObjectKind kKind = ObjectKind::kTable;
  Table() : Object(kKind) {}
  std::vector<Dependency> Dependencies() const override;

  // The position of a column that is not dropped, or -1.
  int FindColumn(std::string_view column_name) const;
  const Constraint* FindConstraint(std::string_view constraint_name) const;
  const Constraint* primary_key() const;
  const Constraint* FindNotNull(int column) const;
  // Whether this Boolean storage parameter is on.
  bool HasFlag(std::string_view option) const;

  bool is_view() const { return relation_kind == RelationKind::kView; }
  bool is_stored() const { return file != FileId::kNone; }
  bool is_partitioned() const { return relation_kind == RelationKind::kPartitioned; }
  bool is_materialized() const { return relation_kind == RelationKind::kMaterializedView; }
  // In a file of its own, or in its partitions.
  bool holds_rows() const { return is_stored() || is_partitioned(); }
  // Whose operator classes its partition key has.
  const IndexMethod& partition_method() const {
    return partition_strategy == PartitionStrategy::kHash ? kHashMethod : kBtreeMethod;
  }
  const Trigger* FindTrigger(std::string_view trigger_name) const;
  bool HasInsteadTrigger(TriggerEvent event) const;

  RelationKind relation_kind = RelationKind::kTable;
  Persistence persistence = Persistence::kLogged;
  OnCommit on_commit = OnCommit::kPreserveRows;
  std::vector<Column> columns;
  Oid row_type = 0;  // 0 for sequences and system relations.
  FileId file = FileId::kNone;
  Oid tablespace = 0;  // 0 for the database's.
  Options options;
  char replica_identity = 'd';
  // No policy can be created, so a role that row-level security applies to is refused.
  bool row_security = false;
  bool forces_row_security = false;  // It applies to the owner too.
  bool triggers_enabled = true;      // Otherwise changes to this table check no foreign key.

  StoredSql query;  // A view's. Its output columns are `columns`, by position.
  Oid rule_oid = 0;
  ViewCheck view_check = ViewCheck::kNone;
  bool is_populated = true;  // False for a materialized view WITH NO DATA.

  PartitionStrategy partition_strategy = PartitionStrategy::kNone;
  std::vector<KeyColumn> partition_key;
  Oid parent = 0;  // If it is a partition. It has the parent's columns, in any order.
  PartitionBound bound;
  // A new version of ICU has left some row in the wrong partition, so none may be passed over.
  bool has_stray_rows = false;

  Sequence sequence;  // A sequence's columns are last_value, log_cnt and is_called.

  std::shared_ptr<const ComputedRows> computed;  // The rows of a system relation.

  // Not stored: each catalog version derives these from the objects that name this table.
  std::vector<std::shared_ptr<const Index>> indexes;           // In order of creation.
  std::vector<std::shared_ptr<const Constraint>> constraints;  // In order of creation.
  std::vector<std::shared_ptr<const Constraint>>
      referenced_by;                                     // Foreign keys to it, but no copies.
  std::vector<std::shared_ptr<const Trigger>> triggers;  // In order of name.
  std::shared_ptr<PartitionMapCell> partitions;          // See PartitionsOf.
  std::vector<uint8_t> widths;                           // Of every column.
  bool has_missing_values = false;
  uint16_t spare_bytes = 0;  // What its fillfactor leaves free in each page.
};

}  // namespace throngdb::inline catalog_layer
