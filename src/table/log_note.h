#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "storage/buffer/page_edit.h"

namespace throngdb {

// The first byte of a note in the log. Transaction ids follow.
enum class NoteKind : uint8_t {
  kBegin = 1,   // In the same record as the transaction's first undo.
  kCommit = 2,  // One id, then the time. It is alone in its record, whose end is the CSN.
  kForget = 3,  // These are retired, or wholly rolled back.
};

inline void NoteTransaction(PageEdit& edit, NoteKind kind, Xid xid) {
  std::array<char, 1 + sizeof(Xid)> note{static_cast<char>(kind)};
  Put(&note[1], xid);
  edit.Note({note.data(), note.size()});
}

inline void NoteCommit(PageEdit& edit, Xid xid, int64_t unix_micros) {
  std::array<char, 1 + sizeof(Xid) + sizeof unix_micros> note{static_cast<char>(NoteKind::kCommit)};
  Put(&note[1], xid);
  Put(&note[1 + sizeof(Xid)], unix_micros);
  edit.Note({note.data(), note.size()});
}

}  // namespace throngdb
