#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "storage/log/log_files.h"

namespace throngdb::inline storage_layer {

// Reads one epoch's records in order, for recovery.
class LogReader {
 public:
  LogReader(LogFiles& files, Lsn from, uint64_t epoch_seed)
      : files_(files), epoch_seed_(epoch_seed), position_(from), window_start_(from) {}

  // The next record's operations, valid until the next call, or nothing at the end of the log.
  // Throws if a record that was once durable is unreadable.
  std::optional<std::string_view> Next();

  // As Next, for a log that may be growing: any bad record is its end.
  std::optional<std::string_view> NextIfWhole();
  // The end of the last record returned.
  Lsn position() const { return position_; }

 private:
  // Shorter at the end of the last segment. `from` never goes back.
  std::string_view BytesAt(Lsn from, size_t size);
  std::optional<std::string_view> RecordAt(Lsn start);
  bool IsWitnessed(Lsn lsn);

  LogFiles& files_;
  const uint64_t epoch_seed_;
  Lsn position_;
  Lsn window_start_;
  std::string window_;
};

}  // namespace throngdb::inline storage_layer
