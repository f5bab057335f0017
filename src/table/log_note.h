#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "storage/page_edit.h"

namespace throngdb {

// The first byte of a note in the log. Transaction ids follow.
enum class NoteKind : uint8_t {
  kBegin = 1,   // In the same record as the transaction's first undo.
  kCommit = 2,  // The end of the record is the CSN.
  kForget = 3,  // These are retired, or wholly rolled back.
};

inline void NoteTransaction(PageEdit& edit, NoteKind kind, Xid xid) {
  std::array<char, 1 + sizeof(Xid)> note{static_cast<char>(kind)};
  Put(&note[1], xid);
  edit.Note({note.data(), note.size()});
}

}  // namespace throngdb
