// What precedes every row in a heap page, and what an undo record keeps of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/ids.h"
#include "transaction/commit_log.h"
#include "transaction/snapshot.h"

namespace throngdb::inline table_layer {

// Who wrote a version: a transaction's id, or else a stamp, which is the CSN it committed at.
class VersionWriter {
 public:
  static VersionWriter Of(Xid xid) { return VersionWriter(Raw(xid)); }
  static VersionWriter Stamp(Csn csn) { return VersionWriter(Raw(csn) | kStamped); }

  VersionWriter() = default;

  bool stamped() const { return (word_ & kStamped) != 0; }
  Xid xid() const { return Xid{word_}; }
  Csn csn() const { return Csn{word_ & ~kStamped}; }
  Outcome OutcomeIn(const CommitLog& log) const {
    return stamped() ? Outcome::Committed(csn()) : log.OutcomeOf(xid());
  }
  bool operator==(const VersionWriter&) const = default;

 private:
  static constexpr uint64_t kStamped = uint64_t{1} << 63;

  explicit VersionWriter(uint64_t word) : word_(word) {}

  uint64_t word_ = 0;
};

// An undo page, its generation at the time, and an offset in it.
enum class UndoPointer : uint64_t { kNone = 0 };

struct RowHeader {
  static constexpr uint16_t kInserted = 1 << 0;  // There is no older version.
  static constexpr uint16_t kDeleted = 1 << 1;
  // The writer holds the row as FOR UPDATE would, and not only as FOR NO KEY UPDATE.
  static constexpr uint16_t kKeyExclusive = 1 << 2;
  static constexpr uint16_t kOnceKeyExclusive = 1 << 3;  // This or an older version is.
  // An index may have an entry for the row under a key that this version does not have. Never
  // cleared, not even by a rollback: a reader may have picked the entry up already.
  static constexpr uint16_t kKeysChanged = 1 << 4;
  static constexpr uint16_t kMoved = 1 << 5;        // The payload only refers to the real one.
  static constexpr uint16_t kLargeValues = 1 << 6;  // Some fields are references.
  static constexpr uint16_t kFragment = 1 << 7;     // Not a row, but part of a large value.
  // A deleted and retired row, whose slot stays taken because the graveyard has versions of it.
  static constexpr uint16_t kTombstone = 1 << 8;
  static constexpr uint16_t kLeftPartition = 1
                                             << 9;  // Deleted by an update that moved it elsewhere.

  bool Has(uint16_t any_of) const { return (flags & any_of) != 0; }

  VersionWriter writer;
  UndoPointer undo = UndoPointer::kNone;
  CommandId command = 0;
  uint16_t payload_bytes = 0;
  uint16_t flags = 0;
};
static_assert(sizeof(RowHeader) == 24);

// The most that a slot holds. An undo record with this much still fits in a page.
inline constexpr size_t kMaxPayloadBytes = 8000;

}  // namespace throngdb::inline table_layer
