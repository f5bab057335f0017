// Writes and locks rows. Everything here may park the fiber, and throws Error when interrupted.
// After an error, the caller must roll back to a savepoint or end the transaction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/arena.h"
#include "base/ids.h"
#include "base/value.h"
#include "transaction/locks/modes.h"
#include "transaction/snapshot.h"

namespace throngdb::inline table_layer {

class Transaction;

// All that this layer knows of a table.
struct TableRef {
  FileId file = FileId::kNone;
  // For each column, the bytes of its word (1, 2, 4 or 8), or 0 if it holds bytes.
  std::span<const uint8_t> widths;
  // For each column, its value in rows stored before the column was added. Empty: all null.
  std::span<const Value> missing;
  // Inserts leave this much of each page for its rows to grow into.
  uint16_t spare_bytes = 0;
};

// Where a read puts a row.
struct RowTarget {
  std::span<Value> values;  // One for each column; a shorter span takes the first columns.
  // Nonzero for each column that is needed; the others may be left as they are. Empty: all.
  std::span<const uint8_t> wanted;
};

// Longer keys are refused with 54000.
inline constexpr size_t kMaxKeyBytes = 2600;

enum class Uniqueness : uint8_t {
  kNone,     // Also for a key of a unique index that has a null in it.
  kEnforce,  // Waits for running writers of the same key, then reports a duplicate.
  // Reports a duplicate at once, even one that is not yet certain. For ON CONFLICT, which then
  // waits in FindDuplicate, holding nothing, and tries again.
  kArbiter,
  // Writes the entry anyway, and notes in `maybe_duplicate` that FindDuplicate is needed later.
  kDeferred,
};

struct IndexKey;

// Computes keys from stored rows. A function that is not as immutable as it claims leaves entries
// behind, whose row ids then pass to other rows, so in its index an entry alone proves nothing.
class KeyWitness {
 public:
  // Whether the row's newest version that is committed, or this transaction's, has the key.
  virtual bool Confirms(RowId row, const IndexKey& key) = 0;

 protected:
  ~KeyWitness() = default;
};

// A row's key in one index. No key of an index may be a prefix of another.
struct IndexKey {
  FileId index = FileId::kNone;
  std::string_view key;
  Uniqueness uniqueness = Uniqueness::kNone;
  bool is_term = false;  // The row may have other keys in this index.
  mutable bool maybe_duplicate = false;
  KeyWitness* witness = nullptr;  // For a unique index that has expressions or a predicate.
};

enum class WriteStatus : uint8_t {
  kDone,
  kDuplicateKey,  // Nothing was written.
  // A transaction that the snapshot does not see has committed a change to the row, or deleted it.
  // READ COMMITTED: after kUpdated, LockRow gives the newest version to re-check. Else: 40001.
  kUpdated,
  kDeleted,
  kSelfModified,  // This command or a later one of this transaction changed or deleted the row.
  kWouldBlock,    // Only when told not to wait.
};

struct WriteResult {
  WriteStatus status = WriteStatus::kDone;
  RowId row = RowId::kNone;      // The row written; for kDuplicateKey, the row that has the key.
  FileId index = FileId::kNone;  // For kDuplicateKey.
};

// `keys` has an element for each index that holds the row.
WriteResult InsertRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                      std::span<const Value> values, std::span<const IndexKey> keys);

struct NewRow {
  std::span<const Value> values;
  std::span<const IndexKey> keys;
  RowId id = RowId::kNone;  // Set by InsertRows.
};

// Much cheaper for each row than InsertRow; give it a few hundred at a time. At the first
// duplicate key it stops, and the statement must be rolled back; `failed` is then that row's place.
WriteResult InsertRows(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                       std::span<NewRow> rows, size_t& failed);

// Which version of a row the caller has read and means to replace.
enum class Basis : uint8_t {
  kSnapshot,  // The one that its snapshot sees.
  kLocked,    // The newest, which LockRow gave it with a mode of at least kNoKeyUpdate.
};

struct RowUpdate {
  std::span<const Value> values;      // One for each column; only those in `changed` are read.
  std::span<const uint16_t> changed;  // Ascending.
  // Keys in the indexes that the changed columns could affect. Equal pairs are dropped here.
  std::span<const IndexKey> old_keys;
  std::span<const IndexKey> new_keys;
  // Whether a column that a foreign key could reference changes, which takes the stronger lock.
  bool changes_referenced_key = false;
  bool leaves_partition = false;  // Only of a deletion.
};

// These wait for conflicting locks. Under READ COMMITTED, kUpdated leaves the row locked.
WriteResult UpdateRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                      RowId row, Basis basis, const RowUpdate& update);
// `keys` has the row's key in every index that holds it.
WriteResult DeleteRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                      RowId row, Basis basis, std::span<const IndexKey> keys,
                      bool leaves_partition = false);

// What became of a row that could not be written or locked.
struct RowFate {
  bool by_later_command = false;  // After kSelfModified.
  bool left_partition = false;    // After kDeleted.
};
RowFate FateOf(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
               RowId row);

// Locks a row until the transaction ends. kDone: the version that the snapshot sees stands (for
// kKeyShare, its key does). kUpdated: the row is locked, and its newest version is in `newest`,
// with its bytes in `arena`. With any other status, no lock is taken. For a fixed snapshot,
// kUpdated gives neither lock nor version.
WriteStatus LockRow(Transaction& transaction, const Snapshot& snapshot, const TableRef& table,
                    RowId row, RowLockMode mode, bool wait, RowTarget newest, Arena& arena);

// The row other than `except` that has the key in a unique index, whatever the snapshot, or kNone.
// Waits for running writers until the answer is certain.
RowId FindDuplicate(Transaction& transaction, FileId heap, const IndexKey& key,
                    RowId except = RowId::kNone);

// Enters a row in an incomplete index, unless it is there already. No rollback removes the entry,
// so the caller must hold the row with kShare, and pass the key of its newest version.
WriteResult AddIndexEntry(Transaction& transaction, const TableRef& table, RowId row,
                          const IndexKey& key);

// Fills an empty index that only this transaction knows, from entries in (key, row) order.
// The caller sees duplicates as equal neighbours.
class IndexBuilder {
 public:
  IndexBuilder(Transaction& transaction, FileId index);
  ~IndexBuilder();

  void Add(std::string_view key, RowId row);
  void Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace throngdb::inline table_layer
