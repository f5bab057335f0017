#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "base/ids.h"
#include "storage/format.h"
#include "table/heap/row_header.h"

namespace throngdb::inline table_layer {

struct UndoPageHeader {
  uint32_t generation;
  uint32_t end;  // Of the last record.
};
inline constexpr size_t kFirstUndoOffset = kPageHeaderBytes + sizeof(UndoPageHeader);

enum class UndoKind : uint8_t {
  kInsert = 1,      // `detail` slots from `row` on were filled.
  kUpdate = 2,      // A VersionUndo, then old bytes. `detail` is a Delta's two lengths.
  kDelete = 3,      // Likewise.
  kKeyAdded = 4,    // A pointer to the version's previous key record, then the key.
  kKeyRemoved = 5,  // Likewise. `file` is the index, and `detail` the heap.
  kGarbage = 6,     // The fragments from `row` on, with the tag `detail`, go at retirement.
  kCreateFile = 7,
  kDropFile = 8,
};

// Changes in the same log record as the work that it stands for, which thus happens exactly once.
// Records of row versions need none: they apply only while the row points at them.
enum class UndoState : uint8_t {
  kPending = 0,
  kApplied = 1,  // An added key is in its index.
  kSettled = 2,  // There is nothing left to undo or retire.
};

struct UndoHeader {
  uint16_t bytes = 0;  // With this header.
  UndoKind kind = UndoKind::kInsert;
  UndoState state = UndoState::kPending;
  uint32_t sequence = 0;  // Within the transaction.
  Xid xid = Xid::kNone;
  FileId file = FileId::kNone;
  uint32_t detail = 0;
  RowId row = RowId::kNone;
};
static_assert(sizeof(UndoHeader) == 32);

struct VersionUndo {
  // Its writer is a stamp, unless the same transaction wrote both versions.
  RowHeader previous;
  UndoPointer keys = UndoPointer::kNone;  // The last key record of the newer version.
};

// Turns a payload back into the one before it.
struct Delta {
  static Delta Between(std::string_view before, std::string_view after);

  size_t restored_bytes() const { return same_prefix + old_middle.size() + same_suffix; }
  // The buffer must have room for restored_bytes().
  void Restore(char* payload, size_t bytes) const;

  size_t same_prefix = 0;
  size_t same_suffix = 0;
  std::string_view old_middle;
};

// A copy of a record, and where it came from.
struct UndoRecord {
  VersionUndo version() const { return Load<VersionUndo>(body.data()); }
  Delta delta() const {
    return {header.detail & UINT16_MAX, header.detail >> 16, body.substr(sizeof(VersionUndo))};
  }
  UndoPointer previous_key() const { return Load<UndoPointer>(body.data()); }
  std::string_view key() const { return body.substr(sizeof(UndoPointer)); }

  UndoPointer at = UndoPointer::kNone;
  UndoHeader header;
  std::string_view body;
};

}  // namespace throngdb::inline table_layer
