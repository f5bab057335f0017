#include "storage/archive.h"

#include <algorithm>

#include "base/log.h"
#include "storage/format.h"
#include "storage/write_ahead_log.h"

namespace throngdb {
namespace {

static_assert(std::has_unique_object_representations_v<ArchivedEpoch>);

std::optional<ArchivedEpoch> ReadStatus(Disk& disk, const std::string& directory) {
  const std::string path = directory + "/status";
  if (!disk.Exists(path)) return std::nullopt;
  const std::string bytes = ReadWholeFile(disk, path);
  ReadFileHeader(bytes, FileRole::kArchive, path);
  ByteReader reader(std::string_view(bytes).substr(kFileHeaderBytes));
  const auto checksum = reader.Read<uint32_t>();
  if (checksum != Crc32c(reader.rest())) throw DamagedFile(path, "its checksum is wrong");
  return reader.Read<ArchivedEpoch>();
}

void WriteStatus(Disk& disk, const std::string& directory, const ArchivedEpoch& status) {
  std::string bytes = MakeFileHeader(FileRole::kArchive, status.folder_id);
  WriteWholeFile(disk, directory + "/status.new",
                 bytes.append(BytesOf(Crc32c(BytesOf(status)))).append(BytesOf(status)));
  disk.Rename(directory + "/status.new", directory + "/status");
  disk.SyncDirectory(directory);
}

}  // namespace

std::vector<ArchivedEpoch> ArchivedEpoch::List(Disk& disk, const std::string& archive) {
  std::vector<ArchivedEpoch> epochs;
  for (const std::string& name : disk.List(archive)) {
    if (name.find_first_not_of("0123456789") != std::string::npos) continue;
    if (const auto status = ReadStatus(disk, archive + "/" + name)) epochs.push_back(*status);
  }
  std::ranges::sort(epochs, {}, &ArchivedEpoch::epoch);
  return epochs;
}

std::string ArchivedEpoch::DirectoryIn(const std::string& archive) const {
  return fmt::format("{}/{}", archive, epoch);
}

Archiver::Archiver(Disk& disk, const StorageOptions& options, const Control& found, Lsn replayed,
                   uint64_t epoch)
    : disk_(disk),
      archive_(options.archive_directory),
      source_(disk, found.LogDirectory(options.data_directory), found.log_segment_bytes,
              found.folder_id),
      status_{found.folder_id, epoch, found.epoch, found.log_segment_bytes, replayed, replayed},
      archived_(replayed) {
  disk.MakeDirectory(archive_);
  // A copy's last epoch is its original's, which has another folder id.
  std::optional<ArchivedEpoch> last =
      ReadStatus(disk, ArchivedEpoch{.epoch = found.epoch}.DirectoryIn(archive_));
  if (last && last->folder_id == found.folder_id && last->end < replayed)
    Extend(*last, replayed, last->complete_until);
  target_.reset();
  Extend(status_, replayed, UnixMicrosNow());
}

void Archiver::Extend(ArchivedEpoch& status, Lsn end, int64_t complete_until) {
  constexpr uint64_t kPieceBytes = uint64_t{1} << 20;
  const std::string directory = status.DirectoryIn(archive_);
  if (target_ == nullptr) {
    if (status.end == status.start) disk_.MakeDirectory(directory);
    target_ = std::make_unique<LogFiles>(disk_, directory, status.segment_bytes, status.folder_id);
    target_->Open(status.end);
  }
  source_.OpenToRead(status.end);
  std::string piece;
  for (Lsn at = status.end; at < end; at = at + piece.size()) {
    piece.resize(std::min(kPieceBytes, end - at));
    source_.Read(at, piece.data(), piece.size());
    target_->Append(at, piece);
  }
  target_->Sync();
  ArchivedEpoch extended = status;
  extended.end = end;
  extended.complete_until = complete_until;
  WriteStatus(disk_, directory, extended);
  status = extended;
}

// A failed sync may have dropped the data, so it is all written again.
void Archiver::TryExtend(Lsn end, int64_t complete_until) {
  try {
    Extend(status_, end, complete_until);
    archived_ = end;
    if (std::exchange(failing_, false)) Log(LogLevel::kInfo, "archiving has resumed");
  } catch (const Error& error) {
    target_.reset();
    if (!std::exchange(failing_, true))
      Log(LogLevel::kWarning, "archiving fails, so the log will grow: {}", error.what());
  }
}

void Archiver::Start(Runtime& runtime, WriteAheadLog& log) {
  thread_ = runtime.StartThread("archiver", [this, &log] {
    while (wake_.WaitFor(std::chrono::seconds(1)), !stopping_) {
      const int64_t now = UnixMicrosNow();
      const Lsn end = log.end();
      try {
        log.WaitDurable(end);
      } catch (const Error&) {
        return;  // The log has failed, and the server is stopping.
      }
      TryExtend(end, now);
    }
  });
}

void Archiver::Stop() {
  stopping_ = true;
  wake_.Notify();
  thread_.reset();
}

void Archiver::Finish(Lsn end) { TryExtend(end, INT64_MAX); }

}  // namespace throngdb
