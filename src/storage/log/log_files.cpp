#include "storage/log/log_files.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <optional>

#include "storage/format.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr uint64_t kBlockBytes = 4096;
// The file header has a block to itself, so that no later write can tear it.
constexpr uint64_t kSegmentHeaderBytes = kBlockBytes;
constexpr std::string_view kSuffix = ".log";
constexpr std::string_view kScratchName = "/next.tmp";

std::optional<uint64_t> SegmentNumber(std::string_view name) {
  uint64_t number = 0;
  const char* end = name.data() + name.size();
  const auto [rest, error] = std::from_chars(name.data(), end, number, 16);
  if (error != std::errc() || std::string_view(rest, end) != kSuffix) return std::nullopt;
  return number;
}

}  // namespace

LogFiles::LogFiles(Disk& disk, std::string directory, uint64_t segment_bytes, uint64_t folder_id)
    : disk_(disk),
      directory_(std::move(directory)),
      segment_bytes_(segment_bytes),
      folder_id_(folder_id) {}

bool LogFiles::HoldsSegments(Disk& disk, const std::string& directory) {
  return std::ranges::any_of(disk.List(directory),
                             [](const auto& name) { return SegmentNumber(name).has_value(); });
}

std::string LogFiles::SegmentPath(uint64_t number) const {
  return fmt::format("{}/{:016x}{}", directory_, number, kSuffix);
}

bool LogFiles::Open(Lsn from) {
  const uint64_t needed = Raw(from) / segment_bytes_;
  first_ = next_ = needed;
  for (const std::string& name : disk_.List(directory_)) {
    const std::optional<uint64_t> number = SegmentNumber(name);
    if (!number) continue;
    const std::string path = SegmentPath(*number);
    const auto segment = disk_.Open(path, OpenMode::kExisting);
    std::string header(kFileHeaderBytes, '\0');
    segment->Read(0, header.data(), header.size());
    if (ReadFileHeader(header, FileRole::kLog, path) != folder_id_) {
      throw DamagedFile(path, "it belongs to another data folder");
    }
    if (segment->Size() != kSegmentHeaderBytes + segment_bytes_) {
      throw DamagedFile(path, "it has the wrong size");
    }
    if (*number < needed) {
      first_ = std::min(first_.load(), *number);
    } else if (*number == next_) {
      segment->Sync();
      ++next_;
    } else {
      throw DamagedFile(SegmentPath(next_), "it is missing");
    }
  }
  disk_.SyncDirectory(directory_);
  return next_ > needed;
}

void LogFiles::OpenToRead(Lsn from) {
  read_only_ = true;
  first_ = next_ = Raw(from) / segment_bytes_;
  while (disk_.Exists(SegmentPath(next_))) ++next_;
}

void LogFiles::OpenToSalvage(Lsn from) {
  salvaging_ = true;
  OpenToRead(from);
}

File& LogFiles::Select(Lsn lsn) {
  const uint64_t number = Raw(lsn) / segment_bytes_;
  if (current_ == nullptr || number != current_number_) {
    Sync();
    current_.reset();
    current_ =
        disk_.Open(SegmentPath(number), read_only_ ? OpenMode::kReadOnly : OpenMode::kExisting);
    current_number_ = number;
  }
  return *current_;
}

void LogFiles::Read(Lsn from, char* to, size_t size) {
  while (size > 0) {
    const uint64_t offset = Raw(from) % segment_bytes_;
    const size_t piece = std::min(size, segment_bytes_ - offset);
    const size_t read = Select(from).Read(kSegmentHeaderBytes + offset, to, piece);
    if (read != piece && !salvaging_) throw DamagedFile(PathOf(from), "it has the wrong size");
    std::fill(to + read, to + piece, '\0');
    from = from + piece;
    to += piece;
    size -= piece;
  }
}

void LogFiles::Write(Lsn at, std::string_view bytes) {
  while (!bytes.empty()) {
    const uint64_t offset = Raw(at) % segment_bytes_;
    const size_t piece = std::min(bytes.size(), segment_bytes_ - offset);
    Select(at).Write(kSegmentHeaderBytes + offset, bytes.data(), piece);
    current_unsynced_ = true;
    at = at + piece;
    bytes.remove_prefix(piece);
  }
}

void LogFiles::WriteEnd(Lsn at, std::string_view bytes) {
  static constexpr std::array<char, kBlockBytes> kZeros{};
  while (!bytes.empty()) {
    const uint64_t offset = Raw(at) % segment_bytes_;
    const std::string_view piece = bytes.substr(0, segment_bytes_ - offset);
    const uint64_t end = offset + piece.size();
    // A block that is begun is written whole, or the kernel would first read what it held.
    const size_t padding =
        end % kBlockBytes <= piece.size() ? std::min(-end % kBlockBytes, segment_bytes_ - end) : 0;
    const std::string_view pieces[] = {piece, {kZeros.data(), padding}};
    Select(at).WriteGathered(kSegmentHeaderBytes + offset,
                             std::span(pieces).first(padding > 0 ? 2 : 1));
    current_unsynced_ = true;
    if (end == segment_bytes_) {
      Sync();
      current_->DropFromCache();
    }
    at = at + piece.size();
    bytes.remove_prefix(piece.size());
  }
}

void LogFiles::Append(Lsn at, std::string_view bytes) {
  while (limit() <= at + bytes.size()) Extend(/*write_zeros=*/false);
  Write(at, bytes);
}

void LogFiles::Sync() {
  if (std::exchange(current_unsynced_, false)) current_->Sync();
}

// A segment gets its name only once it is whole, and each name is durable before the next is given.
// A crash therefore leaves neither a gap nor a half-made segment.
void LogFiles::Extend(bool write_zeros) {
  const std::string scratch = directory_ + std::string(kScratchName);
  try {
    const auto segment = disk_.Open(scratch, OpenMode::kReplace);
    segment->Allocate(0, kSegmentHeaderBytes + segment_bytes_);
    const std::string header = MakeFileHeader(FileRole::kLog, folder_id_);
    segment->Write(0, header.data(), header.size());
    const std::string zeros(write_zeros ? std::min<uint64_t>(segment_bytes_, 256 << 10) : 0, '\0');
    for (uint64_t at = 0; write_zeros && at < segment_bytes_; at += zeros.size()) {
      segment->Write(kSegmentHeaderBytes + at, zeros.data(),
                     std::min<uint64_t>(zeros.size(), segment_bytes_ - at));
    }
    segment->Sync();
  } catch (const Error&) {
    disk_.Remove(scratch);
    throw;
  }
  const std::lock_guard lock(naming_);
  disk_.Rename(scratch, SegmentPath(next_));
  disk_.SyncDirectory(directory_);
  ++next_;
}

void LogFiles::Recycle(Lsn needed, Lsn keep_until) {
  while (first_ < Raw(needed) / segment_bytes_) {
    const std::lock_guard lock(naming_);
    const std::string path = SegmentPath(first_);
    if (limit() < keep_until && disk_.Exists(path)) {
      disk_.Rename(path, SegmentPath(next_));
      disk_.SyncDirectory(directory_);
      ++next_;
    } else {
      disk_.Remove(path);
    }
    ++first_;
  }
}

}  // namespace throngdb::inline storage_layer
