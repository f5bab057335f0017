// What this layer notes in the log about transactions. Nothing else knows the bytes of a note.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "storage/buffer/page_edit.h"

namespace throngdb::inline table_layer {

// The first byte of a note. Transaction ids follow.
enum class NoteKind : uint8_t {
  kBegin = 1,   // In the same record as the transaction's first undo.
  kCommit = 2,  // One id, then the time. It is alone in its record, whose end is the CSN.
  kForget = 3,  // These are retired, or wholly rolled back.
};

inline void NoteBegin(PageEdit& edit, Xid xid) {
  std::array<char, 1 + sizeof(Xid)> note{static_cast<char>(NoteKind::kBegin)};
  Put(&note[1], xid);
  edit.Note({note.data(), note.size()});
}

inline void NoteCommit(PageEdit& edit, Xid xid, int64_t unix_micros) {
  std::array<char, 1 + sizeof(Xid) + sizeof unix_micros> note{static_cast<char>(NoteKind::kCommit)};
  Put(&note[1], xid);
  Put(&note[1 + sizeof(Xid)], unix_micros);
  edit.Note({note.data(), note.size()});
}

void NoteForgotten(PageEdit& edit, std::span<const Xid> xids);

struct LogNote {
  // Throws XX001 if it is malformed.
  static LogNote Decode(std::string_view bytes);

  NoteKind kind = NoteKind::kBegin;
  std::vector<Xid> xids;
  int64_t unix_micros = 0;  // Of a commit.
};

// When the transaction that this log record commits did so, in microseconds from 1970.
std::optional<int64_t> CommitTimeOf(std::string_view operations);

}  // namespace throngdb::inline table_layer
