// Temporary files for sorts, hashes and kept rows that outgrow memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/forward.h"

namespace throngdb::inline executor_layer {

// The temporary disk that one session uses.
struct SpillQuota {
  uint64_t used_bytes = 0;
  uint64_t limit_bytes = UINT64_MAX;
};

// Where one operation spills, and how much it may hold in memory before it does.
struct SpillSpace {
  Disk* disk = nullptr;
  std::string_view directory;
  size_t memory_bytes = 0;
  SpillQuota* quota = nullptr;  // Null for no limit.
};

inline constexpr size_t kUnspillableBytes = size_t{1} << 30;

[[noreturn]] void ThrowOutOfMemory(std::string_view purpose);

// For what cannot spill: throws 53200, naming `purpose`, if it has grown too large.
inline void RequireMemory(size_t bytes, std::string_view purpose) {
  if (bytes > kUnspillableBytes) ThrowOutOfMemory(purpose);
}

// An append-only sequence of records. It has no name on disk, so nothing outlives it, and a file
// small enough for its write buffer never reaches the disk. Reads and writes may park the fiber.
class SpillFile {
 public:
  explicit SpillFile(const SpillSpace& space);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  void Append(std::string_view key, std::string_view payload);
  // The position of the next record.
  uint64_t size() const { return written_bytes_ + buffered_bytes_; }

 private:
  friend class SpillReader;

  void Flush();
  void Read(uint64_t position, char* into, size_t bytes) const;

  SpillSpace space_;
  std::unique_ptr<File> file_;
  std::string buffer_;
  size_t buffered_bytes_ = 0;
  uint64_t written_bytes_ = 0;
};

// Reads records in order, from any record's position. The file may grow meanwhile.
class SpillReader {
 public:
  static constexpr size_t kBufferBytes = size_t{64} << 10;

  explicit SpillReader(const SpillFile& file, uint64_t begin = 0, uint64_t end = UINT64_MAX)
      : file_(&file), position_(begin), end_(end) {}

  // The record's bytes are valid until the next call.
  bool Next();
  std::string_view key() const { return key_; }
  std::string_view payload() const { return payload_; }

  uint64_t position() const { return position_; }
  void Seek(uint64_t position) { position_ = position; }

 private:
  // The bytes at the current position.
  const char* Fetch(size_t bytes);

  const SpillFile* file_;
  uint64_t position_;
  uint64_t end_;
  std::string buffer_;
  uint64_t buffer_position_ = 0;
  std::string_view key_;
  std::string_view payload_;
};

}  // namespace throngdb::inline executor_layer
