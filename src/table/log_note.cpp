#include "table/log_note.h"

#include <string>
#include <variant>

#include "base/byte_reader.h"
#include "storage/log/log_operation.h"

namespace throngdb::inline table_layer {

void NoteForgotten(PageEdit& edit, std::span<const Xid> xids) {
  std::string note(1, static_cast<char>(NoteKind::kForget));
  edit.Note(note.append(reinterpret_cast<const char*>(xids.data()), xids.size_bytes()));
}

LogNote LogNote::Decode(std::string_view bytes) {
  ByteReader reader(bytes);
  LogNote note{reader.Read<NoteKind>()};
  if (note.kind < NoteKind::kBegin || note.kind > NoteKind::kForget)
    throw Error(sqlstate::kDataCorrupted, "a note in the log is invalid");
  if (note.kind == NoteKind::kCommit) {
    note.xids = {reader.Read<Xid>()};
    note.unix_micros = reader.Read<int64_t>();
    return note;
  }
  while (!reader.empty()) note.xids.push_back(reader.Read<Xid>());
  return note;
}

std::optional<int64_t> CommitTimeOf(std::string_view operations) {
  ByteReader reader(operations);
  const logged::Operation first = logged::Decode(reader);
  const auto* bytes = std::get_if<logged::Note>(&first);
  if (bytes == nullptr) return std::nullopt;
  const LogNote note = LogNote::Decode(bytes->bytes);
  return note.kind == NoteKind::kCommit ? std::optional(note.unix_micros) : std::nullopt;
}

}  // namespace throngdb::inline table_layer
