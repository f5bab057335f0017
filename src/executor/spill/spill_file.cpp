#include "executor/spill/spill_file.h"

#include <algorithm>

#include "base/error.h"
#include "executor/spill/record.h"
#include "runtime/fibers/fiber.h"
#include "runtime/io/disk.h"

namespace throngdb::inline executor_layer {
namespace {

constexpr size_t kWriteBufferBytes = size_t{256} << 10;
constexpr uint64_t kLargeFileBytes = uint64_t{4} << 20;

}  // namespace

void ThrowOutOfMemory(std::string_view purpose) {
  throw Error(sqlstate::kOutOfMemory, "out of memory")
      .Detail(fmt::format("More than {} MB are needed for {}.", kUnspillableBytes >> 20, purpose));
}

SpillFile::SpillFile(const SpillSpace& space) : space_(space) {}

SpillFile::~SpillFile() {
  if (space_.quota != nullptr) space_.quota->used_bytes -= written_bytes_;
  // Giving a large file's space back takes long enough to hold up the worker.
  if (written_bytes_ > kLargeFileBytes) RunBlocking([this] { file_.reset(); });
}

void SpillFile::Append(std::string_view key, std::string_view payload) {
  const size_t bytes = record::Size(key, payload);
  if (buffered_bytes_ + bytes > buffer_.size()) {
    Flush();
    buffer_.resize(std::max(bytes, kWriteBufferBytes));
  }
  record::Write(&buffer_[buffered_bytes_], key, payload);
  buffered_bytes_ += bytes;
}

void SpillFile::Flush() {
  if (buffered_bytes_ == 0) return;
  SpillQuota* quota = space_.quota;
  if (quota != nullptr && quota->used_bytes + buffered_bytes_ > quota->limit_bytes) {
    throw Error(sqlstate::kConfigurationLimitExceeded,
                "temporary file size exceeds temp_file_limit ({}kB)", quota->limit_bytes >> 10);
  }
  RunBlocking([this] {
    if (file_ == nullptr) file_ = space_.disk->OpenTemporary(std::string(space_.directory));
    file_->Write(written_bytes_, buffer_.data(), buffered_bytes_);
  });
  if (quota != nullptr) quota->used_bytes += buffered_bytes_;
  written_bytes_ += std::exchange(buffered_bytes_, 0);
}

void SpillFile::Read(uint64_t position, char* into, size_t bytes) const {
  const size_t on_disk = position < written_bytes_ ? std::min(bytes, written_bytes_ - position) : 0;
  if (on_disk > 0 && !file_->TryRead(position, into, on_disk)) {
    size_t got = 0;
    RunBlocking([&] { got = file_->Read(position, into, on_disk); });
    if (got != on_disk) throw Error(sqlstate::kIoError, "unexpected end of temporary file");
  }
  if (on_disk < bytes) {
    std::copy_n(&buffer_[position + on_disk - written_bytes_], bytes - on_disk, into + on_disk);
  }
}

const char* SpillReader::Fetch(size_t bytes) {
  if (position_ < buffer_position_ || position_ + bytes > buffer_position_ + buffer_.size()) {
    const uint64_t left = file_->size() - position_;
    if (bytes > left) throw Error(sqlstate::kDataCorrupted, "invalid record in temporary file");
    // A reader that has stepped back is likely to do so again.
    const uint64_t behind =
        position_ < buffer_position_ ? std::min<uint64_t>(position_, kBufferBytes / 2) : 0;
    buffer_position_ = position_ - behind;
    buffer_.resize(behind + std::min<uint64_t>(left, std::max(bytes, kBufferBytes - behind)));
    file_->Read(buffer_position_, buffer_.data(), buffer_.size());
  }
  return &buffer_[position_ - buffer_position_];
}

bool SpillReader::Next() {
  if (position_ >= std::min(end_, file_->size())) return false;
  const size_t bytes = record::Size(Fetch(record::kHeaderBytes));
  const char* found = Fetch(bytes);
  key_ = record::Key(found);
  payload_ = record::Payload(found);
  position_ += bytes;
  return true;
}

}  // namespace throngdb::inline executor_layer
