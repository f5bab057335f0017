#include "storage/log/log_reader.h"

#include <algorithm>

#include "runtime/fibers/fiber.h"
#include "storage/format.h"
#include "storage/log/log_operation.h"
#include "storage/log/log_record.h"

namespace throngdb::inline storage_layer {
namespace {

constexpr size_t kWindowBytes = size_t{1} << 20;
// A record's first witness follows within two flushes, each no larger than the log buffer.
constexpr uint64_t kWitnessSearchBytes = uint64_t{64} << 20;

}  // namespace

std::string_view LogReader::BytesAt(Lsn from, size_t size) {
  const Lsn window_end = window_start_ + window_.size();
  if (from + size > window_end && window_end < files_.limit()) {
    window_start_ = from;
    window_.resize(std::min<uint64_t>(kWindowBytes, files_.limit() - from));
    RunBlocking([&] { files_.Read(from, window_.data(), window_.size()); });
  }
  return std::string_view(window_).substr(from - window_start_, size);
}

std::optional<std::string_view> LogReader::RecordAt(Lsn start) {
  const std::string_view front = BytesAt(start, sizeof(LogRecordHeader));
  if (front.size() < sizeof(LogRecordHeader)) return std::nullopt;
  const auto header = Load<LogRecordHeader>(front.data());
  if (header.size <= sizeof header || header.size > kMaxLogRecordBytes) return std::nullopt;
  const std::string_view record = BytesAt(start, header.size);
  if (record.size() < header.size) return std::nullopt;
  const std::string_view operations = record.substr(sizeof header);
  if (LogRecordChecksum(Crc32c(operations), start, epoch_seed_) != header.checksum) {
    return std::nullopt;
  }
  return operations;
}

bool LogReader::IsWitnessed(Lsn lsn) {
  constexpr size_t kWitnessRecordBytes = sizeof(LogRecordHeader) + logged::kWitnessBytes;
  constexpr size_t kStepBytes = 4096;
  const Lsn stop = std::min(lsn + kWitnessSearchBytes, files_.limit());
  for (Lsn at = lsn; at + kWitnessRecordBytes <= stop;) {
    const std::string_view bytes = BytesAt(at, kStepBytes + kWitnessRecordBytes);
    const size_t found = bytes.find(logged::kWitnessStart, sizeof(LogRecordHeader));
    if (found == std::string_view::npos) {
      at = at + kStepBytes;
      continue;
    }
    at = at + (found - sizeof(LogRecordHeader));
    const std::optional<std::string_view> operations = RecordAt(at);
    if (operations && operations->size() == logged::kWitnessBytes) {
      ByteReader reader(*operations);
      if (std::get<logged::Witness>(logged::Decode(reader)).durable > lsn) return true;
    }
    at = at + 1;
  }
  return false;
}

std::optional<std::string_view> LogReader::NextIfWhole() {
  const std::optional<std::string_view> operations = RecordAt(position_);
  if (operations) position_ = position_ + (sizeof(LogRecordHeader) + operations->size());
  return operations;
}

std::optional<std::string_view> LogReader::Next() {
  const std::optional<std::string_view> operations = NextIfWhole();
  if (!operations && IsWitnessed(position_)) {
    throw DamagedFile(
        files_.PathOf(position_),
        fmt::format("the record at log position {} is invalid, though it was once durable",
                    Raw(position_)));
  }
  return operations;
}

}  // namespace throngdb::inline storage_layer
