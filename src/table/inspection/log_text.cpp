#include <absl/time/time.h>

#include <array>
#include <variant>

#include "storage/log/log_operation.h"
#include "storage/log/log_record.h"
#include "table/inspection/inspection.h"
#include "table/inspection/shown_bytes.h"
#include "table/log_note.h"

namespace throngdb::inline table_layer {
namespace {

std::string NoteText(const LogNote& note) {
  constexpr std::array kVerbs = {"begin", "commit", "forget"};
  std::string text = kVerbs[Raw(note.kind) - Raw(NoteKind::kBegin)];
  for (const Xid xid : note.xids) text += fmt::format(" {}", Raw(xid));
  if (note.kind != NoteKind::kCommit) return text;
  return text + absl::FormatTime(" at %Y-%m-%d %H:%M:%E6S+00",
                                 absl::FromUnixMicros(note.unix_micros), absl::UTCTimeZone());
}

struct OperationText {
  std::string operator()(logged::SelectPage select) const {
    return fmt::format("file {} page {}", Raw(select.file), Raw(select.page));
  }
  std::string operator()(logged::ClearPage /*clear*/) const { return "  clear"; }
  std::string operator()(logged::WriteBytes write) const {
    return fmt::format("  write at {}: {}", write.offset, ShownBytes(write.bytes));
  }
  std::string operator()(logged::MoveBytes move) const {
    return fmt::format("  move {} bytes from {} to {}", move.size, move.from, move.to);
  }
  std::string operator()(logged::Note note) const { return NoteText(LogNote::Decode(note.bytes)); }
  std::string operator()(const logged::CreateFile& create) const {
    return "create " + DescribeFile(create.file);
  }
  std::string operator()(logged::DropFile drop) const {
    return fmt::format("drop file {}", Raw(drop.file));
  }
  std::string operator()(logged::Witness witness) const {
    return fmt::format("witness that {} was durable", Raw(witness.durable));
  }
};

}  // namespace

std::string DescribeFile(const FileDescription& file) {
  constexpr std::array kKinds = {"heap", "index", "undo"};
  constexpr std::array kPersistences = {"logged", "unlogged", "temporary"};
  return fmt::format("file {} ({} {}{})", Raw(file.id),
                     kPersistences[Raw(file.persistence) - Raw(Persistence::kLogged)],
                     kKinds[Raw(file.kind) - Raw(FileKind::kHeap)],
                     file.tablespace.empty() ? "" : " in " + ShownBytes(file.tablespace));
}

std::string DescribeLogRecord(Lsn start, std::string_view operations) {
  const uint64_t end = Raw(start) + sizeof(LogRecordHeader) + operations.size();
  std::string text = fmt::format("record from {} to {}\n", Raw(start), end);
  try {
    for (ByteReader reader(operations); !reader.empty();)
      text += fmt::format("  {}\n", std::visit(OperationText(), logged::Decode(reader)));
  } catch (const Error& error) {
    text += fmt::format("  MALFORMED: {}\n", error.what());
  }
  return text;
}

}  // namespace throngdb::inline table_layer
